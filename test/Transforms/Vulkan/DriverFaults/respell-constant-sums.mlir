// RUN: spv-opt %s --spv-respell-constant-sums | FileCheck %s

// Only a sum of two possible constants changes.
// CHECK-LABEL: @sums
// CHECK: %[[SUM:.*]] = llvm.intr.fmuladd
// CHECK: llvm.fadd %[[SUM]]
llvm.func @sums(%x: f32) -> f32 {
  %a = llvm.mlir.constant(3.0 : f32) : f32
  %b = llvm.mlir.constant(0.1 : f32) : f32
  %0 = llvm.fsub %a, %b : f32
  %1 = llvm.fadd %0, %x : f32
  llvm.return %1 : f32
}

llvm.mlir.global internal @half(0.5 : f32) {addr_space = 10 : i32} : f32

// CHECK-LABEL: @from_table
// CHECK: llvm.intr.fmuladd
llvm.func @from_table() -> f32 {
  %address = llvm.mlir.addressof @half : !llvm.ptr<10>
  %entry = llvm.load %address : !llvm.ptr<10> -> f32
  %sum = llvm.fadd %entry, %entry : f32
  llvm.return %sum : f32
}
