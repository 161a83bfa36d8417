// RUN: spv-opt --convert-gpu-to-spv=stop-at-llvm %s \
// RUN:   | spv-opt --pass-pipeline='builtin.module(builtin.module(spv-align-accesses))' | FileCheck %s
// RUN: spv-opt --convert-gpu-to-spv=target-env=vulkan %s | FileCheck %s --check-prefix VULKAN

!window = memref<?xf32, strided<[1], offset: ?>>
!four = memref<4xf32, strided<[1], offset: ?>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!floats = memref<8xf32, #gpu.address_space<workgroup>>
!tail = memref<4xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>

gpu.module @m {
  // The promise holds through a later view, and not for the memref before it.
  // CHECK-LABEL: @offset
  // CHECK: llvm.load {{.*}} {alignment = 16 : i64}
  // CHECK: llvm.store {{.*}} {alignment = 4 : i64}
  // VULKAN-LABEL: @offset(
  // VULKAN: spv.Load {{.*}}vector<4xf32>
  gpu.func @offset(%x: !window) kernel {
    %c0 = arith.constant 0 : index
    %aligned = memref.assume_alignment %x, 64 : !window
    %part = memref.subview %aligned[8] [4] [1] : !window to !four
    %v = vector.load %part[%c0] : !four, vector<4xf32>
    vector.store %v, %x[%c0] : !window, vector<4xf32>
    gpu.return
  }

  // CHECK-LABEL: @argument(
  // CHECK-SAME: llvm.align = 32
  // CHECK: llvm.store {{.*}} {alignment = 32 : i64}
  gpu.func @argument(%x: memref<8xf32>, %v: vector<8xf32>) kernel {
    %c0 = arith.constant 0 : index
    %aligned = memref.assume_alignment %x, 32 : memref<8xf32>
    vector.store %v, %aligned[%c0] : memref<8xf32>, vector<8xf32>
    gpu.return
  }

  // Where the base may be misaligned, the offset may make up for it.
  // CHECK-LABEL: @views
  // CHECK: llvm.store {{.*}} {alignment = 8 : i64}
  // CHECK-NOT: llvm.and
  // CHECK: llvm.store
  gpu.func @views(%shift: index, %at: index, %v: vector<4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %all = gpu.dynamic_shared_memory : !bytes
    %view = memref.view %all[%shift][] : !bytes to !floats
    %aligned = memref.assume_alignment %view, 8 : !floats
    vector.store %v, %aligned[%c0] : !floats, vector<4xf32>
    %part = memref.subview %view[%at] [4] [1] : !floats to !tail
    %both = memref.assume_alignment %part, 16 : !tail
    vector.store %v, %both[%c0] : !tail, vector<4xf32>
    gpu.return
  }

  // CHECK-LABEL: @distinct(
  // CHECK-SAME: llvm.noalias
  // CHECK-SAME: llvm.noalias
  gpu.func @distinct(%x: memref<f32>, %y: memref<f32>) kernel {
    %a, %b = memref.distinct_objects %x, %y : memref<f32>, memref<f32>
    memref.copy %a, %b : memref<f32> to memref<f32>
    gpu.return
  }

  // CHECK-LABEL: @third(
  // CHECK-NOT: llvm.noalias
  gpu.func @third(%x: memref<f32>, %y: memref<f32>, %z: memref<f32>) kernel {
    %a, %b = memref.distinct_objects %x, %y : memref<f32>, memref<f32>
    memref.copy %a, %b : memref<f32> to memref<f32>
    memref.copy %z, %a : memref<f32> to memref<f32>
    gpu.return
  }
}
