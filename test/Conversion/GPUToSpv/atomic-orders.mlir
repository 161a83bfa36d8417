// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s | FileCheck %s

gpu.module @m {
  memref.global "private" @flag : memref<i32> = dense<0>

  // Its caller looks at the flag, so this may publish other stores.
  // CHECK-LABEL: @raise
  // CHECK: llvm.atomicrmw add {{.*}} acq_rel
  func.func private @raise(%v: i32) {
    %flag = memref.get_global @flag : memref<i32>
    %0 = memref.atomic_rmw addi %v, %flag[] : (i32, memref<i32>) -> i32
    return
  }

  // CHECK-LABEL: @looks
  // CHECK: llvm.atomicrmw _or {{.*}} acq_rel
  gpu.func @looks(%seen: memref<i32>, %v: i32) kernel {
    func.call @raise(%v) : (i32) -> ()
    %flag = memref.get_global @flag : memref<i32>
    %0 = memref.atomic_rmw ori %v, %flag[] : (i32, memref<i32>) -> i32
    memref.store %0, %seen[] : memref<i32>
    gpu.return
  }

  // CHECK-LABEL: @counts
  // CHECK: llvm.atomicrmw add {{.*}} monotonic
  gpu.func @counts(%total: memref<i32>, %v: i32) kernel {
    %0 = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}
