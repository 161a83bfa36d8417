; Only a kernel can store the initial value of a workgroup variable. Without
; one, the value is an error unless nothing can read it.
;
; RUN: not spv-compile %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=written
; RUN: sed 's/, ptr addrspace(3) @read$/, ptr addrspace(3) %%p/' %s > %t.ll
; RUN: spv-compile %t.ll --validate -o %t.spv

target triple = "spirv64-unknown-unknown"

@written = internal addrspace(3) global i32 1
; CHECK: error: the variable "read" is in local memory, so only a kernel can store its initial value
@read = internal addrspace(3) global i32 2

define spir_func i32 @library(ptr addrspace(3) %p) {
  store i32 0, ptr addrspace(3) @written
  %value = load i32, ptr addrspace(3) @read
  ret i32 %value
}
