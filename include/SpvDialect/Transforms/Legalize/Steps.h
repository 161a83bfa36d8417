//===- Steps.h - The integers that a target has -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers are legalized twice on a target that lacks some of SPIR-V's widths:
// first to those widths, in which memory and pointers are lowered, and then to
// the target's own. These are the steps that both rounds share.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_LEGALIZE_STEPS_H
#define SPVDIALECT_TRANSFORMS_LEGALIZE_STEPS_H

#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv::legalize {

class IntegerWidths {
public:
  /// All of 8, 16, 32 and 64 but the `missing` ones. 32 cannot be missing.
  explicit IntegerWidths(ArrayRef<unsigned> missing = {}) {
    for (unsigned width : missing)
      if (width != 32 && isArithmeticWidth(width))
        present &= ~width;
  }

  bool hasAll() const { return present == kAll; }
  /// The widest one, of which wider integers are made.
  unsigned getLimbWidth() const { return llvm::bit_floor(present); }
  /// The narrowest one that holds `width` bits, or else a limb.
  unsigned getContainerWidth(unsigned width) const {
    unsigned container = llvm::bit_ceil(std::min(width, getLimbWidth()));
    while ((present & container) == 0)
      container *= 2;
    return container;
  }
  /// Whether `type` is an integer of another width than 1 and these, or a
  /// vector of them.
  bool lacks(Type type) const {
    if (!isa<IntegerType>(getElementTypeOrSelf(type)))
      return false;
    unsigned width = getWidth(type);
    return width != 1 && width != getContainerWidth(width);
  }

private:
  /// Each width is one bit.
  static constexpr unsigned kAll = 8 | 16 | 32 | 64;
  unsigned present = kAll;
};

/// Expands a bitcast that regroups lanes into shifts and element operations.
Rewrite expandBitcast(Emitter &emit, Operation *op);
/// Reads or replaces a lane with selects. For a constant index, `insertLane`
/// needs the vector as an array.
Value extractLane(Emitter &emit, Value vector, Value index);
Value insertLane(Emitter &emit, Value vector, Value value, Value index);
/// The float that `bits` of the half or bfloat `type` stand for.
Value extendBitsToFloat(Emitter &emit, Value bits, Type type);

/// The fma of floats that were extended from `type`, such that rounding it back
/// gives the right result.
Value fmaForRounding(Emitter &emit, ValueRange operands, Type type);

/// Expands `abs`, a minimum or maximum, or a saturating sum or difference.
Rewrite expandToComparisons(Emitter &emit, const Intrinsic &call);

Outcome splitVectors(ModuleOp module, function_ref<bool(Type)> isIllegal);
Outcome expandWideArithmetic(ModuleOp module, IntegerWidths widths);

Outcome legalizeIntegers(ModuleOp module, IntegerWidths widths);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_TRANSFORMS_LEGALIZE_STEPS_H
