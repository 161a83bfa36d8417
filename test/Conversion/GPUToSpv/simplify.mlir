// RUN: spv-opt --spv-gpu-simplify %s | FileCheck %s

// CHECK-LABEL: @folds
// CHECK-NEXT: return %arg0
func.func @folds(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}

// CHECK-LABEL: @twins
// CHECK-COUNT-2: gpu.subgroup_reduce
func.func @twins(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = gpu.subgroup_reduce add %x : (i32) -> i32
  return %0 : i32
^right:
  %1 = gpu.subgroup_reduce add %x : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: @truncates
// CHECK-COUNT-2: arith.index_cast
func.func @truncates(%i: index) -> index {
  %byte = arith.index_cast %i : index to i8
  %back = arith.index_cast %byte : i8 to index
  return %back : index
}

// This quotient depends on the width of an index.
// CHECK-LABEL: @wide
// CHECK: arith.divui
func.func @wide() -> index {
  %all = arith.constant -1 : index
  %c2 = arith.constant 2 : index
  %half = arith.divui %all, %c2 : index
  return %half : index
}
