//===- ValueFlow.h - Where values come from ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_VALUEFLOW_H
#define SPVDIALECT_KERNEL_ANALYSIS_VALUEFLOW_H

#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::spv {

/// Whether `value` is an argument of a block other than the entry.
inline bool isPhi(Value value) {
  return isa<BlockArgument>(value) && !value.getParentBlock()->isEntryBlock();
}

/// The values that a branch passes along `edge`.
inline SuccessorOperands getEdgeOperands(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber());
}

/// The same, for changing no more than the values. It is much faster.
MutableArrayRef<OpOperand> getPassed(BlockOperand &edge);

/// The operands of branches that give `phi` its values, up to `most` of them.
SmallVector<OpOperand *> getIncoming(Value phi, size_t most = SIZE_MAX);

/// The same for all phis whose type `isWanted`, in one walk over `blocks`.
using Incoming = llvm::MapVector<Value, SmallVector<OpOperand *, 2>>;
Incoming getIncoming(ArrayRef<Block *> blocks,
                     function_ref<bool(Type)> isWanted);

/// The one value other than itself that all edges give to `phi`, or null.
Value getOnlyIncoming(Value phi);

/// How far a walk over a value's sources goes.
enum class Through : uint8_t {
  /// Phis and selects, whose result is one of their operands.
  Choices,
  /// Also offsets and casts of pointers, whose result points into the same
  /// object as their operand.
  Offsets,
};

/// The operands that `value` comes from in one step, up to `most` of them. An
/// origin has none.
SmallVector<OpOperand *> getSources(Value value, Through through,
                                    size_t most = SIZE_MAX);

/// The values at which the walk from `values` ends, each once. Gives nothing if
/// that takes a look at over `budget` values, which keeps a caller linear.
std::optional<SmallVector<Value>>
findOrigins(ValueRange values, Through through, size_t budget = SIZE_MAX);

/// What `pointer` is an offset from or a cast of. It stops at a choice.
Value getRoot(Value pointer);

/// The attribute of the function's argument, if `value` is one and has it.
Attribute getArgumentAttr(Value value, StringRef name);

/// Calls `update` on each value of `function`, and again whenever it has
/// returned true for one that the value is computed from.
void propagate(LLVM::LLVMFuncOp function, function_ref<bool(Value)> update);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_VALUEFLOW_H
