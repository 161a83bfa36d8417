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

def SelectKernelsPass : Pass<"spv-select-kernels", "::mlir::ModuleOp"> {
  let summary = "Drops the kernels and exports that are not asked for";
  let description = [{
    Works on the LLVM dialect and on `spv`. What the remaining kernels and
    exports use stays, and so do constructors and destructors. Another kernel
    stays as an ordinary function if it is called, and as a kernel if it is
    enqueued. With `only-kernels`, nothing else is exported any more. The
    reflection of a `spv.module` loses the dropped kernels and their resources.

    Refuses a name that no kernel has.
  }];
  let options = SelectionOptions;
}

#endif // SPVDIALECT_COMPILER_PASSES_TD
