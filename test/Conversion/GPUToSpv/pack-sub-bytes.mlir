// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s | FileCheck %s

gpu.module @m {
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

  // CHECK-LABEL: @part
  // CHECK: llvm.atomicrmw _and
  // CHECK: llvm.atomicrmw _or
  gpu.func @part(%x: memref<64xi4>, %v: i4) kernel {
    %i = gpu.thread_id x
    memref.store %v, %x[%i] : memref<64xi4>
    gpu.return
  }
}
