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
#include "mlir/IR/Threading.h"
#include "llvm/ADT/Sequence.h"

namespace mlir::spv {

/// This many everyday functions fit in the cache together.
inline constexpr size_t kPrefetchedTogether = 32;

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
        cursors[kept++] = next;
      }
    }
    cursors.truncate(kept);
  }
}

/// An op's results lie before it, and its properties and operands after it.
inline void prefetchAround(Operation *op) {
  LLVM_PREFETCH(reinterpret_cast<char *>(op) - 1, 0, 3);
  LLVM_PREFETCH(reinterpret_cast<char *>(op + 2) - 1, 0, 3);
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
} // namespace detail

/// Brings the ops in the bodies of `parents` into the cache, as far as they
/// fit.
template <typename OpType>
void prefetchBodies(ArrayRef<OpType> parents) {
  constexpr size_t kMaxBlocks = 1024;
  SmallVector<Block *, kPrefetchedTogether> blocks;
  for (Operation *parent : parents)
    for (Region &region : parent->getRegions())
      if (!region.empty())
        blocks.push_back(&region.front());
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

/// This many everyday blocks fit in the cache together.
inline constexpr size_t kBlocksInRun = 512;

/// Whether `mapRuns` is worth its cost.
inline bool isLarge(Region &region) {
  return llvm::hasNItemsOrMore(region, 2 * kBlocksInRun);
}

/// What `compute` gives for each run of the blocks of `region`. Threads share
/// the runs, and prefetch their ops.
template <typename Compute>
auto mapRuns(Region &region, Compute compute) {
  auto blocks = llvm::to_vector(llvm::make_pointer_range(region));
  SmallVector<decltype(compute(ArrayRef(blocks))), 0> results(
      llvm::divideCeil(blocks.size(), kBlocksInRun));
  parallelFor(region.getContext(), 0, results.size(), [&](size_t index) {
    auto run = ArrayRef(blocks)
                   .drop_front(index * kBlocksInRun)
                   .take_front(kBlocksInRun);
    SmallVector<Operation *, kBlocksInRun> ops;
    for (Block *block : run)
      detail::addFirstOp(block, ops);
    detail::prefetchLists(ops);
    results[index] = compute(run);
  });
  return results;
}

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_PREFETCH_H
