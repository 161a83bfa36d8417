// RUN: spv-opt --spv-gpu-expand-views %s | FileCheck %s

// CHECK: %[[ROW:.*]] = arith.muli %arg1, %c8
// CHECK: %[[OFFSET:.*]] = arith.addi %[[ROW]], %c2
// CHECK: memref.reinterpret_cast {{.*}} offset: [%[[OFFSET]]], sizes: [3], strides: [2]
// CHECK-NOT: memref.subview
func.func @row(%x: memref<4x8xf32>, %i: index) -> memref<3xf32, strided<[2], offset: ?>> {
  %row = memref.subview %x[%i, 2] [1, 3] [1, 2] : memref<4x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  return %row : memref<3xf32, strided<[2], offset: ?>>
}
