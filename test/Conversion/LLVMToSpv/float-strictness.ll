; RUN: split-file %s %t
; RUN: spv-compile %t/product.ll --target-env=opencl --validate -o %t/product.spv
; RUN: spirv-dis %t/product.spv | FileCheck %s --check-prefix=PRODUCT
; RUN: spv-compile %t/contract.ll --target-env=opencl --validate -o %t/opencl.spv
; RUN: spirv-dis %t/opencl.spv | FileCheck %s --check-prefix=OPENCL --implicit-check-not=ContractionOff
; RUN: spv-compile %t/contract.ll --target-env=vulkan --validate -o %t/vulkan.spv
; RUN: spirv-dis %t/vulkan.spv | FileCheck %s --check-prefix=VULKAN
; RUN: spv-compile %t/contract.ll --target-env=vulkan+RoundingModeRTE -o - | spirv-dis | FileCheck %s --check-prefix=ROUNDED
; RUN: spv-compile %t/product.ll --target-env=vulkan -o - | spirv-dis | FileCheck %s --check-prefix=ROUNDED
; RUN: spv-compile %t/stated.ll --target-env=vulkan --validate -o %t/stated.spv
; RUN: spirv-dis %t/stated.spv | FileCheck %s --check-prefix=STATED --implicit-check-not="RoundingModeRTE 32"

;--- stated.ll
; A kernel's own rounding mode replaces the default one.
; STATED: OpExecutionMode %{{.*}} RoundingModeRTZ 32
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out, float %a) {
  %product = fmul float %a, %a
  store float %product, ptr addrspace(1) %out
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 4463, i32 32}

;--- product.ll
; A strict product may not be fused into a sum, even one that would allow it.
; PRODUCT: OpExecutionMode %{{.*}} ContractionOff
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
  %product = fmul float %a, %a
  %sum = fadd contract float %product, %b
  store float %sum, ptr addrspace(1) %out
  ret void
}

;--- contract.ll
; Only the division without a bound on its error needs the library.
; OPENCL: OpFMul
; OPENCL-NEXT: OpFAdd
; OPENCL-NEXT: OpFDiv
; OPENCL-NEXT: OpFunctionCall

; With a rounding mode, a driver may make the rough division an exact one.
; VULKAN-NOT: RoundingModeRTE
; ROUNDED: OpExecutionMode %{{.*}} RoundingModeRTE 32
; VULKAN: OpDecorate %[[FMA:[0-9]+]] NoContraction
; VULKAN: %[[FMA]] = OpExtInst %float %{{.*}} Fma
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
  %product = fmul contract float %a, %a
  %sum = fadd contract float %product, %b
  %rough = fdiv contract float %sum, %a, !fpmath !{float 2.5}
  %exact = fdiv contract float %rough, %b
  store float %exact, ptr addrspace(1) %out
  ret void
}
