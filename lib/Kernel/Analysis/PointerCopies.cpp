//===- PointerCopies.cpp - Where pointers are copied to and from ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/PointerCopies.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;
using namespace mlir::spv;

void PointerCopies::join(PointerSite site, Value value) {
  if (!value || !isa<LLVM::LLVMPointerType>(value.getType()))
    return;
  neighbours[site].push_back(value);
  neighbours[value].push_back(site);
}

void PointerCopies::visit(Operation *op, const SymbolTable &symbols) {
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    for (BlockArgument argument : function.getBody().getArguments())
      join(PointerSite::getParameter(function, argument.getArgNumber()),
           argument);
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return join(PointerSite::getContents(load.getAddr()), load);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return join(PointerSite::getContents(store.getAddr()), store.getValue());
  if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(op))
    return join(op->getResult(0), op->getOperand(0));
  if (auto select = dyn_cast<LLVM::SelectOp>(op)) {
    join(select.getRes(), select.getTrueValue());
    return join(select.getRes(), select.getFalseValue());
  }
  if (auto exit = dyn_cast<LLVM::ReturnOp>(op))
    return join(
        PointerSite::getResult(cast<LLVM::LLVMFuncOp>(op->getParentOp())),
        exit.getArg());

  if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    FlatSymbolRefAttr name = call.getCalleeAttr();
    auto callee =
        name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr()) : nullptr;
    if (!callee)
      return;
    for (auto [index, argument] : llvm::enumerate(call.getArgOperands()))
      if (index < callee.getNumArguments())
        join(PointerSite::getParameter(callee, index), argument);
    return join(PointerSite::getResult(callee), call.getResult());
  }

  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    if (llvm::none_of(successor->getArgumentTypes(),
                      llvm::IsaPred<LLVM::LLVMPointerType>))
      continue;
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch)
      continue;
    SuccessorOperands operands = branch.getSuccessorOperands(index);
    for (BlockArgument argument : successor->getArguments())
      join(argument, operands[argument.getArgNumber()]);
  }
}

static bool mayCopyPointer(Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return isPointer(load);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return isPointer(store.getValue());
  return isa<LLVM::LLVMFuncOp, LLVM::CallOp>(op) ||
         (!isa<LLVM::GEPOp>(op) && llvm::any_of(op->getOperands(), isPointer));
}

PointerCopies::PointerCopies(mlir::ModuleOp module) {
  SymbolTable symbols(module);
  auto functions =
      llvm::to_vector_of<Operation *>(module.getOps<LLVM::LLVMFuncOp>());
  for (Operation *op : findOps(functions, mayCopyPointer))
    visit(op, symbols);
}

void PointerCopies::spread(DenseMap<PointerSite, Type> &types,
                           ArrayRef<std::pair<PointerSite, Type>> seeds) const {
  SmallVector<std::pair<PointerSite, Type>> queue;
  for (auto [site, type] : seeds)
    if (types.try_emplace(site, type).second)
      queue.emplace_back(site, type);
  for (size_t next = 0; next < queue.size(); ++next) {
    auto [site, type] = queue[next];
    auto found = neighbours.find(site);
    if (found == neighbours.end())
      continue;
    for (PointerSite neighbour : found->second)
      if (types.try_emplace(neighbour, type).second)
        queue.emplace_back(neighbour, type);
  }
}
