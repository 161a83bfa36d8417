//===- Addresses.h - Casts and uses of pointers -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_ADDRESSES_H
#define SPVDIALECT_KERNEL_REWRITE_ADDRESSES_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// `pointer`, cast to the address space of `type` unless it is already there.
inline Value castTo(Emitter &emit, Value pointer, Type type) {
  if (pointer.getType() == type)
    return pointer;
  return emit.create<LLVM::AddrSpaceCastOp>(type, pointer);
}

/// The pointer that `pointer` is a cast of, through any number of casts.
inline Value stripCasts(Value pointer) {
  while (isa_and_present<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(
      pointer.getDefiningOp()))
    pointer = pointer.getDefiningOp()->getOperand(0);
  return pointer;
}

/// Erases the casts under `root` from an address space to itself, which are
/// left after pointers have changed their types in place.
inline void eraseIdleCasts(Operation *root) {
  root->walk([](LLVM::AddrSpaceCastOp cast) {
    if (cast.getType() == cast.getArg().getType()) {
      cast.replaceAllUsesWith(cast.getArg());
      cast.erase();
    }
  });
}

/// Whether any use of `address` `matches`. A user that `derives` another
/// address is not tested, but the uses of its result are.
inline bool hasUse(Value address, function_ref<bool(Operation *)> derives,
                   function_ref<bool(OpOperand &)> matches) {
  SmallVector<Value> worklist = {address};
  while (!worklist.empty()) {
    for (OpOperand &use : worklist.pop_back_val().getUses()) {
      if (derives(use.getOwner()))
        worklist.push_back(use.getOwner()->getResult(0));
      else if (matches(use))
        return true;
    }
  }
  return false;
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_ADDRESSES_H
