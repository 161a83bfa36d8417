//===- Intrinsic.h - Intrinsics and the tables of their expansions --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_INTRINSIC_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_INTRINSIC_H

#include "Rewriting.h"

namespace mlir::spv::legalize {

/// One view of an intrinsic, whether it is an op of its own or a call.
struct Intrinsic {
  static std::optional<Intrinsic> get(Operation *op);

  Value operator[](unsigned index) const { return op->getOperand(index); }
  OperandRange getOperands() const { return op->getOperands(); }
  Type getType() const { return op->getResult(0).getType(); }
  bool isCall() const { return isa<LLVM::CallOp, LLVM::CallIntrinsicOp>(op); }

  /// A constant argument: operand `index` of a call, and else `attribute`.
  uint64_t getImmediate(unsigned index, StringRef attribute = {}) const;
  /// The alignment that is promised for pointer operand `index`; 0 if none.
  unsigned getAlignment(unsigned index) const;
  LLVM::FastmathFlags getFastmathFlags() const;
  /// Starts an error that names the intrinsic.
  InFlightDiagnostic refuse() const;

  Operation *op;
  /// Without `llvm.` and the type suffixes, such as `sadd.with.overflow`.
  StringRef name;
};

struct Expansion {
  /// The intrinsics that share this expansion, separated by spaces.
  StringLiteral names;
  /// May emit other intrinsics, which are expanded in turn.
  Rewrite (*expand)(Emitter &, const Intrinsic &);
  /// The uses that need no expansion, if there are any.
  bool (*isNative)(const Intrinsic &) = nullptr;
};

ArrayRef<Expansion> getFloatExpansions();
ArrayRef<Expansion> getHintExpansions();
ArrayRef<Expansion> getIntegerExpansions();
ArrayRef<Expansion> getMaskedExpansions();
ArrayRef<Expansion> getMemoryExpansions();
ArrayRef<Expansion> getVectorExpansions();

/// Combines two lanes as the reduction `call` does.
Value reduceStep(Emitter &emit, const Intrinsic &call, Value lhs, Value rhs);

/// Expands `abs`, a minimum or maximum, or a saturating sum or difference.
Rewrite expandToComparisons(Emitter &emit, const Intrinsic &call);

/// The expansion that `op` needs; null if none.
const Expansion *findExpansion(Operation *op);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_INTRINSIC_H
