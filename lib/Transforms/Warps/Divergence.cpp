//===- Divergence.cpp - The blocks that only some lanes run ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Variation spreads from the ids of work-items to the values that use them.
// From a branch on such a value, a walk follows all paths at once, and always
// advances the one at the earliest step. The blocks that it passes diverge, and
// their phis and loads vary. It ends when only one path is left.
//
//===----------------------------------------------------------------------===//

#include "Divergence.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"

namespace mlir::spv::warps {

constexpr int64_t kBaseBudget = 100'000, kBudgetPerStep = 64;
/// The position of a work-item that can reach no target any more.
constexpr unsigned kGone = UINT_MAX;

Divergence::Divergence(const BlockOrder &order, const VariationRules &rules,
                       ArrayRef<Operation *> targets)
    : order(order), rules(rules),
      budget(kBaseBudget +
             kBudgetPerStep * static_cast<int64_t>(order.getSteps().size())) {
  for (Operation *target : targets)
    relevant.insert(target->getBlock());
  for (size_t next = 0; next < relevant.size(); ++next) {
    Block *block = relevant[next];
    for (Block *from : block->getPredecessors()) {
      relevant.insert(from);
      if (order.follow(from, block) <= order.getPosition(from))
        budget = -1;
    }
  }

  for (BlockArgument argument : order.getSteps().front().block->getArguments())
    raise(argument, rules.ofArgument(argument));
  for (Block *block : relevant)
    for (Operation &op : *block)
      update(&op);
  while (!hasGivenUp() && !(pendingValues.empty() && pendingBranches.empty())) {
    if (!pendingValues.empty()) {
      for (OpOperand &use : pendingValues.pop_back_val().getUses())
        visitUse(use);
      continue;
    }
    unsigned first = pendingBranches.extract(pendingBranches.begin()).value();
    // The region of a branch lies within any region that holds the branch.
    if (Block *branch = order.getSteps()[first].block;
        !divergentBlocks.contains(branch))
      markRegion(branch);
  }
}

void Divergence::raise(Value value, Variation variation) {
  if (variation <= variations.lookup(value))
    return;
  variations[value] = variation;
  pendingValues.push_back(value);
}

void Divergence::update(Operation *op) {
  if (!op->getNumResults() ||
      variations.lookup(op->getResult(0)) == Variation::Any)
    return;
  Variation variation = rules.ofResults(
      op, [&](Value operand) { return variations.lookup(operand); });
  for (Value result : op->getResults())
    raise(result, variation);
}

void Divergence::visitUse(OpOperand &use) {
  Block *block = use.getOwner()->getBlock();
  if (!relevant.contains(block))
    return;
  auto branch = dyn_cast<BranchOpInterface>(use.getOwner());
  if (!branch)
    return update(use.getOwner());
  if (auto phi = branch.getSuccessorBlockArgument(use.getOperandNumber()))
    raise(*phi, variations.lookup(use.get()));
  else if (branches.insert(block))
    pendingBranches.insert(order.getPosition(block));
}

/// Marks each phi to which the chosen edges do not all bring the same value.
void Divergence::markPhis(Block *block, function_ref<bool(Block *)> comesFrom) {
  if (block->args_empty())
    return;
  SmallVector<Value> seen(block->getNumArguments());
  for (BlockOperand &edge : block->getUses()) {
    --budget;
    if (!comesFrom(edge.getOwner()->getBlock()))
      continue;
    SuccessorOperands values = getEdgeOperands(edge);
    for (BlockArgument phi : block->getArguments()) {
      Value value = values[phi.getArgNumber()];
      if (Value other = std::exchange(seen[phi.getArgNumber()], value);
          other && other != value)
        raise(phi, Variation::Any);
    }
  }
}

void Divergence::markBlock(Block *block) {
  if (!divergentBlocks.insert(block).second)
    return;
  markPhis(block, [](Block *) { return true; });
  CFGLoop *loop = order.getLoop(block);
  loopDiverges |= loop && loop->getHeader() == block;
  // Work-items run these ops at different times.
  for (Operation &op : *block)
    if (op.getNumResults() && !isMemoryEffectFree(&op))
      for (Value result : op.getResults())
        raise(result, Variation::Any);
}

void Divergence::markRegion(Block *branch) {
  std::optional<BlockOrder::Step> join =
      walkRegion(branch, [&](Block *block) { markBlock(block); });
  if (!join)
    return;
  // A loop's header is met either from before the loop, or from its end.
  Block *block = join->block ? join->block : join->loop->getHeader();
  markPhis(block, [&](Block *from) {
    return order.getSteps()[order.follow(from, block)].block == join->block;
  });
}

std::optional<BlockOrder::Step>
Divergence::walkRegion(Block *branch, function_ref<void(Block *)> visit) {
  std::set<unsigned> paths;
  auto leave = [&](Block *block, CFGLoop *passed = nullptr) {
    budget -= 1 + block->getNumSuccessors();
    bool returns = !block->getNumSuccessors();
    for (Block *next : block->getSuccessors()) {
      if (!relevant.contains(next))
        returns |= !isa<LLVM::UnreachableOp>(next->front());
      else if (!passed || !passed->contains(next))
        paths.insert(order.follow(block, next));
    }
    if (returns && !rules.isForWarps())
      paths.insert(kGone);
  };
  leave(branch);
  while (paths.size() > 1 && !hasGivenUp()) {
    auto [block, loop] = order.getSteps()[paths.extract(paths.begin()).value()];
    if (block) {
      visit(block);
      leave(block);
    } else if (loop->contains(branch)) {
      // Some go round again while others have left.
      for (Block *member : loop->getBlocks()) {
        visit(member);
        leave(member, loop);
      }
    }
  }
  if (paths.empty() || *paths.begin() == kGone)
    return std::nullopt;
  return order.getSteps()[*paths.begin()];
}

} // namespace mlir::spv::warps
