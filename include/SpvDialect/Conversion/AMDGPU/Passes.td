//===- Passes.td - The front end for AMDGPU ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def LowerAMDGPUPass : KernelPass<"spv-lower-amdgpu", breaks = Lowered> {
  let summary = "Lowers the intrinsics of AMDGPU";
  let details = [{
    Takes ids, the dispatch packet and the implicit arguments, barriers,
    arithmetic, buffer resources, and the operations of a wave, `wmma` and
    `mfma` among them. A wave has the size that the functions' processor and
    features give it. Address spaces keep AMDGPU's numbers.

    Refuses every other intrinsic of AMDGPU by name.
  }];
}
