//===- Passes.td - Inline PTX and NVVM's intrinsics --------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def LowerPTXPass : KernelPass<"spv-lower-ptx",
    breaks = !listconcat(Lowered, [OuterTraps, BlankWorkgroupMemory])> {
  let summary = "Replaces inline PTX, and the intrinsics that stand for PTX";
  let details = [{
    The module must have NVPTX's address spaces, and keeps them. All inline
    assembly becomes ops of the LLVM dialect and warp ops, and so do the
    `llvm.nvvm.*` intrinsics that compute on values, memory or lanes. The
    intrinsics for special registers, block barriers and address tests are left
    to the NVPTX front end, and inline PTX for those becomes calls of them.
    Arithmetic with a directed rounding becomes calls for
    `--spv-lower-device-libraries`.

    Refuses each instruction, modifier and operand that it does not implement.
  }];
}
