//===- MeetingPoints.cpp - Where the paths from a branch meet again -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MeetingPoints.h"

#include "SpvDialect/Dialect/IR/Instruction.h"

using namespace mlir;
using namespace mlir::spv;

static bool returns(Block &block) {
  return !block.getNumSuccessors() && !isInst(&block.back(), Inst::Unreachable);
}

MeetingPoints::MeetingPoints(Region &body) : blocks({nullptr}) {
  SmallVector<unsigned> parents = {kExit};
  SmallVector<std::pair<Block *, unsigned>> pending;
  for (Block &block : body)
    if (returns(block))
      pending.emplace_back(&block, kExit);
  while (!pending.empty()) {
    auto [block, parent] = pending.pop_back_val();
    if (!numbers.try_emplace(block, blocks.size()).second)
      continue;
    for (Block *predecessor : block->getPredecessors())
      pending.emplace_back(predecessor, blocks.size());
    blocks.push_back(block);
    parents.push_back(parent);
  }
  findPostDominators(parents);
  skips = llvm::to_vector(llvm::seq<unsigned>(blocks.size()));
}

/// Lengauer and Tarjan's algorithm, with path compression alone.
void MeetingPoints::findPostDominators(ArrayRef<unsigned> parents) {
  unsigned count = blocks.size();
  auto semi = llvm::to_vector(llvm::seq(count));
  SmallVector<unsigned> best(semi), ancestors(semi), path;
  auto isLinked = [&](unsigned node) { return ancestors[node] != node; };
  auto evaluate = [&](unsigned node) {
    for (unsigned at = node; isLinked(ancestors[at]); at = ancestors[at])
      path.push_back(at);
    while (!path.empty()) {
      unsigned at = path.pop_back_val(), above = ancestors[at];
      if (semi[best[above]] < semi[best[at]])
        best[at] = best[above];
      ancestors[at] = ancestors[above];
    }
    return best[node];
  };

  postDominators.resize(count);
  SmallVector<SmallVector<unsigned, 1>> waiting(count);
  for (unsigned node : llvm::reverse(llvm::seq(1U, count))) {
    unsigned parent = parents[node];
    semi[node] = parent;
    for (Block *successor : blocks[node]->getSuccessors())
      if (unsigned next = numbers.lookup(successor))
        semi[node] = std::min(semi[node], semi[evaluate(next)]);
    waiting[semi[node]].push_back(node);
    ancestors[node] = parent;
    for (unsigned other : std::exchange(waiting[parent], {})) {
      unsigned least = evaluate(other);
      postDominators[other] = semi[least] < semi[other] ? least : parent;
    }
  }
  for (unsigned node : llvm::seq(1U, count))
    if (postDominators[node] != semi[node])
      postDominators[node] = postDominators[postDominators[node]];
}

/// All that lies between a taken block and its post-dominator is taken too.
unsigned MeetingPoints::skipTaken(unsigned node) {
  while (skips[node] != node)
    node = skips[node] = skips[skips[node]];
  return node;
}

Block *MeetingPoints::takeRegion(Block *branch,
                                 SmallVectorImpl<Block *> &region) {
  unsigned end = postDominators[numbers.lookup(branch)];
  SmallVector<Block *> pending = {branch};
  while (!pending.empty()) {
    for (Block *successor : pending.pop_back_val()->getSuccessors()) {
      // A post-dominator has the smaller number.
      for (unsigned node = skipTaken(numbers.lookup(successor)); node > end;
           node = skipTaken(node)) {
        skips[node] = postDominators[node];
        region.push_back(blocks[node]);
        pending.push_back(blocks[node]);
      }
    }
  }
  return blocks[end];
}
