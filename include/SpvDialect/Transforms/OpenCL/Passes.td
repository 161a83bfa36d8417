//===- Passes.td - Passes for OpenCL -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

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
