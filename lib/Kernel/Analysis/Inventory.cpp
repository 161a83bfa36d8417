//===- Inventory.cpp - The rarer things that a module has -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Inventory.h"

#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;

static bool involvesHandle(Operation *op) {
  auto isHandle = llvm::IsaPred<LLVM::LLVMTargetExtType>;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    return llvm::any_of(function.getArgumentTypes(), isHandle);
  if (auto slot = dyn_cast<LLVM::AllocaOp>(op))
    return slot.getElemType()
        .walk([](LLVM::LLVMTargetExtType) { return WalkResult::interrupt(); })
        .wasInterrupted();
  return op->getNumResults() == 1 && isHandle(op->getResult(0).getType());
}

spv::Inventory::Inventory(Operation *module) {
  SmallVector<Operation *> ops =
      findOps(cast<mlir::ModuleOp>(module), [](Operation *op) {
        return isa<spvk::InstOp, spvk::BuiltInOp, LLVM::CallOp>(op) ||
               involvesHandle(op) || isTrap(op);
      });
  for (Operation *op : prefetchedOps(ops)) {
    if (auto call = dyn_cast<spvk::InstOp>(op))
      instructions.insert(&call.getInfo());
    if (auto read = dyn_cast<spvk::BuiltInOp>(op))
      builtIns.insert(read.getVariable());
    hasCalls |= isa<LLVM::CallOp>(op);
    hasTraps |= isTrap(op);
    hasHandles |= involvesHandle(op);
  }
}
