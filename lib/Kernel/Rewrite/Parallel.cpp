//===- Parallel.cpp - Shares a module's functions among threads -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Parallel.h"

#include "mlir/IR/Threading.h"

using namespace mlir;

/// Several shares to a thread even out functions of unequal size.
static constexpr size_t kSharesPerThread = 4;

static size_t countShares(MLIRContext *context, size_t items) {
  size_t threads = context->getNumThreads();
  return std::min(items, threads == 1 ? 1 : threads * kSharesPerThread);
}

template <typename Item>
static ArrayRef<Item> getShare(ArrayRef<Item> all, size_t share, size_t count) {
  size_t begin = all.size() * share / count;
  return all.slice(begin, all.size() * (share + 1) / count - begin);
}

void spv::forEachShare(ArrayRef<LLVM::LLVMFuncOp> functions,
                       function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work) {
  if (functions.empty())
    return;
  MLIRContext *context = functions.front()->getContext();
  size_t count = countShares(context, functions.size());
  parallelFor(context, 0, count,
              [&](size_t share) { work(getShare(functions, share, count)); });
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
static void findNested(Operation *parent,
                       function_ref<bool(Operation *)> matches,
                       SmallVectorImpl<Operation *> &found) {
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      for (Operation &op : block) {
        if (matches(&op))
          found.push_back(&op);
        if (op.getNumRegions())
          findNested(&op, matches, found);
      }
}

SmallVector<Operation *> spv::findOps(ArrayRef<Operation *> roots,
                                      function_ref<bool(Operation *)> matches) {
  if (roots.empty())
    return {};
  MLIRContext *context = roots.front()->getContext();
  size_t count = countShares(context, roots.size());
  SmallVector<SmallVector<Operation *>, 1> found(count);
  parallelFor(context, 0, count, [&](size_t share) {
    for (Operation *root : getShare(roots, share, count)) {
      if (matches(root))
        found[share].push_back(root);
      findNested(root, matches, found[share]);
    }
  });
  for (ArrayRef<Operation *> more : llvm::drop_begin(found))
    llvm::append_range(found.front(), more);
  return std::move(found.front());
}

SmallVector<Operation *> spv::findOps(ModuleOp module,
                                      function_ref<bool(Operation *)> matches) {
  SmallVector<Operation *> symbols;
  for (Operation &symbol : *module.getBody())
    symbols.push_back(&symbol);
  return findOps(symbols, matches);
}
