//===- Members.h - Accesses to the members of an aggregate ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_MEMBERS_H
#define SPVDIALECT_KERNEL_REWRITE_MEMBERS_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// The most bytes that one access of a GPU moves.
constexpr uint64_t kMaxAccessSize = 16;

/// A place in memory, for the accesses that replace a larger one.
struct Address {
  Value base;
  uint64_t alignment = 1;
  bool isVolatile = false;

  /// Private memory gains nothing by it, and is better indexed as scalars.
  bool suitsWideAccess() const;
  Value load(Emitter &emit, Type type, uint64_t offset) const;
  void store(Emitter &emit, Value value, uint64_t offset) const;
};

/// The address that a load or a store uses, or operand `index` of an intrinsic.
Address getAddress(Operation *access, LLVMLayout &layout, unsigned index = 0);

/// Copies `size` bytes between places that have the same `alignment`.
void emitCopy(OpBuilder &builder, Location location, Value to, Value from,
              uint64_t size, uint64_t alignment);

/// Emits one access for each scalar and vector in the aggregate that `access`
/// loads or stores. Gives the loaded value. With `widen`, neighbouring numbers
/// of one type move as vectors, as far as their alignment allows.
Value accessByMembers(Emitter &emit, Operation *access, LLVMLayout &layout,
                      bool widen = false);

/// Numbers of 8 or 16 bits as the words that hold them, and back.
SmallVector<Value> packWords(Emitter &emit, ArrayRef<Value> lanes);
SmallVector<Value> unpackWords(Emitter &emit, ArrayRef<Value> words, Type lane);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_MEMBERS_H
