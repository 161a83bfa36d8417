//===- Passes.td - Passes for warps ------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These passes skip a module without `spvk.warps`.
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def KeepLockstepPass : KernelPass<"spv-keep-lockstep"> {
  let summary = "Orders a warp's volatile accesses to workgroup memory";
  let details = [{
    In a module with `spvk.lockstep_lanes`, puts a warp barrier before each
    volatile load or store that may access workgroup memory. Loads that only
    follow each other share one.
  }];
}

def InlineMeetingsPass : KernelPass<"spv-inline-meetings",
    needs = [DirectCalls, Instructions],
    breaks = Lowered> {
  let summary = "Brings warp ops and barriers into the bodies of kernels";
  let details = [{
    Gives `spvk.early_returns` to each kernel that runs a warp op. In a kernel
    with that attribute, inlines the calls that lead to a warp op, a barrier or
    a group operation. In one with a warp op, also inlines those that read a
    work-item's place in its group. Then promotes private variables, since the
    next pass does not follow values through memory.

    A kernel takes over the `spvk.min_lanes` and `spvk.exact_lanes` of its
    callees, and then counts as one with warp ops. The first is dropped where the
    target's subgroups are sure to be wide enough.

    Erases the other functions with warp ops, even exported ones, because a warp
    op can only be lowered as part of its kernel.
  }];
}

def LowerWarpsPass : KernelPass<"spv-lower-warps",
    needs = [DirectCalls, Instructions, OuterTraps],
    breaks = Lowered> {
  let summary = "Makes warps from subgroups, or emulates them";
  let details = [{
    Needs what `--spv-inline-meetings` leaves. Afterwards there is no warp op,
    and no work-item of a kernel that had `spvk.early_returns` returns or traps
    while another may go on to a barrier.

    A kernel gets a native path with subgroup instructions, an emulated path
    through workgroup memory, or both under a specialization constant. Where the
    whole group is not sure to reach each barrier of a path together, that path
    becomes a loop around the barrier, as in `--spv-schedule-barriers`.

    The subgroups of a kernel with `spvk.exact_lanes` become warps. One with
    `spvk.min_lanes` gets a second path on which they do, for narrow devices.

    Refuses a kernel with warps of several sizes.
  }];
  let options = [TargetOption];
}

def DescribeWarpsPass : KernelPass<"spv-describe-warps"> {
  let summary = "Tells the host how to choose between the paths of warps";
  let details = [{
    Moves the attributes that `--spv-lower-warps` has left into the reflection,
    if the module has one. Changes no code.
  }];
}
