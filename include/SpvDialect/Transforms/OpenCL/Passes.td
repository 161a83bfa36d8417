//===- Passes.td - Passes for OpenCL -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def GuardGenericAtomicsPass : KernelPass<"spv-guard-generic-atomics",
    needs = Legal> {
  let summary = "Tests whether an atomic's generic pointer is private";
  let details = [{
    An atomic that may be on private memory gets a copy that plainly is, and a
    branch chooses between the two.
  }];
}

def TagGenericPointersPass : KernelPass<"spv-tag-generic-pointers",
    needs = Legal> {
  let summary = "Emulates generic pointers for a kernel's target that lacks them";
  let details = [{
    Afterwards no pointer is generic. An access uses the named address space if
    the pointer's cast is in sight. Any other generic pointer becomes a global
    one with a tag in its top two bits, on which its accesses branch.

    Refuses 32-bit pointers that would need a tag.
  }];
}

def PrepareKernelsPass : KernelPass<"spv-prepare-kernels",
    needs = [DirectCalls],
    leaves = [UncalledKernels, ByvalAggregates]> {
  let summary = "Gives kernels the form of OpenCL's entry points";
  let details = [{
    A kernel that is called becomes a wrapper around an internal function.
  }];
}

def AddCheckedEntriesPass : KernelPass<"spv-add-checked-entries",
    needs = [DirectCalls, UncalledKernels]> {
  let summary = "Gives each kernel that may trap a twin that reports the fault";
  let details = [{
    The twin takes the fault status as one more argument, and has its own copies
    of the workgroup variables. The kernel itself reports nothing afterwards,
    and its `checked_entry` names the twin.

    Leaves alone a module without a fault status. Any other must be `described`.
  }];
}

def AddVariableCopierPass : KernelPass<"spv-add-variable-copier",
    breaks = [NoArguments]> {
  let summary = "Adds the kernel through which a host reaches the variables";
  let details = [{
    The module's `copy_entry` names the kernel. A variable in constant memory
    cannot be written, so the reflection drops it.

    Leaves alone the code of a module that lists no variable or has no kernel.
  }];
}
