//===- Reductions.h - Combining values across a group -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H
#define SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H

#include "SpvDialect/Kernel/Rewrite/WorkItems.h"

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

/// An array in workgroup memory through which work-items exchange numbers. Its
/// length is a power of two, and its elements are of the numbers' own type or
/// are integers that can hold their bits.
struct Slots {
  Value load(Emitter &emit, Type type, Value index) const;
  void store(Emitter &emit, Value value, Value index) const;

  LLVM::GlobalOp array;
};

/// Emits the combination of two values, which may come in either order.
using Combiner = function_ref<Value(Value, Value)>;

/// Combines the `value` of every work-item of a group, and gives them all the
/// same result. All must run this together. It needs no subgroups.
Value combineWorkItems(Emitter &emit, Slots slots, Value value,
                       GroupPosition position, Combiner combine);

/// The same for a `value` that each subgroup has already reduced, and that
/// counts once for each. `groupSize` is the number of work-items, if known.
Value combineSubgroups(Emitter &emit, Slots slots, Value value,
                       std::optional<uint64_t> groupSize,
                       const Reduction &reduction);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_REDUCTIONS_H
