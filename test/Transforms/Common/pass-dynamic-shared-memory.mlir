// RUN: spv-opt %s --spv-pass-dynamic-shared-memory --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=llvm.mlir.global

llvm.mlir.global external @words() {addr_space = 3 : i32} : !llvm.array<0 x i32>
llvm.mlir.global external @bytes() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>

// CHECK: llvm.func internal @helper(%arg0: !llvm.ptr<3>
// CHECK-NEXT: llvm.return %arg0
llvm.func @helper() -> !llvm.ptr<3> {
  %p = llvm.mlir.addressof @words : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}

// CHECK: @user(%arg0: i32, %arg1: !llvm.ptr<3> {llvm.align = 16 : i64})
// CHECK-NEXT: llvm.call @helper(%arg1)
// CHECK-NEXT: llvm.store %arg0, %arg1
llvm.func spir_kernelcc @user(%x: i32) {
  %p = llvm.call @helper() : () -> !llvm.ptr<3>
  %q = llvm.mlir.addressof @bytes : !llvm.ptr<3>
  llvm.store %x, %q : i32, !llvm.ptr<3>
  llvm.return
}

// CHECK: @other()
llvm.func spir_kernelcc @other() {
  llvm.return
}

// -----

llvm.mlir.global external @words() {addr_space = 3 : i32} : !llvm.array<0 x i32>
llvm.mlir.global external @holder() {addr_space = 1 : i32} : !llvm.ptr<3> {
  // expected-error @below {{an initializer cannot hold the address of dynamic shared memory}}
  %p = llvm.mlir.addressof @words : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}
llvm.func spir_kernelcc @k() {
  llvm.return
}
