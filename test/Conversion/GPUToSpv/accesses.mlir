// What the stages together make of the accesses to memrefs.
// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s \
// RUN:   | spv-opt --pass-pipeline='builtin.module(builtin.module(spv-align-accesses))' | FileCheck %s

gpu.module @m {
  // CHECK-LABEL: @alignments
  // CHECK: llvm.load {{.*}} {alignment = 16 : i64} {{.*}} vector<4xf32>
  // CHECK: llvm.store {{.*}} {alignment = 8 : i64} : vector<4xf32>
  // CHECK: llvm.store {{.*}} {alignment = 4 : i64} : vector<4xf32>
  gpu.func @alignments(%x: memref<?x64xf32>, %y: memref<?x6xf32>, %z: memref<?x?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %i = gpu.thread_id x
    scf.for %j = %c0 to %c64 step %c4 {
      %v = vector.load %x[%i, %j] : memref<?x64xf32>, vector<4xf32>
      vector.store %v, %y[%i, %j] : memref<?x6xf32>, vector<4xf32>
      vector.store %v, %z[%i, %j] : memref<?x?xf32>, vector<4xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: @small
  // CHECK-NOT: {{llvm.(add|mul|icmp|udiv|sdiv).*i64}}
  // CHECK: llvm.udiv {{.*}} : i32
  // CHECK-NOT: {{llvm.(add|mul|icmp).*i64}}
  // CHECK: llvm.return
  gpu.func @small(%x: memref<1000x64xf32>, %v: f32) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c3 = arith.constant 3 : index
    %c8 = arith.constant 8 : index
    %c192 = arith.constant 192 : index
    %b = gpu.block_id x
    %t = gpu.thread_id x
    scf.for %j = %t to %c192 step %c8 {
      %third = arith.divsi %j, %c3 : index
      memref.store %v, %x[%b, %third] : memref<1000x64xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: @large
  // CHECK: llvm.mul {{.*}} : i64
  // CHECK: llvm.getelementptr {{.*}} (!llvm.ptr<1>, i64)
  gpu.func @large(%x: memref<100000x100000xf32>, %v: f32) kernel {
    %b = gpu.block_id x
    memref.store %v, %x[%b, %b] : memref<100000x100000xf32>
    gpu.return
  }

  // Whole bytes need no atomics, and neither does private memory.
  // CHECK-LABEL: @whole
  // CHECK: llvm.load {{.*}} {alignment = 4 : i64} : !llvm.ptr<1> -> vector<4xi8>
  // CHECK-NOT: atomicrmw
  gpu.func @whole(%x: memref<64x8xi4>, %v: i4) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %own = memref.alloca() : memref<8xi4>
    %row = vector.load %x[%i, %c0] : memref<64x8xi4>, vector<8xi4>
    vector.store %row, %own[%c0] : memref<8xi4>, vector<8xi4>
    memref.store %v, %own[%i] : memref<8xi4>
    %changed = vector.load %own[%c0] : memref<8xi4>, vector<8xi4>
    vector.store %changed, %x[%i, %c0] : memref<64x8xi4>, vector<8xi4>
    gpu.return
  }
}
