// RUN: spv-opt --spv-gpu-narrow-by-range %s | FileCheck %s
// RUN: spv-opt --spv-gpu-narrow-by-range=index-bitwidth=32 %s | FileCheck %s --check-prefix=WORD

// CHECK-LABEL: @ids
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK-DAG: arith.remui {{.*}} : i32
// CHECK-DAG: arith.remsi {{.*}} : index
// CHECK: return %[[TRUE]]
func.func @ids(%unknown: index) -> (i1, index, index) attributes {gpu.known_block_size = array<i32: 64, 1, 1>} {
  %c7 = arith.constant 7 : index
  %id = gpu.thread_id x
  %size = gpu.block_dim x
  %inside = arith.cmpi slt, %id, %size : index
  %small = arith.remsi %id, %c7 : index
  %any = arith.remsi %unknown, %c7 : index
  return %inside, %small, %any : i1, index, index
}

// The last step of the second loop would overflow 32 bits.
// CHECK-LABEL: @loops
// CHECK: scf.for {{.*}} : i32 {
// CHECK: scf.for {{[^:]*}} {
func.func @loops(%x: memref<index>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 1000 : index
  %near = arith.constant 2147483000 : index
  scf.for %i = %c0 to %step step %step {
    memref.store %i, %x[] : memref<index>
  }
  scf.for %i = %c0 to %near step %step {
    memref.store %i, %x[] : memref<index>
  }
  return
}

// An unsigned word is natural only in an index of 64 bits.
// CHECK-LABEL: @widths
// CHECK: arith.divui
// WORD-LABEL: @widths
// WORD: arith.divsi
func.func @widths(%word: i32) -> index {
  %c3 = arith.constant 3 : index
  %i = arith.index_castui %word : i32 to index
  %third = arith.divsi %i, %c3 : index
  return %third : index
}

// A subgroup on OpenCL may have any number of lanes.
// CHECK-LABEL: @lanes
// CHECK: arith.cmpi
func.func @lanes() -> i1 {
  %c128 = arith.constant 128 : index
  %lane = gpu.lane_id
  %low = arith.cmpi ult, %lane, %c128 : index
  return %low : i1
}
