//===- FloatFacts.h - What the code shows of a float's value ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FLOATFACTS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FLOATFACTS_H

#include "mlir/IR/Value.h"

namespace mlir::spv::library {

/// A vector and a position in it, or a scalar and zero.
using Lane = std::pair<Value, unsigned>;

/// Where lane `position` of `value` was computed, before it moved in and out of
/// vectors. Two values with the same answer are equal.
Lane traceLane(Value value, unsigned position = 0);

/// Whether each lane of `value` is at least 2^-96 or a NaN, as a sum of squares
/// and a positive constant is.
bool isWellAboveZero(Value value);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FLOATFACTS_H
