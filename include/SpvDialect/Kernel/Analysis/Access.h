//===- Access.h - What an op does with memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_ACCESS_H
#define SPVDIALECT_KERNEL_ANALYSIS_ACCESS_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"

namespace mlir::spv {

/// An op that reads or writes memory at one address.
struct Access {
  Value getAddress() const { return op->getOperand(operand); }

  Operation *op;
  /// The position of the address among the operands.
  unsigned operand = 0;
  /// What is read or written. For a matrix, it is the unit of the stride.
  Type type = {};
  /// What the op states, or 0 if it relies on the alignment of `type`.
  uint64_t alignment = 0;
  bool writes = false, isAtomic = false, isVolatile = false;
};

/// Describes a load or a store, masked or not, an atomic in either spelling, or
/// a load or a store of a cooperative matrix.
std::optional<Access> getAccess(Operation *op);

/// The type that a load or a store moves, or null for any other op.
Type getMovedType(Operation *op);

/// The position of the stride among the operands of a matrix's load or store.
/// The layout comes right before it. Any other op gives nothing.
std::optional<unsigned> getMatrixStrideIndex(Operation *op);

/// The strongest order of LLVM's atomics and fences. Any other op is
/// `not_atomic`.
LLVM::AtomicOrdering getOrdering(Operation *op);

/// The scope that a `syncscope` names. An unknown one gets the widest, which is
/// always enough.
Scope parseSyncScope(std::optional<StringRef> name);

/// The `syncscope` that stands for `scope`, or for a wider one.
StringRef getSyncScopeName(Scope scope);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_ACCESS_H
