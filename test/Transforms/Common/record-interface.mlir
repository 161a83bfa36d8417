// RUN: spv-opt %s --spv-record-interface | FileCheck %s --implicit-check-not=spvk.host_name

// CHECK: @visible{{.*}}spvk.host_name = "visible", spvk.source_type = bf16
llvm.mlir.global external @visible(dense<0.0> : tensor<2x2xbf16>) {addr_space = 1 : i32} : !llvm.array<2 x array<2 x bf16>>
llvm.mlir.global internal @hidden(0 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global external constant @fixed(0 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global external @imported() {addr_space = 1 : i32} : i32
llvm.mlir.global external @shared(0 : i32) {addr_space = 3 : i32} : i32

// CHECK: llvm.mlir.global internal @moves({{.*}}addr_space = 1 {{.*}}spvk.host_name = "moves"
llvm.mlir.global internal constant @moves(dense<1> : tensor<4xi32>) {addr_space = 2 : i32, externally_initialized} : !llvm.array<4 x i32>
// CHECK: llvm.mlir.global internal @passed({{.*}}addr_space = 2 {{.*}}spvk.host_name = "passed"
llvm.mlir.global internal constant @passed(1 : i32) {addr_space = 2 : i32, externally_initialized} : i32

llvm.func @take(!llvm.ptr<2>)

// CHECK: @kernel(%{{[^:]*}}: i32, %{{[^:]*}}: vector<4xf32>,
// CHECK-SAME: f16 {spvk.source_type = f16},
// CHECK-SAME: vector<5xi32> {spvk.source_type = vector<5xi32>})
llvm.func spir_kernelcc @kernel(%i: i32, %v: vector<4xf32>, %h: f16, %odd: vector<5xi32>) {
  // CHECK: llvm.getelementptr {{.*}} -> !llvm.ptr<1>, i32
  %moves = llvm.mlir.addressof @moves : !llvm.ptr<2>
  %element = llvm.getelementptr %moves[%i] : (!llvm.ptr<2>, i32) -> !llvm.ptr<2>, i32
  %0 = llvm.load %element : !llvm.ptr<2> -> i32
  %passed = llvm.mlir.addressof @passed : !llvm.ptr<2>
  llvm.call @take(%passed) : (!llvm.ptr<2>) -> ()
  llvm.return
}
