//===- Symbols.cpp - Erases unused symbols --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Symbols.h"

#include "SpvDialect/Kernel/Rewrite/Parallel.h"

using namespace mlir;

static bool isRoot(Operation *op) {
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    return !function.isExternal() &&
           (spv::isVisible(function.getLinkage()) ||
            function.getCConv() == LLVM::CConv::SPIR_KERNEL);
  if (auto global = dyn_cast<LLVM::GlobalOp>(op))
    return spv::isVisible(global.getLinkage()) &&
           !global.getSymName().starts_with("llvm.") &&
           (global.getValueOrNull() || global.getInitializerBlock());
  return true;
}

void spv::eraseUnusedSymbols(mlir::ModuleOp module, SymbolTable &symbols) {
  SetVector<Operation *> live;
  auto addAll = [&](ArrayAttr names) {
    for (auto name : names.getAsRange<FlatSymbolRefAttr>())
      if (Operation *used = symbols.lookup(name.getAttr()))
        live.insert(used);
  };
  for (Operation &op : module.getOps()) {
    if (isRoot(&op))
      live.insert(&op);
    if (auto list = dyn_cast<LLVM::GlobalCtorsOp>(op))
      addAll(list.getCtors());
    else if (auto list = dyn_cast<LLVM::GlobalDtorsOp>(op))
      addAll(list.getDtors());
  }
  auto usesSymbol = [](Operation *op) { return bool(getUsedSymbol(op)); };
  for (size_t done = 0; done < live.size();) {
    ArrayRef<Operation *> added = live.getArrayRef().drop_front(done);
    done = live.size();
    for (Operation *user : findOps(added, usesSymbol))
      if (Operation *used = symbols.lookup(getUsedSymbol(user)))
        live.insert(used);
  }
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (!live.contains(&op))
      symbols.erase(&op);
}
