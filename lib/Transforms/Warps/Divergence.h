//===- Divergence.h - The blocks that only some lanes run -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_WARPS_DIVERGENCE_H
#define SPVDIALECT_LIB_TRANSFORMS_WARPS_DIVERGENCE_H

#include "BlockOrder.h"
#include "Variation.h"

#include <set>

namespace mlir::spv::warps {

/// Finds the blocks of a kernel that some work-items of a group, or some lanes
/// of a warp, may run without the others. A group misses a work-item that has
/// returned, but a warp does not miss such a lane.
class Divergence {
public:
  /// Looks only at the blocks that lead to one of `targets`.
  Divergence(const BlockOrder &order, const VariationRules &rules,
             ArrayRef<Operation *> targets);

  /// Whether the graph was too tangled to analyze. Every block then diverges.
  bool hasGivenUp() const { return budget < 0; }
  bool isDivergent(Operation *op) const {
    return hasGivenUp() || divergentBlocks.contains(op->getBlock());
  }
  bool hasDivergentLoop() const { return hasGivenUp() || loopDiverges; }
  /// The blocks that end in a branch whose condition varies.
  ArrayRef<Block *> getBranches() const { return branches.getArrayRef(); }

  /// Visits the blocks between the end of `branch` and the step where its paths
  /// meet, and returns that step if there is one.
  std::optional<BlockOrder::Step> walkRegion(Block *branch,
                                             function_ref<void(Block *)> visit);

private:
  void raise(Value value, Variation variation);
  void update(Operation *op);
  void visitUse(OpOperand &use);
  void markBlock(Block *block);
  void markPhis(Block *block, function_ref<bool(Block *)> comesFrom);
  void markRegion(Block *branch);

  const BlockOrder &order;
  const VariationRules &rules;
  /// The steps that walks may still take, which keeps the time linear.
  int64_t budget;
  SetVector<Block *> relevant, branches;
  DenseMap<Value, Variation> variations;
  DenseSet<Block *> divergentBlocks;
  bool loopDiverges = false;
  SmallVector<Value> pendingValues;
  /// By position, so that outer branches come first.
  std::set<unsigned> pendingBranches;
};

/// Whether a lane may have to wait at a warp op for lanes of its mask that are
/// on their way to another, or to the same one in another turn of a loop. Lanes
/// that run in lockstep cannot do that. `divergence` is that of warps.
bool mayMeetAcrossBranches(const BlockOrder &order, Divergence &divergence);

} // namespace mlir::spv::warps

#endif // SPVDIALECT_LIB_TRANSFORMS_WARPS_DIVERGENCE_H
