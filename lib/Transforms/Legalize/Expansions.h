//===- Expansions.h - The expansions of intrinsics --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_EXPANSIONS_H
#define SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_EXPANSIONS_H

#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv::legalize {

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

/// The expansion that `op` needs; null if none.
const Expansion *findExpansion(Operation *op);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_EXPANSIONS_H
