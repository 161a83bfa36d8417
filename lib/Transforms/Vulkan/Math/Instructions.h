//===- Instructions.h - Tables of expansions for instructions ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_INSTRUCTIONS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_INSTRUCTIONS_H

#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv::library {

/// An instruction to expand. Its `name` is the `function` of its rule, or the
/// Khronos name if the rule has none.
struct Instruction : Intrinsic {
  bool isAnyOf(std::initializer_list<Inst> candidates) const {
    return llvm::is_contained(candidates, inst);
  }

  Inst inst;
};

struct Rule {
  std::initializer_list<Inst> instructions;
  /// The types that they take, as for `builtins::Signature::matches`. Empty if
  /// `expand` checks them itself.
  StringLiteral shape;
  Rewrite (*expand)(Emitter &, const Instruction &);
  /// The intrinsic or library function that `expand` calls, where its name is
  /// not the instruction's.
  StringLiteral function = "";
};

ArrayRef<Rule> getConversionRules();
ArrayRef<Rule> getFloatRules();
ArrayRef<Rule> getIntegerRules();
ArrayRef<Rule> getVectorRules();

/// Reports that the instruction's operands make no sense for it.
InFlightDiagnostic refuseOperands(const Instruction &call);

/// Asks for the library's function `name` on each lane.
Value requestFunction(Emitter &emit, StringRef name, Type type,
                      ValueRange operands, LLVM::FastmathFlags flags = {});

/// The bits of a float, without its sign.
Value getMagnitudeBits(Emitter &emit, Value value);

/// Resizes an integer to `width` bits, clamping it to what they can hold.
Value saturate(Emitter &emit, Value value, bool fromSigned, unsigned width,
               bool toSigned);

/// Rotates i64 to the left, with one funnel shift for each word of the result.
/// Drivers make twice as many instructions of two shifts and an `or`.
Value rotateLong(Emitter &emit, Value value, Value count);

/// Rounds a float to the bits of the narrower `type`, as the FPRoundingMode
/// `mode` says.
Value roundToBits(Emitter &emit, Value value, Type type, uint64_t mode);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_INSTRUCTIONS_H
