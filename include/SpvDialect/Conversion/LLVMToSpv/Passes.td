//===- Passes.td - From the LLVM dialect to spv ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "SpvDialect/Compiler/Options.td"
include "SpvDialect/Kernel/IR/Forms.td"

// This is a pass and not a pipeline, because its stages depend on a target that
// the module may name, and because only a pass can report a wrong one. It is
// defined in lib/Compiler.
def ConvertLLVMToSpvPass : Pass<"convert-llvm-to-spv", "::mlir::ModuleOp"> {
  let summary = "Lowers the LLVM dialect to a spv.module that is ready to serialize";
  let description = [{
    Runs the passes that the target needs, from `--spv-resolve-calls` to
    `--spv-infer-requirements`. Without `target-env`, the target is the module's
    `spv.target_env`, or else `vulkan` for HLSL and `opencl` for anything else.
  }];
  let options = LoweringOptions;
}

def TranslateToSpvPass : KernelPass<"spv-translate-llvm",
    needs = !listconcat(Legal, [DirectCalls, NoTokens, Instructions,
        UncalledKernels, BoundedBranches]),
    breaks = AllForms> {
  let summary = "Replaces the kernel IR by one spv.module";
  let details = [{
    For OpenCL the module must also be in the form `byval_aggregates`. For
    Vulkan it must be in `described`, `no_arguments` and `logical_pointers`. The
    result is valid once its requirements are inferred and, for Vulkan, its
    control flow is structured.

    Leaves alone a module that holds only `spv.module`s.
  }];
  let dependentDialects = ["::mlir::spv::SpvDialect",
                           "::mlir::spvk::SpvkDialect"];
  let options = [
    TargetOption,
    Option<"debugFormat", "debug-info", "::mlir::spv::DebugFormat",
           "::mlir::spv::DebugFormat::None", "What debug information to give",
           "::mlir::spv::getDebugFormatValues()">,
    Option<"optimize", "optimize", "bool", "true",
           "Restate offsets in bytes as typed access chains">
  ];
}
