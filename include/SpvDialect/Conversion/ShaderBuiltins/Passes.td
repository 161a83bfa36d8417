//===- Passes.td - Passes that give kernel builtins a shader's form -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_TD
#define SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_TD

include "mlir/Pass/PassBase.td"

class ShaderBuiltinPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def RefuseQueuesPass : ShaderBuiltinPass<"spv-refuse-queues"> {
  let summary = "Reports pipes and device enqueue, which Vulkan lacks";
  let description = [{
    Needs "instruction calls". Changes nothing.
  }];
}

def LowerImagesPass : ShaderBuiltinPass<"spv-lower-images"> {
  let summary = "Turns OpenCL's images and samplers into Vulkan's";
  let description = [{
    Needs "instruction calls", and handles that reach their uses from a kernel's
    arguments through nothing but selects and block arguments.

    Leaves image types with a texel type and a `Sampled` of 1 or 2, samplers
    that take normalized coordinates, and no choice between handles. Literal
    samplers become resources. What only the host knows, such as an image's
    format, becomes a derived argument.

    Leaves alone images that already have Vulkan's types.
  }];
  let options = [
    Option<"readsNeedFormat", "reads-need-format", "bool", "false",
           "The target reads no storage image of unknown format">,
    Option<"writesNeedFormat", "writes-need-format", "bool", "false",
           "The target writes no storage image of unknown format">
  ];
}

def LowerPrintfPass : ShaderBuiltinPass<"spv-lower-printf"> {
  let summary = "Makes printf append a record to a buffer";
  let description = [{
    Needs "instruction calls". A format, and the argument of a `%s`, must be a
    constant string or a choice between some.

    Leaves no printf, and one resource that lists the strings.
  }];
}

def LowerGroupsPass : ShaderBuiltinPass<"spv-lower-groups"> {
  let summary = "Lowers work-group and sub-group functions";
  let description = [{
    Needs "instruction calls". Leaves only the `GroupNonUniform` instructions,
    at subgroup scope. Work-group functions go through workgroup memory, and are
    right for groups and subgroups of any size.
  }];
  let options = [
    Option<"useSubgroups", "use-subgroups", "bool", "true",
           "Let work-group reductions use subgroup arithmetic">,
    Option<"nativeRotate", "native-rotate", "bool", "false",
           "The target has GroupNonUniformRotateKHR">
  ];
}

def LowerAsyncCopiesPass : ShaderBuiltinPass<"spv-lower-async-copies"> {
  let summary = "Makes the work-items of a group share its asynchronous copies";
  let description = [{
    Needs "instruction calls". A copy becomes a loop, a wait a barrier, and an
    event an integer that means nothing.
  }];
}

def CountLanesPass : ShaderBuiltinPass<"spv-count-lanes"> {
  let summary = "Replaces OpenCL's SubgroupSize by a count of the lanes";
  let description = [{
    Needs "instruction calls", no recursion, and kernels that are not called.

    Leaves no read of `SubgroupSize`. Each kernel that needs it counts the lanes
    of its subgroup at its start, and other kernels are left alone.

    A kernel that reads `SubgroupId` or `NumSubgroups` checks them against a
    count of the subgroups, if its group has rows that end inside a subgroup.
  }];
  let options = [
    Option<"useBallot", "use-ballot", "bool", "true",
           "Count with a ballot instead of in workgroup memory">
  ];
}

def GuardMatricesPass : ShaderBuiltinPass<"spv-guard-matrices"> {
  let summary = "Traps where a cooperative matrix is misaligned in memory";
  let description = [{
    Needs "instruction calls". Before each load or store of a matrix, leaves a
    test of the address and the stride that leads to `llvm.trap`.

    Leaves alone an access whose alignment follows from the code, and refuses a
    constant stride that is misaligned.
  }];
}

#endif // SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_TD
