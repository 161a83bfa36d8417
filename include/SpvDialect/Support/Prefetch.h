//===- Prefetch.h - Loading functions ahead of a walk -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block is a linked list, whose ops lie scattered in memory once a few passes
// have changed it. In a module that exceeds the processor's cache, a walk
// therefore waits for each op in turn. Following many lists at once overlaps
// those waits, which makes a search of 2,000 lowered kernels six times faster.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_PREFETCH_H
#define SPVDIALECT_SUPPORT_PREFETCH_H

#include "SpvDialect/Support/Ranges.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/Sequence.h"

namespace mlir::spv {

/// This many everyday functions fit in the cache together.
inline constexpr size_t kPrefetchedTogether = 32;
/// So do this many everyday blocks.
inline constexpr size_t kBlocksInRun = 512;

namespace detail {
/// Follows the lists that start at `cursors` side by side, and calls `visit` on
/// their nodes. Stops after about `budget` nodes.
template <typename Node, typename Visit>
void followLists(SmallVectorImpl<Node *> &cursors, size_t budget, Visit visit) {
  while (!cursors.empty() && cursors.size() <= budget) {
    budget -= cursors.size();
    size_t kept = 0;
    for (Node *node : cursors) {
      visit(node);
      if (Node *next = node->getNextNode()) {
        LLVM_PREFETCH(next, 0, 3);
        LLVM_PREFETCH(reinterpret_cast<char *>(next + 1) - 1, 0, 3);
        cursors[kept++] = next;
      }
    }
    cursors.truncate(kept);
  }
}

/// An op's results lie before it, and its properties and operands after it.
/// These four lines hold a load, a store or a GEP whole.
inline void prefetchAround(Operation *op) {
  constexpr ptrdiff_t kCacheLine = 64;
  for (ptrdiff_t line = 0; line < 4; ++line)
    LLVM_PREFETCH(reinterpret_cast<char *>(op) - 1 + line * kCacheLine, 0, 3);
}

/// Follows the lists of ops that start at `ops`.
inline void prefetchLists(SmallVectorImpl<Operation *> &ops) {
  constexpr size_t kMaxOps = 8192;
  followLists(ops, kMaxOps, [](Operation *op) { prefetchAround(op); });
}

inline void addFirstOp(Block *block, SmallVectorImpl<Operation *> &ops) {
  if (block->empty())
    return;
  ops.push_back(&block->front());
  LLVM_PREFETCH(ops.back(), 0, 3);
}

inline void prefetchBlocks(ArrayRef<Block *> blocks) {
  SmallVector<Operation *, kBlocksInRun> ops;
  for (Block *block : blocks)
    addFirstOp(block, ops);
  prefetchLists(ops);
}
} // namespace detail

/// Brings the ops in the bodies of `parents` into the cache, as far as they
/// fit.
template <typename OpType>
void prefetchBodies(ArrayRef<OpType> parents) {
  constexpr size_t kMaxBlocks = 1024;
  SmallVector<Block *, kPrefetchedTogether> blocks;
  for (Operation *parent : parents) {
    // An op finds its context through its location, which is often this one.
    LLVM_PREFETCH(parent->getLoc().getAsOpaquePointer(), 0, 3);
    for (Region &region : parent->getRegions())
      if (!region.empty())
        blocks.push_back(&region.front());
  }
  if (blocks.size() < 2)
    return;
  SmallVector<Operation *, 256> ops;
  detail::followLists(blocks, kMaxBlocks,
                      [&](Block *block) { detail::addFirstOp(block, ops); });
  detail::prefetchLists(ops);
}

/// A copy of a range of ops, which prefetches their bodies as a loop goes
/// through it. The loop must not erase an op that it has yet to reach.
template <typename Range>
auto prefetched(Range &&parents) {
  auto all = llvm::to_vector(parents);
  return llvm::map_range(llvm::seq(all.size()), [all](size_t index) {
    if (index % kPrefetchedTogether == 0)
      prefetchBodies(
          ArrayRef(all).drop_front(index).take_front(kPrefetchedTogether));
    return all[index];
  });
}

/// Calls `work` on batches of `parents` with their bodies prefetched, in
/// parallel if the context has threads.
template <typename OpType, typename Work>
void forEachBatch(ArrayRef<OpType> parents, Work work) {
  if (parents.empty())
    return;
  forEachRange(OpType(parents.front())->getContext(), parents.size(),
               kPrefetchedTogether, [&](size_t begin, size_t end) {
                 ArrayRef<OpType> batch = parents.slice(begin, end - begin);
                 prefetchBodies(batch);
                 work(batch);
               });
}

/// What `compute` gives for each of `parents`. Threads share the work.
template <typename OpType, typename Compute>
auto mapInParallel(ArrayRef<OpType> parents, Compute compute) {
  SmallVector<decltype(compute(parents.front())), 1> results(parents.size());
  forEachBatch(parents, [&](ArrayRef<OpType> batch) {
    llvm::transform(batch, &results[batch.begin() - parents.begin()], compute);
  });
  return results;
}

inline SmallVector<Block *> getBlocks(Region &region) {
  return llvm::to_vector(llvm::make_pointer_range(region));
}

/// A view of the blocks of one function, which prefetches their ops as a loop
/// goes through it. The loop must not erase a block that it has yet to reach.
inline auto prefetchedBlocks(ArrayRef<Block *> blocks) {
  return llvm::map_range(llvm::seq(blocks.size()), [blocks](size_t index) {
    // A smaller function has been prefetched with its neighbours.
    if (index % kBlocksInRun == 0 && blocks.size() > kBlocksInRun)
      detail::prefetchBlocks(blocks.drop_front(index).take_front(kBlocksInRun));
    return blocks[index];
  });
}

/// A view of scattered ops, which prefetches them as a loop goes through it.
inline auto prefetchedOps(ArrayRef<Operation *> ops) {
  return llvm::map_range(llvm::seq(ops.size()), [ops](size_t index) {
    constexpr size_t kAhead = 8;
    if (index % kAhead == 0)
      llvm::for_each(ops.drop_front(index).take_front(2 * kAhead),
                     detail::prefetchAround);
    return ops[index];
  });
}

/// Whether `allRuns` is worth its cost.
inline bool isLarge(Region &region) {
  return llvm::hasNItemsOrMore(region, 2 * kBlocksInRun);
}

/// Whether `holds` is true for each run of `blocks`. Threads share the runs,
/// and prefetch their ops.
inline bool allRuns(ArrayRef<Block *> blocks,
                    function_ref<bool(ArrayRef<Block *>)> holds) {
  std::atomic<bool> all = true;
  // The runs, and so the errors of `holds`, do not depend on the threads.
  size_t count = llvm::divideCeil(blocks.size(), kBlocksInRun);
  forEachRange(
      blocks.front()->getParent()->getContext(), count, /*longest=*/1,
      [&](size_t index, size_t /*end*/) {
        ArrayRef<Block *> run =
            blocks.drop_front(index * kBlocksInRun).take_front(kBlocksInRun);
        detail::prefetchBlocks(run);
        if (!holds(run))
          all = false;
      });
  return all;
}

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_PREFETCH_H
