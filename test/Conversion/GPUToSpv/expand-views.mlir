// RUN: spv-opt --spv-gpu-expand-views %s | FileCheck %s

// CHECK: #[[MAP:.*]] = affine_map<()[s0] -> (s0 * 8 + 2)>
// CHECK: %[[OFFSET:.*]] = affine.apply #[[MAP]]
// CHECK: memref.reinterpret_cast {{.*}} offset: [%[[OFFSET]]], sizes: [3], strides: [2]
// CHECK-NOT: memref.subview
func.func @row(%x: memref<4x8xf32>, %i: index) -> memref<3xf32, strided<[2], offset: ?>> {
  %row = memref.subview %x[%i, 2] [1, 3] [1, 2] : memref<4x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  return %row : memref<3xf32, strided<[2], offset: ?>>
}
