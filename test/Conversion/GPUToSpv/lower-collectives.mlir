// DEFINE: %{lower} = spv-opt %s --convert-gpu-to-spv
// RUN: %{lower}="stop-at-llvm target-env=vulkan" | FileCheck %s --check-prefixes=CHECK,VULKAN
// RUN: %{lower}="stop-at-llvm target-env=opencl" | FileCheck %s --check-prefixes=CHECK,OPENCL

gpu.module @m {
  // All the lanes of a subgroup take a branch on its id.
  // CHECK-LABEL: @by_subgroup
  // VULKAN: GroupNonUniformFAdd
  // OPENCL: op.GroupFAdd
  gpu.func @by_subgroup(%x: memref<f32>, %v: f32, %n: index) kernel {
    %id = gpu.subgroup_id : index
    %chosen = arith.cmpi eq, %id, %n : index
    scf.if %chosen {
      %sum = gpu.subgroup_reduce add %v : (f32) -> f32
      memref.store %sum, %x[] : memref<f32>
    }
    gpu.return
  }

  // CHECK-LABEL: @by_lane
  // VULKAN: GroupNonUniformFAdd
  // OPENCL: GroupNonUniformBallot
  gpu.func @by_lane(%x: memref<f32>, %v: f32, %n: index) kernel {
    %lane = gpu.lane_id
    affine.for %i = 0 to %lane {
      %sum = gpu.subgroup_reduce add %v : (f32) -> f32
      memref.store %sum, %x[] : memref<f32>
    }
    gpu.return
  }

  // The second shuffle has other lanes than the first.
  // CHECK-LABEL: @twins
  // CHECK-COUNT-2: GroupNonUniformShuffle
  gpu.func @twins(%x: memref<f32>, %v: f32, %n: i32, %again: i1) kernel {
    %a, %valid = gpu.shuffle xor %v, %n, %n : f32
    memref.store %a, %x[] : memref<f32>
    scf.if %again {
      %b, %also = gpu.shuffle xor %v, %n, %n : f32
      memref.store %b, %x[] : memref<f32>
    }
    gpu.return
  }
}
