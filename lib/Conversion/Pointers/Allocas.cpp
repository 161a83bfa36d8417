//===- Allocas.cpp - Which allocas can be variables -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Pointers/Allocas.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

/// Whether an address can outlive the iteration of a loop that made it.
static bool canOutliveIteration(Value address) {
  SmallVector<Value> worklist = {address};
  while (!worklist.empty()) {
    for (OpOperand &use : worklist.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(user))
        worklist.push_back(user->getResult(0));
      else if (isa<BranchOpInterface, LLVM::SelectOp, LLVM::InsertValueOp,
                   LLVM::PtrToIntOp>(user) ||
               (isa<LLVM::StoreOp>(user) && use.getOperandNumber() == 0))
        return true;
    }
  }
  return false;
}

LogicalResult spv::checkAllocasInLoops(LLVM::LLVMFuncOp function) {
  std::optional<DenseSet<Block *>> cyclicBlocks;
  for (auto slot : function.getOps<LLVM::AllocaOp>()) {
    if (slot->getBlock()->isEntryBlock() || !canOutliveIteration(slot))
      continue;
    if (!cyclicBlocks) {
      cyclicBlocks.emplace();
      for (auto part = llvm::scc_begin(&function.front()); !part.isAtEnd();
           ++part)
        if (part.hasCycle())
          cyclicBlocks->insert_range(*part);
    }
    if (cyclicBlocks->contains(slot->getBlock()))
      return emitError(slot.getLoc(),
                       "this alloca makes new memory in each iteration of a "
                       "loop; allocate all of it before the loop");
  }
  return success();
}
