// RUN: spv-opt %s --spv-lower-warps=target-env=vulkan | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: spv-opt %s --spv-lower-warps=target-env=vulkan+subgroup64 | FileCheck %s --check-prefix=WIDE
// RUN: spv-opt %s --spv-lower-warps=target-env=vulkan+subgroup8 \
// RUN:   | FileCheck %s --implicit-check-not=GroupNonUniform --implicit-check-not=spec_constant
// RUN: spv-opt %s --spv-lower-warps=target-env=opencl \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OPENCL --implicit-check-not=GroupNonUniform
// RUN: spv-opt %s --spv-lower-warps=target-env=vulkan-SPV_KHR_maximal_reconvergence \
// RUN:   | FileCheck %s --check-prefix=APART

// Only the kernels that are listed here need the loop, which has the mailboxes.
// RUN: spv-opt %s --spv-lower-warps=target-env=vulkan | grep -o 'global internal @[a-z_]*\.mailboxes(' \
// RUN:   | sort | FileCheck %s --check-prefix=LOOP --implicit-check-not=mailboxes
// LOOP: @across_branches.mailboxes
// LOOP: @first_warp.mailboxes
// LOOP: @half_mask.mailboxes
// LOOP: @returns_early.mailboxes

// OPENCL: @uniform.warps() {{.*}} : !llvm.array<64 x i32>
module attributes {spvk.warps} {
  // CHECK-LABEL: @uniform(
  // BOTH-SAME:     spvk.warp_scratch = 4 : i32, spvk.warp_size = 32
  // BOTH:          spvk.spec_constant
  // CHECK:         ControlBarrier
  // BOTH:          GroupNonUniformShuffle
  // WIDE-LABEL:  @uniform(
  // WIDE-SAME:     intel_reqd_sub_group_size = 64 {{.*}} spvk.full_subgroups
  // WIDE-NOT:      {{spec_constant|ControlBarrier}}
  // WIDE:          GroupNonUniformShuffle
  // WIDE-NOT:      {{spec_constant|ControlBarrier}}
  // APART-LABEL: @uniform(
  // APART-SAME:    spvk.warp_size = 32
  llvm.func spir_kernelcc @uniform(%skips: i1, %x: i32)
      attributes {spvk.early_returns, reqd_work_group_size = array<i32: 64, 1, 1>} {
    llvm.cond_br %skips, ^end, ^meet
  ^meet:
    %y = spvk.warp_exchange 32 (%x) [0] from (%x) : (i32, i32) -> i32
    llvm.br ^end
  ^end:
    llvm.return
  }

  // The lanes of a warp agree on the branch, so they meet at one op.
  // CHECK-LABEL: @first_warp(
  // BOTH-SAME:     spvk.warp_size = 32
  // OPENCL-SAME:   spvk.max_group_size = 1024
  // WIDE-LABEL:  @first_warp(
  // WIDE-SAME:     spvk.warp_size = 32
  // APART-LABEL: @first_warp(
  // APART-NOT:     spvk.warp_size
  llvm.func spir_kernelcc @first_warp() attributes {spvk.early_returns} {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %size = llvm.mlir.constant(32 : i32) : i32
    %all = llvm.mlir.constant(-1 : i32) : i32
    %ids = spvk.builtin LocalInvocationId : vector<3xi32>
    %x = llvm.extractelement %ids[%zero : i32] : vector<3xi32>
    %is_first = llvm.icmp "ult" %x, %size : i32
    llvm.cond_br %is_first, ^first, ^end
  ^first:
    spvk.warp_barrier 32 mask %all : (i32) -> ()
    llvm.br ^end
  ^end:
    spvk.warp_barrier 32 mask %all : (i32) -> ()
    llvm.return
  }

  // CHECK-LABEL: @across_branches(
  // CHECK-NOT:     spvk.warp_size
  // APART-LABEL: @across_branches(
  llvm.func spir_kernelcc @across_branches(%bound: i32) attributes {spvk.early_returns} {
    %all = llvm.mlir.constant(-1 : i32) : i32
    %lane = spvk.warp_lane 32
    %is_low = llvm.icmp "ult" %lane, %bound : i32
    llvm.cond_br %is_low, ^low, ^high
  ^low:
    spvk.warp_barrier 32 mask %all : (i32) -> ()
    llvm.return
  ^high:
    spvk.warp_barrier 32 mask %all : (i32) -> ()
    llvm.return
  }

  // CHECK-LABEL: @returns_early(
  // CHECK-NOT:     spvk.warp_size
  // CHECK:         llvm.store {{.*}} atomic
  llvm.func spir_kernelcc @returns_early(%bound: i32) attributes {spvk.early_returns} {
    %group = llvm.mlir.constant(2 : i32) : i32
    %none = llvm.mlir.constant(0 : i32) : i32
    %index = spvk.builtin LocalInvocationIndex : i32
    %stays = llvm.icmp "ult" %index, %bound : i32
    llvm.cond_br %stays, ^wait, ^end
  ^wait:
    spvk.inst ControlBarrier(%group, %group, %none) : (i32, i32, i32) -> ()
    llvm.br ^end
  ^end:
    llvm.return
  }

  // Ops with different masks cannot meet.
  // CHECK-LABEL: @half_mask(
  // BOTH-SAME:     spvk.warp_size = 32
  llvm.func spir_kernelcc @half_mask(%bound: i32) attributes {spvk.early_returns} {
    %all = llvm.mlir.constant(-1 : i32) : i32
    %half = llvm.mlir.constant(65535 : i32) : i32
    %lane = spvk.warp_lane 32
    %is_low = llvm.icmp "ult" %lane, %bound : i32
    llvm.cond_br %is_low, ^low, ^end
  ^low:
    spvk.warp_barrier 32 mask %half : (i32) -> ()
    llvm.br ^end
  ^end:
    spvk.warp_barrier 32 mask %all : (i32) -> ()
    llvm.return
  }
}
