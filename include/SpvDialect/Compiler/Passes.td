//===- Passes.td - The lowering of any input ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_COMPILER_PASSES_TD
#define SPVDIALECT_COMPILER_PASSES_TD

include "SpvDialect/Compiler/Options.td"

def ConvertToSpvPass : Pass<"convert-to-spv", "::mlir::ModuleOp"> {
  let summary = "Does what spv-compile does between reading and serializing";
  let description = [{
    Chooses by what the module holds:

    - Its `gpu.module`s become one `spv.module`, which replaces everything else,
      host code included. `--convert-gpu-to-spv` keeps host code.
    - A `spv.module` gets its requirements from `--spv-infer-requirements`.
    - Anything else goes through `--convert-llvm-to-spv`.
  }];
  let options = !listconcat(LoweringOptions, [
    IndexBitwidth,
    Option<"gpuModule", "module", "std::string", "",
           "The gpu.module to compile, instead of all">
  ]);
}

#endif // SPVDIALECT_COMPILER_PASSES_TD
