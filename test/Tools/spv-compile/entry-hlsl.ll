; REQUIRES: spirv-tools
; RUN: not spv-compile %s -o %t.spv
; RUN: spv-compile %s --entry main --validate -S | FileCheck %s --implicit-check-not=OpEntryPoint
; RUN: spv-translate --import-llvm %s | spv-opt --convert-llvm-to-spv=entry=main \
; RUN:   | spv-translate --serialize-spirv | spirv-dis | FileCheck %s --implicit-check-not=OpEntryPoint
; CHECK: OpEntryPoint GLCompute %{{.*}} "main"

target triple = "spirv-unknown-vulkan1.3-library"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

define void @shade() "hlsl.shader"="pixel" {
  ret void
}
