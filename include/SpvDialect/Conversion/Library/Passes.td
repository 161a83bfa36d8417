//===- Passes.td - Passes of the builtin library -----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LIBRARY_PASSES_TD
#define SPVDIALECT_CONVERSION_LIBRARY_PASSES_TD

include "mlir/Pass/PassBase.td"

def ExpandInstructionsPass : Pass<"spv-expand-instructions", "::mlir::ModuleOp"> {
  let summary = "Expands the instructions on values that only kernels have";
  let description = [{
    Needs resolved builtins.

    Leaves no OpenCL.std instruction but `printf`, no saturating or rounding
    conversion, and no Kernel-only comparison. They become LLVM operations and
    intrinsics of any type, plain loads and stores, and scalar calls of
    `llvm.spv.lib.NAME` for `spv-link-library`. So do the other core instructions
    that builtins use on values, which may have too many lanes for a shader.

    Leaves alone atomics, images, group operations and 8-bit floats.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [
    Option<"nativeIntegerDot", "native-integer-dot", "bool", "false",
           "The target has dot products of all integer vectors">];
}

def LinkLibraryPass : Pass<"spv-link-library", "::mlir::ModuleOp"> {
  let summary = "Calls the builtin library where a shader's math is too coarse";
  let description = [{
    Needs the legal form, and keeps it.

    Replaces `llvm.spv.lib.NAME`, `fdiv`, `frem` and the intrinsics for roots,
    powers, `fma`, `ldexp` and transcendental functions by calls of internal
    functions, and adds just those. They take and return no pointers. Where
    fast-math flags or `!fpmath` allow, it uses the native instruction instead.
    half is computed in float.

    Leaves alone what `lower-shader-operations` replaces.
  }];
  let options = [
    Option<"hasFusedMultiplyAdd", "has-fma", "bool", "false",
           "The target has OpFmaKHR">];
}

#endif // SPVDIALECT_CONVERSION_LIBRARY_PASSES_TD
