// RUN: spv-opt --spv-gpu-lower-affine %s | FileCheck %s

// CHECK-LABEL: @divisions
// CHECK: arith.shrsi %arg0
// CHECK: arith.andi %arg0
// CHECK: arith.ceildivsi %arg0
// CHECK: arith.minsi
func.func @divisions(%i: index) -> index {
  %least = affine.min affine_map<(i) -> (i floordiv 4, i mod 8, i ceildiv 3)>(%i)
  return %least : index
}

// CHECK-LABEL: @reduces
// CHECK: %[[ONE:.*]] = arith.constant 1.0
// CHECK: scf.for %[[I:.*]] = {{.*}} iter_args(%{{.*}} = %[[ONE]])
// CHECK: scf.for %[[J:.*]] = {{.*}} iter_args(%[[PRODUCT:.*]] = %
// CHECK: %[[X:.*]] = memref.load %arg0[%[[J]], %[[I]]]
// CHECK: arith.mulf %[[PRODUCT]], %[[X]]
func.func @reduces(%x: memref<4x4xf32>) -> f32 {
  %product = affine.parallel (%i, %j) = (0, 0) to (4, 4) reduce ("mulf") -> f32 {
    %v = affine.load %x[%j, %i] : memref<4x4xf32>
    affine.yield %v : f32
  }
  return %product : f32
}
