//===- ExtendLoops.cpp - Decides which paths out of a loop lie inside it --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block that cannot reach a back edge may be written before the loop's merge
// or after it. Inside, it runs once for each iteration in which invocations
// leave; after it, once for all of them:
//
//   for (...)
//     if (c) { inside(); break; }
//   after();
//
// Convergence tokens settle this. Without them, one exit is taken to be the
// loop's normal end, and paths from the others stay inside until they meet it.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"

#include "SpvDialect/Dialect/Grammar/Categories.h"
#include "SpvDialect/Dialect/IR/Instruction.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

/// The most ops in a block that is not worth a dispatch after the loop.
constexpr unsigned kCheapOps = 8;
/// The most blocks in a path that stays inside only to spare that dispatch.
constexpr unsigned kShortPath = 16;

static bool isJoin(Node *node) {
  return llvm::count_if(node->in, isForward) > 1;
}

/// The join that `exit` leads to, if a cheap block is all that lies between.
static Node *skipCheapBlock(Node *exit) {
  bool isCheap = !exit->heads && exit->in.size() == 1 &&
                 exit->out.size() == 1 && isForward(exit->out.front()) &&
                 exit->convergence == Convergence::None &&
                 llvm::hasNItemsOrLess(*exit->block, kCheapOps);
  Node *next = isCheap ? exit->out.front()->to : nullptr;
  return next && next->loop == exit->loop && next->in.size() > 1 ? next : exit;
}

static bool isPhiOf(Value value, Loop *loop) {
  return isa<BlockArgument>(value) &&
         value.getParentBlock() == loop->head->block;
}

/// Whether `node` branches on how far a counter of its loop has come.
static bool testsCounter(Node *node, bool isLatch) {
  Operation *test = node->choice.selector.getDefiningOp();
  const InstInfo *info = test ? getInfo(test) : nullptr;
  // Early in the body, a test for equality is more often a search.
  if (!info ||
      !(comparesOrder(info->inst) || (isLatch && comparesEquality(info->inst))))
    return false;
  auto isStep = [&](Operation *op) {
    return (isInst(op, Inst::IAdd) || isInst(op, Inst::ISub)) &&
           llvm::any_of(op->getOperands(), [&](Value operand) {
             return isPhiOf(operand, node->loop);
           });
  };
  Edge *backEdge = *llvm::find_if_not(node->loop->head->in, isForward);
  return llvm::any_of(test->getOperands(), [&](Value operand) {
    if (!isPhiOf(operand, node->loop))
      return isLatch && isStep(operand.getDefiningOp());
    unsigned index = cast<BlockArgument>(operand).getArgNumber();
    return isStep(backEdge->values[index].getDefiningOp());
  });
}

namespace {
/// The signs that an exit is a loop's normal end, weakest first.
enum Sign : uint8_t {
  IsLatch = 1,
  MeetsOtherPaths = 2,
  GoesOn = 4,
  StaysInParent = 8,
  TestsCounter = 16,
  StartsInLoop = 32,
  CanReturn = 64,
};

struct NormalExit {
  Node *target = nullptr;
  unsigned signs = 0, exitCount = 0;
};
} // namespace

/// For each node, whether it may lead to more than a trap or an endless loop.
static SmallVector<bool> findReturningNodes(Graph &graph) {
  SmallVector<bool> returns(graph.nodes.size());
  auto pending = llvm::filter_to_vector(graph.order, [](Node *node) {
    return node->out.empty() &&
           !isInst(&node->block->back(), Inst::Unreachable);
  });
  while (!pending.empty())
    if (Node *node = pending.pop_back_val();
        !std::exchange(returns[node->index], true))
      for (Edge *edge : node->in)
        pending.push_back(edge->from);
  return returns;
}

static DenseMap<Loop *, NormalExit> findNormalExits(Graph &graph) {
  SmallVector<bool> returns = findReturningNodes(graph);
  DenseMap<Loop *, NormalExit> exits;
  for (Node *node : graph.order) {
    if (!node->loop->head || node->out.size() < 2)
      continue;
    Node *head = node->loop->head;
    bool isLatch =
        llvm::any_of(node->out, [&](Edge *edge) { return edge->to == head; });
    bool isCounted =
        (isLatch || node->dominator == head) && testsCounter(node, isLatch);
    for (Edge *edge : node->out) {
      Loop *kept = getCommonLoop(node->loop, edge->to->getInnerLoop());
      if (kept == node->loop)
        continue;
      Node *target = skipCheapBlock(edge->to);
      unsigned signs = target->isReturn        ? 0
                       : target->in.size() > 1 ? GoesOn | MeetsOtherPaths
                                               : GoesOn;
      if (returns[target->index])
        signs |= CanReturn;
      for (Loop *loop = node->loop; loop != kept; loop = loop->parent) {
        unsigned all = signs | (loop->parent == kept ? StaysInParent : 0);
        if (loop == node->loop)
          all |= StartsInLoop | (isLatch ? IsLatch : 0) |
                 (isCounted ? TestsCounter : 0);
        NormalExit &best = exits[loop];
        if (!best.exitCount++ || all > best.signs) {
          best.target = edge->to;
          best.signs = all;
        }
      }
    }
  }
  for (NormalExit &exit : llvm::make_second_range(exits))
    if (exit.exitCount > 1)
      exit.target = skipCheapBlock(exit.target);
  return exits;
}

/// For each node, the definition of the innermost token that is live in it.
static SmallVector<Node *> findLiveTokens(Graph &graph) {
  SmallVector<Node *> live(graph.nodes.size());
  llvm::sort(graph.tokenUses, [](const auto &a, const auto &b) {
    return a.first->order > b.first->order;
  });
  for (auto [definition, use] : graph.tokenUses) {
    SmallVector<Node *> pending = {use};
    while (!pending.empty()) {
      Node *node = pending.pop_back_val();
      while (live[node->index] && node->order > definition->order)
        node = live[node->index];
      if (node->order <= definition->order)
        continue;
      live[node->index] = definition;
      for (Edge *edge : llvm::make_filter_range(node->in, isForward))
        pending.push_back(edge->from);
    }
  }
  return live;
}

static bool mayStayInside(Node *node) {
  // Invocations that leave in different iterations must meet at a barrier.
  if (node->dominatedConvergence == Convergence::Barrier ||
      (node->isReturn && isJoin(node)))
    return false;
  return node->dominatedConvergence == Convergence::Subgroup ||
         node->dominatedCount <= kShortPath;
}

void structurize::extendLoops(Graph &graph) {
  if (graph.loops.size() == 1)
    return;
  DenseMap<Loop *, NormalExit> normalExits = findNormalExits(graph);
  SmallVector<Node *> liveTokens = findLiveTokens(graph);
  SmallVector<bool> usesToken(graph.nodes.size());
  for (auto [definition, use] : graph.tokenUses)
    usesToken[use->index] = true;

  for (Node *node : llvm::drop_begin(graph.order)) {
    Loop *deepest = nullptr;
    for (Edge *edge : llvm::make_filter_range(node->in, isForward)) {
      Loop *source = edge->from->getInnerLoop();
      deepest = deepest ? getCommonLoop(deepest, source) : source;
    }
    if (Node *definition = liveTokens[node->index]) {
      Loop *required = getCommonLoop(deepest, definition->loop);
      if (required->depth > node->loop->depth)
        node->loop = required;
    }
    if (deepest != node->loop && !usesToken[node->index] &&
        deepest->depth < kPreferredNesting && mayStayInside(node)) {
      Loop *chosen = deepest;
      for (Loop *loop = deepest; loop != node->loop; loop = loop->parent)
        if (normalExits.lookup(loop).target == node)
          chosen = loop->parent;
      node->loop = chosen;
    }
    if (node->heads) {
      node->heads->parent = node->loop;
      node->heads->depth = node->loop->depth + 1;
    }
  }
}
