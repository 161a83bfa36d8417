//===- Passes.td - Passes that resolve builtins ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Kernel/IR/Forms.td"

def RetypeHandlesPass : KernelPass<"spv-retype-handles",
    leaves = [TypedHandles]> {
  let summary = "Gives images, samplers, events and pipes their own types";
  let details = [{
    Older front ends pass these as pointers, and say what they are only in
    mangled names and in `kernel_arg_type`. Each gets a
    `!llvm.target<"spirv.*">` type.

    Refuses a handle that is also used as an address. Leaves all other pointers
    alone.
  }];
}

def ResolveBuiltinsPass : KernelPass<"spv-resolve-builtins",
    needs = [TypedHandles],
    leaves = [Instructions],
    breaks = !listconcat(Lowered, [CountedLanes, LLVMAtomics])> {
  let summary = "Turns builtins into instructions";
  let details = [{
    Takes OpenCL C's builtins by their mangled names, `__spirv_*` functions and
    variables, and `llvm.spv.*` intrinsics. They become ops of `spvk` and
    ordinary LLVM operations. No instruction computes on bfloat, nor on half
    unless it is native.

    Leaves alone a function that the module defines, a mangled declaration whose
    parameters are not those of any builtin of its name, and the intrinsics for
    a shader's resources.
  }];
  let options = [
    Option<"nativeHalf", "native-half", "bool", "false",
           "The target has half values">,
    Option<"intelShuffles", "intel-shuffles", "bool", "false",
           "Keep Intel's sub-group shuffles, instead of using core ones">,
    Option<"intelBlocks", "intel-blocks", "bool", "false",
           "Keep Intel's block reads and writes, instead of loading and storing">
  ];
}
