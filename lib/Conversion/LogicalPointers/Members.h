//===- Members.h - Accesses to the members of an aggregate ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_MEMBERS_H
#define SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_MEMBERS_H

#include "../LegalizeLLVM/Emitter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::spv::pointers {

using legalize::Emitter;

inline bool isPointer(Value value) {
  return isa<LLVM::LLVMPointerType>(value.getType());
}

inline unsigned getSpace(Value pointer) {
  return cast<LLVM::LLVMPointerType>(pointer.getType()).getAddressSpace();
}

/// Tells whether a type is or holds a pointer.
inline legalize::TypeFinder findPointers() {
  return legalize::TypeFinder(llvm::IsaPred<LLVM::LLVMPointerType>);
}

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

/// The type that a load or a store moves, or null for any other op.
Type getMovedType(Operation *op);

uint64_t getMemberOffset(Type aggregate, uint64_t index, LLVMLayout &layout);

/// Emits one access for each scalar and vector in the aggregate that `access`
/// loads or stores. Gives the loaded value. With `widen`, neighbouring numbers
/// of one type move as vectors, as far as their alignment allows.
Value accessByMembers(Emitter &emit, Operation *access, LLVMLayout &layout,
                      bool widen = false);

/// Numbers of 8 or 16 bits as the words that hold them, and back.
SmallVector<Value> packWords(Emitter &emit, ArrayRef<Value> lanes);
SmallVector<Value> unpackWords(Emitter &emit, ArrayRef<Value> words, Type lane);

/// For each phi whose type `isWanted`, the operands that give it its values.
using Incoming = llvm::MapVector<Value, SmallVector<OpOperand *, 2>>;
Incoming getIncoming(ArrayRef<Block *> blocks,
                     function_ref<bool(Type)> isWanted);

/// The same comparison of signed, or of unsigned, numbers.
legalize::Predicate withSign(legalize::Predicate predicate, bool isSigned);

/// Erases the blocks that cannot run, and returns the others in reverse
/// post-order.
SmallVector<Block *> getLiveBlocks(LLVM::LLVMFuncOp function);

/// Replaces each `extractvalue` whose member is in plain sight, and erases the
/// values that have no use.
void simplifyValues(ArrayRef<Block *> blocks);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_MEMBERS_H
