//===- Parallel.cpp - Shares a module's functions among threads -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Parallel.h"

#include "SpvDialect/Support/Prefetch.h"

#include <map>
#include <mutex>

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

namespace {
/// Follows the lists of many blocks side by side, as Prefetch.h explains, and
/// tests each op as it arrives.
class Search {
public:
  explicit Search(function_ref<bool(Operation *)> matches) : matches(matches) {}

  void add(Block *block) {
    if (!block->empty()) {
      cursors.emplace_back(numPlaces++, &block->front());
      spv::detail::prefetchAround(&block->front());
    }
  }
  void addAll(ArrayRef<Block *> blocks) {
    for (Block *block : blocks)
      add(block);
  }
  /// Adds `roots` and all that is nested in them.
  void addAll(ArrayRef<Operation *> roots);
  void addNested(Operation *parent);

  /// Appends the matches, in the order in which their places were added.
  void finish(SmallVectorImpl<Operation *> &result);

private:
  void note(unsigned place, ArrayRef<Operation *> ops) {
    for (Operation *op : ops)
      found.emplace_back(place, found.size(), op);
  }

  function_ref<bool(Operation *)> matches;
  /// The place of each block in the order, and its next op.
  SmallVector<std::pair<unsigned, Operation *>, 128> cursors;
  /// Each match, after its place and its own number.
  SmallVector<std::tuple<unsigned, unsigned, Operation *>, 16> found;
  unsigned numPlaces = 0;
};
} // namespace

/// Shares `parts` among threads, in searches of at most `longest`.
template <typename Part>
static SmallVector<Operation *>
searchInParallel(MLIRContext *context, ArrayRef<Part *> parts, size_t longest,
                 function_ref<bool(Operation *)> matches) {
  // A range leaves its matches under the index where it begins.
  std::map<size_t, SmallVector<Operation *, 0>> byRange;
  std::mutex lock;
  spv::forEachRange(context, parts.size(), longest,
                    [&](size_t begin, size_t end) {
                      Search search(matches);
                      search.addAll(parts.slice(begin, end - begin));
                      SmallVector<Operation *, 0> own;
                      search.finish(own);
                      std::scoped_lock guard(lock);
                      byRange[begin] = std::move(own);
                    });
  SmallVector<Operation *> found;
  for (ArrayRef<Operation *> own : llvm::make_second_range(byRange))
    llvm::append_range(found, own);
  return found;
}

void Search::addAll(ArrayRef<Operation *> roots) {
  // The blocks of a region are a scattered list too.
  SmallVector<Block *, spv::kPrefetchedTogether> blocks;
  for (Operation *root : roots)
    if (root->getNumRegions() && !root->getRegion(0).empty())
      blocks.push_back(&root->getRegion(0).front());
  spv::detail::followLists(blocks, spv::kBlocksInRun, [](Block *) {});
  for (Operation *root : roots) {
    if (matches(root))
      note(numPlaces++, root);
    addNested(root);
  }
}

void Search::addNested(Operation *parent) {
  for (Region &region : parent->getRegions()) {
    if (!spv::isLarge(region)) {
      for (Block &block : region)
        add(&block);
      continue;
    }
    note(numPlaces++,
         searchInParallel<Block>(parent->getContext(), spv::getBlocks(region),
                                 spv::kBlocksInRun, matches));
  }
}

void Search::finish(SmallVectorImpl<Operation *> &result) {
  while (!cursors.empty()) {
    size_t kept = 0;
    for (auto [place, op] : cursors) {
      if (Operation *next = op->getNextNode()) {
        spv::detail::prefetchAround(next);
        cursors[kept++] = {place, next};
      }
      if (matches(op))
        note(place, op);
      if (op->getNumRegions()) {
        SmallVector<Operation *> nested;
        spv::findNested(op, matches, nested);
        note(place, nested);
      }
    }
    cursors.truncate(kept);
  }
  llvm::sort(found);
  for (auto [place, number, op] : found)
    result.push_back(op);
}

void spv::findNested(Operation *parent, function_ref<bool(Operation *)> matches,
                     SmallVectorImpl<Operation *> &found) {
  Search search(matches);
  search.addNested(parent);
  search.finish(found);
}

SmallVector<Operation *> spv::findOps(ArrayRef<Operation *> roots,
                                      function_ref<bool(Operation *)> matches) {
  if (roots.empty())
    return {};
  return searchInParallel(roots.front()->getContext(), roots,
                          kPrefetchedTogether, matches);
}

SmallVector<Operation *> spv::findOps(ModuleOp module,
                                      function_ref<bool(Operation *)> matches) {
  SmallVector<Operation *> symbols;
  for (Operation &symbol : *module.getBody())
    symbols.push_back(&symbol);
  return findOps(symbols, matches);
}
