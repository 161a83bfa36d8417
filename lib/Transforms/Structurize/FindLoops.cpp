//===- FindLoops.cpp - Finds loops, and gives each one entry --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop is a strongly connected component. Its inner loops are the components
// that are left without its head. One with several entries gets a new head,
// which switches on the entry that each edge meant:
//
//     |     |           |0   |1
//     v     v           v    v
//     A <-> B      .--> switch
//                  |0   |    |
//                  |    v    v
//                  |    A -> B
//                  `---------'
//
// The same device makes one loop of all that nest too deeply, provided that no
// op can tell which invocations are in the same iteration.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

/// Nodes in reverse post-order.
using Members = SmallVector<Node *>;

/// Moves into `loop` the component of `first`, which must be the earliest of
/// the nodes of its loop that are not yet in one.
static Members takeComponent(Node *first, Loop *loop) {
  Loop *outer = std::exchange(first->loop, loop);
  Members members = {first};
  for (size_t next = 0; next < members.size(); ++next) {
    for (Edge *edge : members[next]->in) {
      Node *from = edge->from;
      if (from->loop == outer && from->order > first->order) {
        from->loop = loop;
        members.push_back(from);
      }
    }
  }
  llvm::sort(members, [](Node *a, Node *b) { return a->order < b->order; });
  return members;
}

static Node *addDispatcher(Graph &graph, Loop *loop, ArrayRef<Node *> entries) {
  Location location = entries.front()->location;
  Node *head = graph.addNode(location, loop,
                             IntegerType::get(location.getContext(), 32));
  // Before all its members, so that its edges lead forward.
  head->order = 0;
  head->choice.selector = head->block->getArgument(0);
  for (auto [number, entry] : llvm::enumerate(entries)) {
    for (Edge *edge : std::exchange(entry->in, {})) {
      if (edge->from->loop == loop && isForward(edge)) {
        entry->in.push_back(edge);
        continue;
      }
      graph.spills.storeArguments(entry->block, edge->values,
                                  edge->from->block);
      edge->values = {graph.getNumber(number)};
      edge->to = head;
      head->in.push_back(edge);
    }
    graph.addEdge(head, entry,
                  graph.spills.loadArguments(entry->block, head->block));
    if (number)
      head->choice.cases.emplace_back(number, number);
  }
  graph.hasNewPaths = true;
  return head;
}

/// Leaves only the phis in `head`, and returns the node with the rest.
static Node *splitHead(Graph &graph, Node *head, Loop *loop) {
  Node *body = graph.addNode(head->location, loop);
  for (Operation &op : llvm::make_early_inc_range(*head->block))
    if (!isa<LabelOp, PhiOp>(op))
      op.moveBefore(body->block, body->block->end());
  graph.moveBranch(head, body);
  body->order = head->order;
  std::swap(body->convergence, head->convergence);
  head->loop = loop->parent;
  head->heads = loop;
  loop->head = head;
  return body;
}

/// Gives `loop` its head, and leaves the other nodes in `members`.
static void chooseHead(Graph &graph, Loop *loop, Members &members) {
  bool flattens =
      loop->depth >= kPreferredNesting && llvm::all_of(members, [](Node *node) {
        return node->convergence == Convergence::None;
      });
  Members entries = llvm::filter_to_vector(members, [&](Node *node) {
    return llvm::any_of(node->in, [&](Edge *edge) {
      return edge->from->loop != loop || (flattens && !isForward(edge));
    });
  });
  if (entries.size() == 1)
    members.front() = splitHead(graph, entries.front(), loop);
  else
    splitHead(graph, addDispatcher(graph, loop, entries), loop);
}

LogicalResult structurize::findLoops(Graph &graph) {
  graph.splitTwinEdges();
  graph.sort();
  SmallVector<std::pair<Loop *, Members>> pending;
  pending.emplace_back(&graph.loops.front(), graph.order);
  while (!pending.empty()) {
    auto [outer, candidates] = pending.pop_back_val();
    for (Node *node : candidates) {
      // A component's first node has an edge from a later one, or from itself.
      if (node->loop != outer || llvm::none_of(node->in, [&](Edge *edge) {
            return !isForward(edge) && edge->from->loop == node->loop;
          }))
        continue;
      if (outer->depth == kMaxNesting)
        return emitNestingError(node->location);
      Loop *loop = &graph.loops.emplace_back();
      loop->parent = outer;
      loop->depth = outer->depth + 1;
      Members members = takeComponent(node, loop);
      chooseHead(graph, loop, members);
      pending.emplace_back(loop, std::move(members));
    }
  }

  graph.splitTwinEdges();
  graph.sort();
  for (auto &[definition, use] : graph.tokenUses) {
    // A head's ops have moved on, but what it uses places the whole loop.
    if (definition->heads)
      definition = definition->out.front()->to;
  }
  return success();
}
