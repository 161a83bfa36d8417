//===- Allocas.cpp - Which allocas can be variables -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Allocas.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

/// Whether `variable` is an alloca that is only loaded and stored as a whole.
static bool isSpillSlot(Value variable) {
  return variable.getDefiningOp<LLVM::AllocaOp>() &&
         llvm::all_of(variable.getUses(), [](OpOperand &use) {
           Operation *user = use.getOwner();
           if (auto load = dyn_cast<LLVM::LoadOp>(user))
             return isa<LLVM::LLVMPointerType>(load.getType());
           return isa<LLVM::StoreOp>(user)
                      ? use.getOperandNumber() == 1
                      : isa<LLVM::DbgDeclareOp, LLVM::LifetimeStartOp,
                            LLVM::LifetimeEndOp>(user);
         });
}

namespace {
/// Follows the addresses of one function's allocas to their copies, also into
/// callees. There a copy ends with the call, unless it is stored or returned.
class EscapeFinder {
public:
  EscapeFinder(LLVM::LLVMFuncOp owner, const SymbolTable &symbols)
      : owner(owner), symbols(symbols) {}

  bool canOutliveIteration(Value address);

private:
  void follow(ValueRange copies);
  bool escapes(OpOperand &use);
  bool escapesThroughCall(LLVM::CallOp call, unsigned position);

  LLVM::LLVMFuncOp owner;
  const SymbolTable &symbols;
  SmallVector<Value> worklist;
  DenseSet<Value> seen, spillSlots;
  /// The callees that return a copy, and the results that may yet be one.
  DenseSet<Operation *> returning;
  DenseMap<Operation *, SmallVector<Value, 1>> results;
};
} // namespace

void EscapeFinder::follow(ValueRange copies) {
  for (Value copy : copies)
    if (isa<LLVM::LLVMPointerType>(getElementTypeOrSelf(copy)) &&
        seen.insert(copy).second)
      worklist.push_back(copy);
}

bool EscapeFinder::escapesThroughCall(LLVM::CallOp call, unsigned position) {
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(call.getCallee().value_or(""));
  if (!callee || position >= callee.getNumArguments())
    return true;
  if (callee.getArgAttr(position, LLVM::LLVMDialect::getNoCaptureAttrName()) ||
      callee.getArgAttr(position, LLVM::LLVMDialect::getByValAttrName()))
    return false;
  if (callee.isExternal())
    return true;
  follow(callee.getArgument(position));
  if (returning.contains(callee))
    follow(call.getResults());
  else
    llvm::append_range(results[callee], call.getResults());
  return false;
}

bool EscapeFinder::escapes(OpOperand &use) {
  Operation *user = use.getOwner(), *function = user->getParentOp();
  unsigned position = use.getOperandNumber();
  if (auto call = dyn_cast<LLVM::CallOp>(user))
    return escapesThroughCall(call, position);
  if (isa<LLVM::InsertValueOp, LLVM::InsertElementOp, LLVM::PtrToIntOp>(user))
    return true;
  if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp, LLVM::LoadOp>(user))
    return position != 0;

  if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    std::optional<BlockArgument> phi =
        branch.getSuccessorBlockArgument(position);
    if (function == owner || !phi)
      return true;
    follow(*phi);
  } else if (auto store = dyn_cast<LLVM::StoreOp>(user)) {
    if (position != 0 || spillSlots.contains(store.getAddr()))
      return false;
    if (function == owner || !isSpillSlot(store.getAddr()))
      return true;
    spillSlots.insert(store.getAddr());
    for (Operation *reader : store.getAddr().getUsers())
      follow(reader->getResults());
  } else if (isa<LLVM::ReturnOp>(user) && returning.insert(function).second) {
    follow(results[function]);
  }
  // Any pointer that an operation computes from a copy may be one too.
  follow(user->getResults());
  return false;
}

bool EscapeFinder::canOutliveIteration(Value address) {
  follow(address);
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses())
      if (escapes(use))
        return true;
  return false;
}

static LogicalResult checkFunction(LLVM::LLVMFuncOp function,
                                   const SymbolTable &symbols) {
  EscapeFinder finder(function, symbols);
  std::optional<DenseSet<Block *>> cyclicBlocks;
  for (auto slot : function.getOps<LLVM::AllocaOp>()) {
    if (slot->getBlock()->isEntryBlock())
      continue;
    if (!cyclicBlocks) {
      cyclicBlocks.emplace();
      for (auto part = llvm::scc_begin(&function.front()); !part.isAtEnd();
           ++part)
        if (part.hasCycle())
          cyclicBlocks->insert_range(*part);
    }
    if (cyclicBlocks->contains(slot->getBlock()) &&
        finder.canOutliveIteration(slot))
      return emitError(slot.getLoc(),
                       "this alloca makes new memory in each iteration of a "
                       "loop; allocate all of it before the loop");
  }
  return success();
}

LogicalResult spv::checkAllocasInLoops(ArrayRef<LLVM::LLVMFuncOp> functions,
                                       const SymbolTable &symbols) {
  SetVector<Operation *> suspects;
  for (Operation *slot :
       findOps(llvm::to_vector_of<Operation *>(functions), [](Operation *op) {
         return isa<LLVM::AllocaOp>(op) && !op->getBlock()->isEntryBlock();
       }))
    suspects.insert(slot->getParentOp());
  return success(llvm::all_of(suspects, [&](Operation *function) {
    return succeeded(checkFunction(cast<LLVM::LLVMFuncOp>(function), symbols));
  }));
}
