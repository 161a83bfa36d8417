//===- Passes.td - The front end for NVPTX -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def LowerNVPTXPass : KernelPass<"spv-lower-nvptx", breaks = Lowered> {
  let summary = "Lowers NVVM's intrinsics for ids, barriers and memory";
  let details = [{
    Takes the special registers, the barriers of a block, fences, scoped
    atomics, the tests for an address space, `exit` and `reflect`. Address
    spaces keep NVPTX's numbers. In clang's output, the updates that stand for
    CUDA's relaxed atomics lose their `seq_cst`.

    Refuses every other intrinsic of NVVM by name, so the pass for PTX must have
    lowered those that compute on values and lanes.
  }];
}
