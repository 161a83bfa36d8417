//===- Passes.td - The HLSL front end ----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def PrepareHLSLPass : KernelPass<"spv-prepare-hlsl", breaks = Lowered> {
  let summary = "Turns HLSL's entry points and variables into a kernel's";
  let details = [{
    Each compute shader becomes a kernel, and all other definitions become
    internal. Each constant buffer, and the push constants, become a resource of
    bytes with the layout of HLSL's rules. Intrinsics that only HLSL has become
    formulas, except for those on resources. The guard of a static local becomes
    a flag.

    Refuses other stages than compute, and a read of a constant whose offset the
    IR leaves in doubt.
  }];
}

def LocalizeHandlesPass : KernelPass<"spv-localize-hlsl-handles",
    needs = [DefinedCallees]> {
  let summary = "Moves the globals that hold resources into each kernel";
  let details = [{
    They become allocas, which `--spv-promote-allocas` can turn into values.
  }];
}

def LowerHLSLResourcesPass : KernelPass<"spv-lower-hlsl-resources",
    needs = [DefinedCallees],
    breaks = Lowered> {
  let summary = "Replaces handles by a global for each resource in use";
  let details = [{
    The handles must be values, as the pass above and `--spv-promote-allocas`
    leave them. Afterwards each resource has a binding, and no private pointer
    points to other memory. Where a resource is chosen at run time, each access
    tests for those that it can be.
  }];
}
