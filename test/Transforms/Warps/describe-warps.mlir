// RUN: spv-opt %s --spv-describe-kernels --spv-describe-warps | FileCheck %s

// CHECK: native_warps_id = 3
// CHECK: @both{{.*}}warp_size = 32, warp_scratch_size = 8
// CHECK: @native{{.*}}full_subgroups = true
// CHECK: @too_wide{{.*}}min_subgroup_size = 128
module attributes {spvk.warps, spvk.native_warps_id = 3 : i32} {
  llvm.func spir_kernelcc @both() attributes {spvk.warp_size = 32 : i32, spvk.warp_scratch = 8 : i32} {
    llvm.return
  }
  llvm.func spir_kernelcc @native() attributes {spvk.full_subgroups} {
    llvm.return
  }
  llvm.func spir_kernelcc @too_wide() attributes {spvk.min_lanes = 128 : i32} {
    llvm.return
  }
}
