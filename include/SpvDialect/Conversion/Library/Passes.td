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
    half is computed in float. A kernel with an exact `fma` gets two versions,
    and runs the one with library calls only if the device's Fma is not fused.

    With `for-opencl`, replaces only `fdiv` and `sqrt` on float and half, which
    OpenCL does not round correctly.

    Leaves alone what `lower-shader-operations` replaces.
  }];
  let options = [
    Option<"hasFusedMultiplyAdd", "has-fma", "bool", "false",
           "The target has OpFmaKHR">,
    Option<"forOpenCL", "for-opencl", "bool", "false",
           "The module is for OpenCL, which has the other functions itself">];
}

def FuseProductsPass : Pass<"spv-fuse-products", "::mlir::ModuleOp"> {
  let summary = "Joins products and sums that allow contraction";
  let description = [{
    Needs the legal form, and keeps it.

    Replaces an `fadd` or `fsub` of an `fmul` by `fmuladd` if both have
    `contract`, also where the product is negated or is a lane of a vector.

    Leaves alone a product that has any other use.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def KeepRoundingsPass : Pass<"spv-keep-roundings", "::mlir::ModuleOp"> {
  let summary = "Keeps a Vulkan driver from skipping a conversion's rounding";
  let description = [{
    Needs the legal form with logical pointers, and keeps it. Takes linear time.

    Adds a strict `fadd` of zero after each conversion that may round, if its
    result is compared or may reach another conversion: directly, or through
    phis, composites, calls, memory or arithmetic that a driver could drop.
    Such a conversion to an integer gets a `select` instead, which keeps a
    negative fraction from coming back as -0.

    Leaves alone exact conversions, and those whose results reach no other.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [
    Option<"halvesMayTruncate", "halves-may-truncate", "bool", "false",
           "The target lacks RoundingModeRTE, so round to half in integers">];
}

def ExpandSpecialFloatsPass
    : Pass<"spv-expand-special-floats", "::mlir::ModuleOp"> {
  let summary = "Finds NaNs, infinities and signed zeros by their bits";
  let description = [{
    Needs the legal form, and keeps it.

    For floats of the given widths, makes comparisons, `minnum`, `maxnum` and
    `x - x` right even if a driver assumes that there are no NaNs, infinities or
    negative zeros. For all widths, does so for arithmetic with a constant zero,
    and for `minnum` and `maxnum` of a -0 that follows from constants.

    Leaves alone other arithmetic, and operations whose fast-math flags allow
    that assumption.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [
    ListOption<"widths", "widths", "unsigned",
               "The widths for which the target lacks SignedZeroInfNanPreserve">];
}

#endif // SPVDIALECT_CONVERSION_LIBRARY_PASSES_TD
