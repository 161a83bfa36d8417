; Constructors run once and in order, and the host reaches variables and
; specialization constants.
;
; REQUIRES: python-package
; DEFINE: %{run} = --validate -o %t.spv && %python %S/Inputs/variables.py %t.spv
; RUN: %if opencl %{ spv-compile %s %{run} opencl %}
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan1.1 %{run} vulkan %}
;
; Selecting a kernel, from the source or from a binary, keeps what its host needs.
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --entry=step %{run} vulkan %}
; RUN: spv-compile %s --target-env=vulkan -o %t.all.spv --reflect=- | FileCheck %s
; RUN: %if vulkan %{ spv-compile %t.all.spv --entry=step %{run} vulkan %}
; RUN: spv-compile %s -o %t.all.spv
; RUN: %if opencl %{ spv-compile %t.all.spv --entry=step %{run} opencl %}
; CHECK: "version": 2

target triple = "spirv64"

@total = addrspace(1) global i32 1
@weights = internal addrspace(2) externally_initialized constant [3 x i16] [i16 1, i16 2, i16 3]
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 2, ptr @add_two, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @times_ten, ptr null }]

define spir_kernel void @add_two() {
  %old = atomicrmw add ptr addrspace(1) @total, i32 2 monotonic
  ret void
}

define internal spir_func void @times_ten() {
  %old = load i32, ptr addrspace(1) @total
  %new = mul i32 %old, 10
  store i32 %new, ptr addrspace(1) @total
  ret void
}

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @other() {
  ret void
}

define spir_kernel void @step(i32 %index) {
  %inside = icmp ult i32 %index, 3
  br i1 %inside, label %add, label %fail
add:
  %from = getelementptr i16, ptr addrspace(2) @weights, i32 %index
  %short = load i16, ptr addrspace(2) %from
  %weight = sext i16 %short to i32
  %scale = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 5, i32 1)
  %scaled = mul i32 %weight, %scale
  %old = atomicrmw add ptr addrspace(1) @total, i32 %scaled monotonic
  ret void
fail:
  call void @llvm.trap()
  unreachable
}
