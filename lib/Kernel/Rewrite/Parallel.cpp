//===- Parallel.cpp - Shares a module's functions among threads -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Parallel.h"

#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;

void spv::forEachShare(ArrayRef<LLVM::LLVMFuncOp> functions,
                       function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work) {
  forEachBatch(functions, work);
}

void spv::forEachShare(ModuleOp module,
                       function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work) {
  SmallVector<LLVM::LLVMFuncOp> functions;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal())
      functions.push_back(function);
  forEachShare(functions, work);
}

/// Unlike `Operation::walk`, this makes no call for an op without regions.
static void findInBlock(Block &block, function_ref<bool(Operation *)> matches,
                        SmallVectorImpl<Operation *> &found) {
  for (Operation &op : block) {
    if (matches(&op))
      found.push_back(&op);
    if (op.getNumRegions())
      spv::findNested(&op, matches, found);
  }
}

void spv::findNested(Operation *parent, function_ref<bool(Operation *)> matches,
                     SmallVectorImpl<Operation *> &found) {
  auto search = [&](ArrayRef<Block *> run) {
    SmallVector<Operation *, 0> own;
    for (Block *block : run)
      findInBlock(*block, matches, own);
    return own;
  };
  for (Region &region : parent->getRegions()) {
    if (isLarge(region))
      for (ArrayRef<Operation *> own : mapRuns(region, search))
        llvm::append_range(found, own);
    else
      for (Block &block : region)
        findInBlock(block, matches, found);
  }
}

SmallVector<Operation *> spv::findOps(ArrayRef<Operation *> roots,
                                      function_ref<bool(Operation *)> matches) {
  auto search = [&](Operation *root) {
    SmallVector<Operation *, 2> own;
    if (matches(root))
      own.push_back(root);
    findNested(root, matches, own);
    return own;
  };
  SmallVector<Operation *> found;
  for (ArrayRef<Operation *> own : mapInParallel(roots, search))
    llvm::append_range(found, own);
  return found;
}

SmallVector<Operation *> spv::findOps(ModuleOp module,
                                      function_ref<bool(Operation *)> matches) {
  SmallVector<Operation *> symbols;
  for (Operation &symbol : *module.getBody())
    symbols.push_back(&symbol);
  return findOps(symbols, matches);
}
