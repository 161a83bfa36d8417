//===- FlowGraph.cpp - Orders of a function's blocks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/FlowGraph.h"

#include "SpvDialect/Support/NearMap.h"
#include "SpvDialect/Support/Prefetch.h"
#include "llvm/Support/GenericDomTreeConstruction.h"

#include <deque>

using namespace mlir;

static MutableArrayRef<BlockOperand> getEdges(Block *block) {
  return block->back().getBlockOperands();
}

/// A search waits for each terminator before it knows the next block. But it
/// mostly goes on to the next blocks of the region, so now and then this
/// fetches their terminators together.
static void prefetchFollowers(Block *block, size_t visited) {
  constexpr size_t kPeriod = 32;
  if (visited % kPeriod != 0)
    return;
  for (size_t count = 0; block && count < 2 * kPeriod; ++count) {
    if (!block->empty())
      spv::detail::prefetchAround(&block->back());
    block = block->getNextNode();
  }
}

SmallVector<Block *> spv::getReversePostOrder(Region &body) {
  SmallVector<Block *> order;
  // Only a block with several edges into it can be reached twice.
  llvm::SmallDenseSet<Block *, 16, NearKeyInfo<Block *>> joins;
  SmallVector<std::pair<Block *, MutableArrayRef<BlockOperand>>, 16> stack = {
      {&body.front(), getEdges(&body.front())}};
  while (!stack.empty()) {
    auto &[block, edges] = stack.back();
    if (edges.empty()) {
      order.push_back(stack.pop_back_val().first);
      continue;
    }
    Block *next = edges.consume_front().get();
    if (next->hasOneUse() || joins.insert(next).second) {
      prefetchFollowers(next, order.size() + stack.size());
      stack.emplace_back(next, getEdges(next));
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

//===----------------------------------------------------------------------===//
// A numbered copy of the graph, for LLVM's dominator tree
//===----------------------------------------------------------------------===//

namespace {
struct Graph;

struct Node {
  Graph *getParent() const { return graph; }
  void printAsOperand(raw_ostream &stream, bool /*printType*/) const {
    stream << number;
  }

  Graph *graph;
  Block *block;
  unsigned number;
  SmallVector<Node *, 2> successors;
};

struct Graph {
  explicit Graph(Region &body);
  Node &front() { return nodes.front(); }

  std::deque<Node> nodes;
};
} // namespace

Graph::Graph(Region &body) {
  auto add = [&](Block *block) {
    prefetchFollowers(block, nodes.size() + 1);
    return &nodes.emplace_back(Node{this, block, unsigned(nodes.size()), {}});
  };
  llvm::SmallDenseMap<Block *, Node *, 16, spv::NearKeyInfo<Block *>> joins;
  add(&body.front());
  for (size_t next = 0; next < nodes.size(); ++next)
    for (BlockOperand &edge : getEdges(nodes[next].block)) {
      Node *only = nullptr;
      Node *&target = edge.get()->hasOneUse() ? only : joins[edge.get()];
      if (!target)
        target = add(edge.get());
      nodes[next].successors.push_back(target);
    }
}

// LLVM dictates these names.
// NOLINTBEGIN(readability-identifier-naming)
template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;

  static Node **child_begin(Node *node) { return node->successors.begin(); }
  static Node **child_end(Node *node) { return node->successors.end(); }
  static unsigned getNumber(const Node *node) { return node->number; }
};
template <>
struct llvm::GraphTraits<const Node *> : GraphTraits<Node *> {};
// Only a tree of post-dominators would use the inverse, or list the nodes.
template <>
struct llvm::GraphTraits<llvm::Inverse<Node *>> : GraphTraits<Node *> {};
template <>
struct llvm::GraphTraits<Graph *> : GraphTraits<Node *> {
  using nodes_iterator = pointer_iterator<std::deque<Node>::iterator>;

  static nodes_iterator nodes_begin(Graph *graph) {
    return nodes_iterator(graph->nodes.begin());
  }
  static nodes_iterator nodes_end(Graph *graph) {
    return nodes_iterator(graph->nodes.end());
  }
  static Node *getEntryNode(Graph *graph) { return &graph->front(); }
  static unsigned getMaxNumber(Graph *graph) { return graph->nodes.size(); }
  static unsigned getNumberEpoch(Graph *) { return 0; }
};
// NOLINTEND(readability-identifier-naming)

SmallVector<std::pair<Block *, unsigned>> spv::getDominatorOrder(Region &body) {
  Graph graph(body);
  llvm::DomTreeBase<Node> tree;
  tree.recalculate(graph);
  SmallVector<std::pair<Block *, unsigned>> order;
  SmallVector<llvm::DomTreeNodeBase<Node> *> stack = {tree.getRootNode()};
  while (!stack.empty()) {
    llvm::DomTreeNodeBase<Node> *node = stack.pop_back_val();
    order.emplace_back(node->getBlock()->block, node->getLevel());
    size_t first = stack.size();
    llvm::append_range(stack, node->children());
    std::reverse(stack.begin() + first, stack.end());
  }
  return order;
}

bool spv::definitionsDominateUses(Region &body) {
  // In pre-order, a block dominates the interval that its subtree fills.
  struct Interval {
    unsigned begin = 0, end = 0;
  };
  auto order = getDominatorOrder(body);
  NearMap<Block *, Interval> subtrees(order.size());
  SmallVector<unsigned> open;
  auto closeAt = [&](unsigned end, unsigned depth) {
    for (; open.size() > depth; open.pop_back())
      subtrees[order[open.back()].first] = {open.back(), end};
  };
  for (auto [index, entry] : llvm::enumerate(order)) {
    closeAt(index, entry.second);
    open.push_back(index);
  }
  closeAt(order.size(), 0);

  auto blocks = llvm::to_vector(llvm::make_first_range(order));
  auto dominates = [&](Value value, Operation &user, size_t index) {
    Block *home = value.getParentBlock();
    if (home == user.getBlock())
      return !value.getDefiningOp() ||
             value.getDefiningOp()->isBeforeInBlock(&user);
    Interval subtree = subtrees.lookup(home);
    return subtree.begin <= index && index < subtree.end;
  };
  return allRuns(blocks, [&](ArrayRef<Block *> run) {
    for (Block *const &block : run)
      for (Operation &op : *block)
        for (Value operand : op.getOperands())
          if (!dominates(operand, op, &block - blocks.data()))
            return false;
    return true;
  });
}
