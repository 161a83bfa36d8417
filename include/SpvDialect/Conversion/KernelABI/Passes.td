//===- Passes.td - Passes that give kernels their ABI ------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_KERNELABI_PASSES_TD
#define SPVDIALECT_CONVERSION_KERNELABI_PASSES_TD

include "mlir/Pass/PassBase.td"

class ABIPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def DescribeKernelsPass : ABIPass<"spv-describe-kernels"> {
  let summary = "Starts the reflection of the module's kernels";
  let description = [{
    Leaves `spv.reflection` on the module, with each kernel's name, arguments,
    required sizes and memory use. For OpenCL that is all of it. Changes no code.
  }];
  let options = [
    Option<"onlyIfNeeded", "only-if-needed", "bool", "false",
           "Do nothing unless some argument is derived from another">
  ];
}

def LowerKernelArgumentsPass : ABIPass<"spv-lower-kernel-arguments"> {
  let summary = "Turns the arguments of kernels into Vulkan's variables";
  let description = [{
    Needs the reflection, and kernels that are not called.

    Leaves kernels without arguments, which read globals instead, and a binding
    on each descriptor. Records where each argument went.
  }];
  let options = [
    Option<"targetEnv", "target-env", "std::string", "\"vulkan\"",
           "The target">,
    Option<"buffers", "buffers", "std::string", "\"auto\"",
           "How kernels take buffers: auto, descriptor or address">
  ];
}

def LowerWorkItemsPass : ABIPass<"spv-lower-work-items"> {
  let summary = "Computes OpenCL's built-in variables from Vulkan's";
  let description = [{
    Needs the reflection. Leaves only the built-in variables of compute shaders,
    with 32-bit lanes. The group size, the global offset and the work dimension
    become specialization constants, whose ids it records.

    Refuses `SubgroupSize`, which `--spv-count-lanes` replaces, and a required
    group size that cannot give cooperative matrices their full subgroups.
  }];
}

#endif // SPVDIALECT_CONVERSION_KERNELABI_PASSES_TD
