// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s -o %t
// RUN: spv-opt %t --pass-pipeline='builtin.module(builtin.module(spv-relax-barriers))' | FileCheck %s

// 264 orders workgroup memory, and 776 global memory too.
gpu.module @m {
  // CHECK-LABEL: @may_alias
  // CHECK: %[[ALL:.*]] = llvm.mlir.constant(776 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[ALL]])
  gpu.func @may_alias(%x: memref<f32>, %y: memref<f32>) kernel {
    %v = memref.load %x[] : memref<f32>
    gpu.barrier
    memref.store %v, %y[] : memref<f32>
    gpu.return
  }

  // CHECK-LABEL: @apart
  // CHECK: %[[SHARED:.*]] = llvm.mlir.constant(264 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[SHARED]])
  gpu.func @apart(%x: memref<f32>, %y: memref<f32> {llvm.noalias}) kernel {
    %v = memref.load %x[] : memref<f32>
    gpu.barrier
    memref.store %v, %y[] : memref<f32>
    gpu.return
  }

  // The next iteration comes after the barrier.
  // CHECK-LABEL: @looping
  // CHECK: %[[ALL:.*]] = llvm.mlir.constant(776 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[ALL]])
  gpu.func @looping(%y: memref<f32> {llvm.noalias}, %v: f32) kernel {
    affine.for %i = 0 to 4 {
      memref.store %v, %y[] : memref<f32>
      gpu.barrier
    }
    gpu.return
  }

  // Another group may read %data once it sees the flag.
  // CHECK-LABEL: @publishing
  // CHECK: %[[ALL:.*]] = llvm.mlir.constant(776 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[ALL]])
  gpu.func @publishing(%data: memref<i32> {llvm.noalias}, %flag: memref<i32> {llvm.noalias}, %v: i32) kernel {
    memref.store %v, %data[] : memref<i32>
    gpu.barrier
    %0 = memref.atomic_rmw addi %v, %flag[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  // One work-item sees the flag for its whole group.
  // CHECK-LABEL: @receiving
  // CHECK: %[[ALL:.*]] = llvm.mlir.constant(776 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[ALL]])
  gpu.func @receiving(%data: memref<i32> {llvm.noalias}, %flag: memref<i32> {llvm.noalias}, %v: i32) kernel {
    %seen = memref.atomic_rmw addi %v, %flag[] : (i32, memref<i32>) -> i32
    gpu.barrier
    %read = memref.load %data[] : memref<i32>
    gpu.printf "%d %d", %seen, %read : i32, i32
    gpu.return
  }

  // CHECK-LABEL: @counting
  // CHECK: %[[SHARED:.*]] = llvm.mlir.constant(264 : i32)
  // CHECK: ControlBarrier(%{{.*}}, %{{.*}}, %[[SHARED]])
  gpu.func @counting(%x: memref<i32> {llvm.noalias}, %total: memref<i32> {llvm.noalias}) kernel {
    %v = memref.load %x[] : memref<i32>
    gpu.barrier
    %0 = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}
