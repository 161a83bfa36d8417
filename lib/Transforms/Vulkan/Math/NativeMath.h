//===- NativeMath.h - Math that needs no library ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEMATH_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEMATH_H

#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv::library {

/// The bounds in ULP of FDiv on float, and of OpenCL's `sqrt`.
inline constexpr double kDivisionError = 2.5, kOpenCLRootError = 3;

/// Whether `!fpmath` allows `op` an error of so many ULP.
bool allowsError(Operation *op, double error);

/// Turns `a / sqrt(b)` on float into `a * rsqrt(b)`, where the division is
/// among `ops` and neither operation needs to be correctly rounded.
Outcome multiplyByInverseRoots(ModuleOp module, ArrayRef<Operation *> ops);

/// Computes the library's function `call.name` with a few instructions. Returns
/// null if only the library is as accurate as the source asks.
Value computeWithoutLibrary(Emitter &emit, const Intrinsic &call,
                            ArrayRef<Value> operands);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEMATH_H
