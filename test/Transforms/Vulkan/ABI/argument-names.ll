; An argument gets its own global, even if another symbol has that name.

; RUN: spv-translate --import-llvm %s | spv-opt --spv-describe-kernels --spv-lower-kernel-arguments | FileCheck %s

target triple = "spir64"

@k.arg0 = internal addrspace(1) global i32 7

; CHECK: llvm.mlir.global external @[[OWN:k.arg0_[0-9]+]]() {{.*}}spvk.argument_of = "k"
; CHECK: %[[OUT:.*]] = llvm.mlir.addressof @[[OWN]] :
; CHECK: %[[VARIABLE:.*]] = llvm.mlir.addressof @k.arg0 :
; CHECK: %[[X:.*]] = llvm.load %[[VARIABLE]]
; CHECK: llvm.store %[[X]], %[[OUT]]
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @k.arg0
  store i32 %x, ptr addrspace(1) %out
  ret void
}
