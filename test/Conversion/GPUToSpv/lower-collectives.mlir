// DEFINE: %{lower} = spv-opt --spv-gpu-lower-collectives --split-input-file --verify-diagnostics
// RUN: sed s/TARGET/vulkan/ %s | %{lower} | FileCheck %s --check-prefixes=CHECK,VULKAN
// RUN: sed s/TARGET/opencl/ %s | %{lower} | FileCheck %s --check-prefixes=CHECK,OPENCL

// VULKAN: llvm.mlir.global internal @region_reduction() {addr_space = 3 : i32} : !llvm.array<8 x i32>
// VULKAN: llvm.mlir.global internal @sum_reduction() {addr_space = 3 : i32} : !llvm.array<64 x f32>
module attributes {spvk.target = #spvk.target<"TARGET">} {
  // All the lanes of a subgroup take a branch on its id.
  // CHECK-LABEL: @by_subgroup
  // VULKAN: spvk.inst GroupNonUniformFAdd
  // OPENCL: spvk.inst GroupFAdd
  func.func @by_subgroup(%x: memref<f32>, %v: f32, %n: index) attributes {gpu.kernel} {
    %id = gpu.subgroup_id : index
    %chosen = arith.cmpi eq, %id, %n : index
    scf.if %chosen {
      %sum = gpu.subgroup_reduce add %v : (f32) -> f32
      memref.store %sum, %x[] : memref<f32>
    }
    return
  }

  // CHECK-LABEL: @by_lane
  // VULKAN: spvk.inst GroupNonUniformFAdd
  // OPENCL: spvk.inst GroupNonUniformBallot
  func.func @by_lane(%x: memref<f32>, %v: f32) attributes {gpu.kernel} {
    %lane = gpu.lane_id
    affine.for %i = 0 to %lane {
      %sum = gpu.subgroup_reduce add %v : (f32) -> f32
      memref.store %sum, %x[] : memref<f32>
    }
    return
  }

  // With no more work-items than slots, subgroups need not take turns.
  // CHECK-LABEL: @sum(
  // OPENCL: spvk.inst GroupFAdd
  // VULKAN: spvk.inst GroupNonUniformFAdd
  // VULKAN-COUNT-2: spvk.inst ControlBarrier
  // CHECK-NOT: ControlBarrier
  func.func @sum(%x: memref<f32>, %v: f32)
      attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
    %sum = gpu.all_reduce add %v {} : (f32) -> f32
    memref.store %sum, %x[] : memref<f32>
    return
  }

  // The branch is uniform: the group has one row, and all read the same lane.
  // CHECK-LABEL: @region(
  // CHECK: spvk.inst GroupNonUniformShuffle
  // CHECK: spvk.inst ControlBarrier
  // CHECK: arith.maximumf {{.*}} : f8E5M2
  // CHECK-COUNT-2: spvk.inst ControlBarrier
  func.func @region(%x: memref<f8E5M2>, %v: f8E5M2, %n: i32)
      attributes {gpu.kernel, gpu.known_block_size = array<i32: 5, 1, 1>} {
    %y = gpu.thread_id y
    %row = arith.index_cast %y : index to i32
    %read, %valid = gpu.shuffle idx %row, %n, %n : i32
    %chosen = arith.cmpi eq, %read, %n : i32
    scf.if %chosen {
      %max = gpu.all_reduce %v {
      ^bb0(%a: f8E5M2, %b: f8E5M2):
        %larger = arith.maximumf %a, %b : f8E5M2
        gpu.yield %larger : f8E5M2
      } : (f8E5M2) -> f8E5M2
      memref.store %max, %x[] : memref<f8E5M2>
    }
    return
  }
}

// -----

// A partial subgroup gets a smaller sum, so it may skip the branch.
func.func @partial(%n: i32) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %lanes = gpu.subgroup_reduce add %one : (i32) -> i32
  %full = arith.cmpi eq, %lanes, %n : i32
  scf.if %full {
    // expected-error @+1 {{only some may reach this one}}
    %sum = gpu.all_reduce add %one {} : (i32) -> i32
  }
  return
}
