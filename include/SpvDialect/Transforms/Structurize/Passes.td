//===- Passes.td - Control flow for shaders ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_STRUCTURIZE_PASSES_TD
#define SPVDIALECT_CONVERSION_STRUCTURIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def AnalyzeUniformityPass : Pass<"spv-analyze-uniformity"> {
  let summary = "Marks divergent descriptors and warns of divergent barriers";
  let description = [{
    Adds `NonUniform` where invocations may pick different elements of an array
    of descriptors. Warns of a workgroup barrier that only some may reach.

    Takes any graph, but is more exact before `--spv-structurize`, whose
    selectors mix the conditions of several branches.

    With `request-reconvergence`, adds `MaximallyReconvergesKHR` to each entry
    point with a subgroup operation that only some invocations may reach. Other
    entry points need no more than SPIR-V's rule for uniform control flow.
  }];
  let options = [
    Option<"requestReconvergence", "request-reconvergence", "bool", "false",
           "The target has SPV_KHR_maximal_reconvergence">
  ];
}

def StructurizePass : Pass<"spv-structurize"> {
  let summary = "Gives any control-flow graph the structure that shaders need";
  let description = [{
    Rewrites each function that has `spv.unstructured`, and leaves it
    "structured": with merge ops, without unreachable blocks or convergence
    markers, and with each `spv.loop_control` on its loop.

    It copies only returns, constants, and the ops that make logical pointers
    and handles. A block runs once in each iteration of its loop, for all
    invocations that reach it. Leaves other functions alone.

    Refuses convergent ops in loops that nest deeper than SPIR-V allows.
  }];
}

#endif // SPVDIALECT_CONVERSION_STRUCTURIZE_PASSES_TD
