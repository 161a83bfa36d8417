// RUN: spv-opt %s --spv-resolve-calls | FileCheck %s

// What is never used may hold anything.
// CHECK-NOT: @dead
llvm.func internal @dead() {
  llvm.call @dead() : () -> ()
  llvm.return
}

// CHECK: llvm.func @old_style()
llvm.func @old_style(...)

// CHECK-LABEL: @choose
// CHECK: llvm.inttoptr
// CHECK: llvm.call @dispatch(
// CHECK-LABEL: llvm.func internal @dispatch
// CHECK: llvm.switch
// CHECK: llvm.call @first()
llvm.func @choose(%c: i1) {
  %first = llvm.mlir.addressof @first : !llvm.ptr
  %none = llvm.mlir.zero : !llvm.ptr
  %chosen = llvm.select %c, %first, %none : i1, !llvm.ptr
  llvm.call %chosen() : !llvm.ptr, () -> ()
  llvm.return
}

llvm.func internal @first() {
  llvm.call @old_style() vararg(!llvm.func<void (...)>) : () -> ()
  llvm.return
}
