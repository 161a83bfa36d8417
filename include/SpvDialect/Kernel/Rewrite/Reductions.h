//===- Reductions.h - What group operations combine with --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H
#define SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// A way to combine two values, and the instructions that do so across a group.
struct Reduction {
  enum class Identity : uint8_t { Zero, One, AllOnes, Lowest, Highest };

  Value combine(Emitter &emit, Value lhs, Value rhs) const;
  /// The value that leaves any other as it is. For a sum of floats that is -0.
  Value emitIdentity(Emitter &emit, Type type) const;

  /// The instruction for a whole group, and that for a subgroup's active lanes.
  Inst groupInst, subgroupInst;
  /// An operation of the LLVM dialect, without "llvm.".
  StringLiteral operation;
  Identity identity;
  bool takesFloats = false;
};

/// The reduction that either of its instructions does, or null. `GroupAll` and
/// `GroupAny` reduce booleans.
const Reduction *findReduction(Inst inst);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H
