//===- Options.td - The options of a whole lowering --------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `copyLoweringOptions` in Pipeline.h carries these from a pass to its pipeline.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_COMPILER_OPTIONS_TD
#define SPVDIALECT_COMPILER_OPTIONS_TD

include "mlir/Pass/PassBase.td"

defvar SelectionOptions = [
  ListOption<"entries", "entry", "std::string",
             "The kernels to keep, with what they use. By default all">,
  Option<"onlyKernels", "only-kernels", "bool", "false",
         "Drop the exported functions and variables that no kernel uses">
];

defvar LoweringOptions = !listconcat([
  Option<"targetEnv", "target-env", "std::string", "",
         "The target. By default the one that the input names, or opencl">,
  Option<"debugFormat", "debug-info", "::mlir::spv::DebugFormat",
         "::mlir::spv::DebugFormat::None", "What debug information to give",
         "::mlir::spv::getDebugFormatValues()">,
  Option<"optimize", "optimize", "bool", "true", "Do more than validity needs">,
  Option<"buffers", "buffers", "std::string", [{"auto"}],
         "How Vulkan kernels take buffers: auto, descriptor or address">,
  Option<"reflect", "reflect", "bool", "false",
         "Give an OpenCL module reflection even if no host needs it">
], SelectionOptions);

def IndexBitwidth : Option<"indexBitwidth", "index-bitwidth", "unsigned", "0",
  "The bits of an index in GPU kernels, 32 or 64. By default 64, or 32 with "
  "upstream's bindings">;

#endif // SPVDIALECT_COMPILER_OPTIONS_TD
