// RUN: spv-opt %s --spv-initialize-workgroup-memory | FileCheck %s

// CHECK: constant @table.initial(dense<[1.0{{.*}}addr_space = 2
// CHECK: @table() {{.*}}addr_space = 3
// CHECK-NEXT: llvm.mlir.undef
llvm.mlir.global internal @table(dense<[1.0, 2.0]> : tensor<2xf32>) {addr_space = 3 : i32} : !llvm.array<2 x f32>
// CHECK-NOT: @counter.initial
llvm.mlir.global internal @counter(0 : i32) {addr_space = 3 : i32} : i32
llvm.mlir.global internal @blank() {addr_space = 3 : i32} : i32

// CHECK-LABEL: @initialized
// CHECK:         %[[VALUE:.*]] = llvm.load {{.*}} : !llvm.ptr<2> -> f32
// CHECK:         llvm.store %[[VALUE]], {{.*}} : f32, !llvm.ptr<3>
// CHECK:         llvm.store {{.*}} : i32, !llvm.ptr<3>
// CHECK:         ControlBarrier
llvm.func spir_kernelcc @initialized() {
  %0 = llvm.mlir.addressof @table : !llvm.ptr<3>
  %1 = llvm.mlir.addressof @counter : !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: @plain
// CHECK-NEXT:    llvm.mlir.addressof @blank
// CHECK-NEXT:    llvm.return
llvm.func spir_kernelcc @plain() {
  %0 = llvm.mlir.addressof @blank : !llvm.ptr<3>
  llvm.return
}

// A kernel in another binary would find the counter undefined.
// CHECK: llvm.func internal @exported
llvm.func @exported() -> i32 {
  %0 = llvm.mlir.addressof @counter : !llvm.ptr<3>
  %1 = llvm.load %0 : !llvm.ptr<3> -> i32
  llvm.return %1 : i32
}
