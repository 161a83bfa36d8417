//===- Passes.td - Passes that recognize builtins ----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_BUILTINS_PASSES_TD
#define SPVDIALECT_CONVERSION_BUILTINS_PASSES_TD

include "mlir/Pass/PassBase.td"

def RetypeHandlesPass : Pass<"spv-retype-handles", "::mlir::ModuleOp"> {
  let summary = "Gives images, samplers, events and pipes their own types";
  let description = [{
    Older front ends pass these as pointers, and say what they are only in
    mangled names and in `kernel_arg_type`.

    Leaves "typed handles": each has a `!llvm.target<"spirv.*">` type. Refuses a
    handle that is also used as an address. Leaves all other pointers alone.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def ResolveBuiltinsPass : Pass<"spv-resolve-builtins", "::mlir::ModuleOp"> {
  let summary = "Turns builtins into calls that each stand for one instruction";
  let description = [{
    Needs "typed handles". Takes OpenCL C's builtins by their mangled names,
    `__spirv_*` functions and variables, and `llvm.spv.*` intrinsics.

    Leaves "instruction calls" (see InstructionCall.h) and ordinary LLVM
    operations in their place. No instruction computes on bfloat, nor on half
    unless it is native.

    Leaves alone a function that the module defines, and a mangled declaration
    whose parameters are not those of any builtin of its name.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [
    Option<"nativeHalf", "native-half", "bool", "false",
           "The target has half values">
  ];
}

#endif // SPVDIALECT_CONVERSION_BUILTINS_PASSES_TD
