//===- Passes.td - Passes for every target -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def ResolveCallsPass : KernelPass<"spv-resolve-calls",
    leaves = [DirectCalls],
    breaks = !listconcat(Lowered, [OuterTraps])> {
  let summary = "Leaves a closed, acyclic graph of direct calls";
  let details = [{
    Erases aliases, unused internal symbols and unused declarations. A function
    pointer becomes a number, and a call through one becomes a switch over the
    functions of its type whose addresses are taken. The address of an undefined
    weak symbol becomes null, and a call of such a function becomes a trap. The
    symbols that vtables take from the C++ runtime count as weak.

    Refuses recursion, exceptions, inline assembly, computed jumps, `va_start`,
    and a call through a pointer that may come from outside the module.
  }];
}

def PassDynamicSharedMemoryPass : KernelPass<"spv-pass-dynamic-shared-memory",
    needs = [DirectCalls]> {
  let summary = "Makes the workgroup arrays without a size one argument";
  let details = [{
    All external workgroup arrays of no elements start at the same address,
    which each kernel that uses one takes as a last argument. Functions pass it
    on, and are no longer exported.

    Leaves alone a module without kernels. Refuses such an address in an
    initializer.
  }];
}

def NameGenericArgumentsPass : KernelPass<"spv-name-generic-arguments",
    needs = [DirectCalls], breaks = [NamedSpaces]> {
  let summary = "Makes a kernel's generic pointer arguments buffers";
  let details = [{
    Such an argument points to global memory, or to private memory if it is
    `byval`. Calls of the kernel can still pass any pointer.
  }];
}

def OrderConstructorsPass : KernelPass<"spv-order-constructors",
    breaks = [UncalledKernels, Described]> {
  let summary = "Makes constructors and destructors kernels that a host can run";
  let details = [{
    Each entry of `global_ctors` and `global_dtors` then names a kernel of its
    own, whose `spvk.constructor` or `spvk.destructor` is its place in the
    order. Kernels that only have the mode `Initializer` or `Finalizer` come
    after those.

    Refuses such a function if it has parameters.
  }];
}

def RecordInterfacePass : KernelPass<"spv-record-interface"> {
  let summary = "Notes what the host sees, before the lowering changes it";
  let details = [{
    A kernel's argument gets `spvk.source_type` if legalization may change its
    type. A variable gets `spvk.host_name` if it is `externally_initialized`, or
    is visible and not constant. It is no constant afterwards, and moves from
    constant to global memory unless its address is passed on.
  }];
}

def DropConvergenceTokensPass : KernelPass<"spv-drop-convergence-tokens",
    leaves = [NoTokens]> {
  let summary = "Removes convergence tokens, which kernels cannot state";
  let details = [{
    Control flow stays as it is, and OpenCL takes convergence from that. A
    shader also needs to know which loops hold each use. So `leave-markers` puts
    a `spvk.define_token` in each token's place, and one `spvk.use_token` in
    each block that used it. It splits a block that uses several tokens.
  }];
  let options = [
    Option<"leaveMarkers", "leave-markers", "bool", "false",
           "Leave markers for the structurizer">
  ];
}

def AssignAddressSpacesPass : KernelPass<"spv-assign-address-spaces"> {
  let summary = "Gives each pointer the address space of what it points into";
  let details = [{
    A flat pointer may point into any memory. This pass follows the casts to the
    flat address space through offsets, selects and block arguments. A pointer
    that can only be into one memory gets the address space of that memory.

    By default the flat space is the generic one, and only pointers into global
    and workgroup memory change. With `flat-space=0` every pointer changes: one
    into several memories becomes generic, and the module is then in the form
    `named_spaces`.
  }];
  let options = [
    Option<"flatSpace", "flat-space", "unsigned", "4",
           "The address space of pointers into any memory: 0 or 4">
  ];
}

def AlignAccessesPass : KernelPass<"spv-align-accesses"> {
  let summary = "States the alignment that each address is known to have";
  let details = [{
    Raises the alignment of loads and stores, those of matrices too, so that
    later passes and drivers can move more bytes at once.
  }];
}

def RelaxBarriersPass : KernelPass<"spv-relax-barriers",
    needs = [Instructions]> {
  let summary = "Drops the fence on global memory where it orders nothing";
  let details = [{
    A barrier keeps that fence if one buffer may be accessed on both of its
    sides, and written on either. Leaves alone the barriers in functions that
    are called.
  }];
}

def RaiseTrapsPass : KernelPass<"spv-raise-traps",
    needs = [DirectCalls, Instructions],
    leaves = [OuterTraps],
    breaks = Lowered> {
  let summary = "Moves traps out to kernels and exported functions";
  let details = [{
    A function that is called sets a flag and returns instead of trapping, and
    its callers test the flag. In a kernel that may trap, the calls that lead to
    a barrier or a group operation are inlined.

    Before a kernel traps, it writes the fault's number to the fault status,
    which is a global with a `spvk.resource`. The module's `spvk.abi` lists the
    faults, each with the `spvk.message` and the location of its trap.

    Leaves alone a module without a trap.
  }];
  let options = [
    Option<"leaveMarkers", "leave-markers", "bool", "false",
           "Call the empty function __spv_trap before each trap, so that a "
           "linker can find it in the binary">
  ];
}

def ScheduleBarriersPass : KernelPass<"spv-schedule-barriers",
    needs = [Instructions, OuterTraps],
    breaks = Lowered> {
  let summary = "Keeps a work-item that has trapped at its group's barriers";
  let details = [{
    Afterwards no work-item traps while another may go on to a barrier or a
    group operation, so a trap can be a return. A kernel in which that could
    happen becomes a loop around one barrier. In that loop, a work-item that has
    trapped has no effect, and counts for nothing in reductions and scans. Its
    group ends after 16,384 more barriers, or at a group operation that needs
    its operands.

    Leaves alone every other kernel.
  }];
  let options = [
    Option<"subgroupsMeet", "subgroups-meet", "bool", "false",
           "Subgroup operations need the whole subgroup, as in OpenCL">
  ];
}

def InitializeWorkgroupMemoryPass : KernelPass<"spv-initialize-workgroup-memory",
    needs = [DirectCalls],
    leaves = [BlankWorkgroupMemory],
    breaks = Lowered> {
  let summary = "Makes kernels store the initial values of workgroup variables";
  let details = [{
    Each kernel that can reach such a variable starts by storing its value,
    followed by a barrier. An initializer that nothing can read is dropped.
  }];
}

def PromoteAllocasPass : KernelPass<"spv-promote-allocas"> {
  let summary = "Splits private variables and turns their parts into values";
  let details = [{
    Splits by the offsets of the accesses, whatever the types of the GEPs.
    Removes lifetime markers and unreachable blocks.

    Leaves alone a variable that is indexed at run time, is accessed in
    overlapping parts or as volatile, or whose address goes elsewhere. Where
    very many variables meet on very many edges, it also leaves some of
    those, so that its time and its result stay linear.
  }];
}

def DescribeKernelsPass : KernelPass<"spv-describe-kernels"> {
  let summary = "Starts the reflection of the module's kernels";
  let details = [{
    Gives each kernel a `spvk.entry_point` with its arguments, its use of memory
    and what it needs of groups and subgroups. The module's `spvk.abi` gets the
    variables, constructors and specialization constants. The module is then in
    the form `described`. Changes no code.
  }];
  let options = [
    Option<"onlyIfNeeded", "only-if-needed", "bool", "false",
           "Do nothing if the signatures tell a host all that it needs">,
    Option<"measureMemory", "measure-memory", "bool", "true",
           "Give each kernel's use of memory">
  ];
}

def NarrowIndicesPass : KernelPass<"spv-narrow-indices"> {
  let summary = "Computes in 32 bits what only needs those";
  let details = [{
    Narrows the 64-bit sums, products, bit operations, selects and phis of which
    only the low 32 bits are used, and the comparisons, divisions and shifts of
    numbers that were extended from 32 bits. No result changes.

    Leaves alone vectors, and values whose high bits something reads.
  }];
}

def CleanUpPass : KernelPass<"spv-clean-up"> {
  let summary = "Removes what the input and its lowering have left redundant";
  let details = [{
    Folds integer constants, identities and pairs of casts, and turns chains of
    lane accesses into shuffles and `CompositeConstruct`. Shares equal pure
    operations, removes dead operations, phis and blocks, and joins blocks that
    only follow each other. Takes linear time.

    Leaves alone float arithmetic, live memory accesses, convergent operations
    and operations with metadata.
  }];
}

def SplitBranchesPass : KernelPass<"spv-split-branches",
    leaves = [BoundedBranches]> {
  let summary = "Splits switches and phis that do not fit one instruction";
  let details = [{
    Afterwards no switch has more than `limit` cases, and no block with
    arguments has more than `limit` incoming edges.
  }];
  let options = [
    Option<"limit", "limit", "unsigned", "16383",
           "The most cases or edges, from 2 to 16383">
  ];
}
