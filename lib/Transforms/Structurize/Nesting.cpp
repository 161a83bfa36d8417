//===- Nesting.cpp - Plans where each block is written --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The plan is the dominator tree, but for one change: a block outside the loop
// of its dominator hangs from that loop's head. A child that one edge leads to
// is an arm, and is written inside its parent's construct. The other children
// are joins, and follow the construct in topological order.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

static void chooseContinueTarget(Graph &graph, Loop &loop) {
  Node *head = loop.head;
  auto backEdges = llvm::filter_to_vector(
      head->in, [](Edge *edge) { return !isForward(edge); });
  for (Edge *edge : backEdges)
    if (edge->from->loop == &loop && edge->from->loopControl)
      loop.control = edge->from->loopControl;

  Node *latch = backEdges.front()->from;
  bool endsLoop = backEdges.size() == 1 && latch->loop == &loop &&
                  latch->choice.cases.empty() &&
                  llvm::all_of(latch->out, [&](Edge *edge) {
                    return edge->to->loop->depth < loop.depth;
                  });
  // A merge block is a surer place to reconverge than a continue target.
  if (endsLoop && latch->in.size() > 1 &&
      latch->convergence == Convergence::None) {
    loop.continueTarget = latch;
    return;
  }

  Node *added = graph.addNode(
      latch->location, &loop,
      endsLoop ? TypeRange() : TypeRange(head->block->getArguments()));
  added->order = backEdges.front()->from->order;
  loop.continueTarget = added;
  if (endsLoop)
    return graph.moveBranch(latch, added);
  llvm::erase_if(head->in, [](Edge *edge) { return !isForward(edge); });
  for (Edge *edge : backEdges)
    edge->to = added;
  graph.addEdge(added, head, added->block->getArguments());
}

/// `node`, or the head of the loop around it that lies directly in `loop`.
static Node *liftTo(Loop *loop, Node *node) {
  while (node->loop != loop)
    node = node->loop->head;
  return node;
}

static bool isContinueTarget(Node *node) {
  return node == node->loop->continueTarget;
}

/// A switch need not keep invocations together that have different selectors.
static void joinConvergentCases(Node *node) {
  SmallVector<unsigned> literalCounts(node->out.size());
  for (auto [literal, edge] : node->choice.cases)
    ++literalCounts[edge];
  for (auto [edge, count] : llvm::zip(node->out, literalCounts))
    if (count != 1 && edge->to->dominatedConvergence != Convergence::None)
      edge->to->isArm = false;
}

void structurize::planNesting(Graph &graph) {
  for (Loop &loop : llvm::drop_begin(graph.loops))
    chooseContinueTarget(graph, loop);

  SmallVector<Node *> parents(graph.nodes.size());
  SmallVector<unsigned> depths(graph.nodes.size());
  for (Node *node : llvm::drop_begin(graph.order)) {
    Node *dominator = node->dominator;
    bool isExit = dominator->getInnerLoop() != node->loop;
    Node *parent = isExit ? liftTo(node->loop, dominator) : dominator;
    parents[node->index] = parent;
    depths[node->index] = depths[parent->index] + 1;
    node->isArm = !isExit && !isContinueTarget(node) &&
                  llvm::count_if(node->in, isForward) == 1;
  }
  for (Node *node : graph.order)
    if (!node->choice.cases.empty())
      joinConvergentCases(node);
  // Nothing follows a return, so it can wait for the other joins.
  for (bool returns : {false, true})
    for (Node *node : llvm::drop_begin(graph.order))
      if (node->isReturn == returns && !node->isArm && !isContinueTarget(node))
        parents[node->index]->joins.push_back(node);

  // An edge leaves a tree if its target is no deeper than the root.
  SmallVector<unsigned> joinDepths(graph.nodes.size(), ~0U);
  SmallVector<unsigned> returnDepths(graph.nodes.size(), ~0U);
  for (Node &node : graph.nodes) {
    for (Edge *edge : node.out) {
      Node *target = edge->to;
      if (target->isArm || (target->heads && target->heads == node.loop))
        continue;
      Node *source = liftTo(target->loop, &node);
      if (isContinueTarget(target)) {
        source->reachesContinue = true;
        continue;
      }
      unsigned &least =
          (target->isReturn ? returnDepths : joinDepths)[source->index];
      least = std::min(least, depths[target->index]);
    }
  }
  for (Node *node : llvm::reverse(llvm::drop_begin(graph.order))) {
    Node *parent = parents[node->index];
    node->reachesJoin = joinDepths[node->index] <= depths[node->index];
    node->reachesReturn = returnDepths[node->index] <= depths[node->index];
    for (SmallVector<unsigned> *least : {&joinDepths, &returnDepths})
      (*least)[parent->index] =
          std::min((*least)[parent->index], (*least)[node->index]);
    parent->reachesContinue |=
        node->reachesContinue && parent->loop == node->loop;
    parent->treeSize += node->treeSize;
  }
}
