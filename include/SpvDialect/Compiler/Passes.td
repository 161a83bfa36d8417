//===- Passes.td - The lowering of any input ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_COMPILER_PASSES_TD
#define SPVDIALECT_COMPILER_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToSpvPass : Pass<"convert-to-spv", "::mlir::ModuleOp"> {
  let summary = "Does what spv-compile does between reading and serializing";
  let description = [{
    Chooses by what the module holds:

    - Its `gpu.module`s become one `spv.module`, which replaces everything else,
      host code included. `--convert-gpu-to-spv` keeps host code.
    - A `spv.module` gets its requirements from `--spv-infer-requirements`.
    - Anything else goes through `--convert-llvm-to-spv`.
  }];
  let options = [
    Option<"targetEnv", "target-env", "std::string", "",
           "The target. By default the one that the input names, or opencl">,
    Option<"debugFormat", "debug-info", "::mlir::spv::DebugFormat",
           "::mlir::spv::DebugFormat::None", "What debug information to give",
           "::mlir::spv::getDebugFormatValues()">,
    Option<"optimize", "optimize", "bool", "true",
           "Do more than validity needs">,
    Option<"buffers", "buffers", "std::string", [{"auto"}],
           "How Vulkan kernels take buffers: auto, descriptor or address">,
    Option<"reflect", "reflect", "bool", "false",
           "Give an OpenCL module reflection even if no host needs it">,
    Option<"gpuModule", "module", "std::string", "",
           "The gpu.module to compile, instead of all">,
    Option<"indexBitwidth", "index-bitwidth", "unsigned", "0",
           "The bits of an index in GPU kernels, 32 or 64">
  ];
}

#endif // SPVDIALECT_COMPILER_PASSES_TD
