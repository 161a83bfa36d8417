; REQUIRES: spirv-tools
; Nothing that is dropped is refused.
; RUN: not spv-compile %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=ALL
; ALL: error:

; The callee is a kernel no more. The constructor and the other exports stay.
; RUN: spv-compile %s --entry outer --validate -S | FileCheck %s --check-prefixes=OUTER,EXPORTS \
; RUN:   --implicit-check-not=OpEntryPoint --implicit-check-not=LinkageAttributes
; RUN: spv-compile %s --entry outer --only-kernels --validate -S | FileCheck %s --check-prefix=OUTER \
; RUN:   --implicit-check-not=OpEntryPoint --implicit-check-not=Linkage
; OUTER-DAG: OpEntryPoint Kernel %{{.*}} "outer"
; OUTER-DAG: OpEntryPoint Kernel %{{.*}} "construct"
; EXPORTS-DAG: LinkageAttributes "library" Export
; EXPORTS-DAG: LinkageAttributes "twice" Export
; EXPORTS-DAG: LinkageAttributes "table" Export

; RUN: spv-compile %s --entry inner --entry other_name --only-kernels --reflect=%t.json --validate -o %t.spv
; RUN: FileCheck %s --check-prefix=REFLECTION --implicit-check-not=outer < %t.json
; REFLECTION-DAG: "name": "inner"
; REFLECTION-DAG: "name": "other_name"

; RUN: not spv-compile %s --entry library 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: no kernel is called 'library'; the input has 'inner', 'outer', 'broken', 'construct', 'other_name'

; The kernels of a binary can be dropped too.
; RUN: spv-compile %s --entry inner --entry outer --reflect=%t.json -o %t.both.spv
; RUN: spv-compile %t.both.spv --entry outer --only-kernels --validate -S | FileCheck %s --check-prefix=OUTER \
; RUN:   --implicit-check-not=OpEntryPoint --implicit-check-not=Linkage --implicit-check-not=inner

target triple = "spirv64"

@table = addrspace(1) global i32 7
@llvm.used = appending global [1 x ptr] [ptr @broken], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @construct, ptr null }]
@other_name = alias void (ptr addrspace(1)), ptr @inner

define spir_func void @library() {
  ret void
}

define spir_func i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define spir_kernel void @inner(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) @table
  %y = call spir_func i32 @twice(i32 %x)
  store i32 %y, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %p) {
  call spir_func void @inner(ptr addrspace(1) %p)
  ret void
}

define spir_kernel void @broken() {
  call spir_func void @__clang_ocl_kern_imp_broken()
  ret void
}

; The import itself refuses this.
define spir_func void @__clang_ocl_kern_imp_broken() {
  callbr void asm "", ""() to label %next []
next:
  ret void
}

define spir_kernel void @construct() {
  store i32 8, ptr addrspace(1) @table
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @broken, i32 31}
