//===- Graph.cpp - The graph that the structurizer works on ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"

#include "SpvDialect/Analysis/Uniformity.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

Convergence structurize::getConvergence(Operation *op,
                                        const CalleeConvergence &callees) {
  if (auto call = dyn_cast<FunctionCallOp>(op))
    return callees.lookup(call.getCalleeAttr().getAttr());
  const InstInfo *info = getInfo(op);
  if (!info || !info->is(InstInfo::Convergent))
    return Convergence::None;
  return isWorkgroupBarrier(op) ? Convergence::Barrier : Convergence::Subgroup;
}

Loop *structurize::getCommonLoop(Loop *a, Loop *b) {
  while (a != b) {
    Loop *&deeper = a->depth > b->depth ? a : b;
    deeper = deeper->parent;
  }
  return a;
}

LogicalResult structurize::emitNestingError(Location location) {
  return emitError(location)
         << "control flow around a barrier or a subgroup operation nests "
            "deeper than the "
         << kMaxNesting << " levels that SPIR-V allows";
}

static void eraseUnreachableBlocks(Region &body) {
  llvm::df_iterator_default_set<Block *, 16> reached;
  for (Block *block : llvm::depth_first_ext(&body.front(), reached))
    (void)block;
  for (Block &block : body)
    if (!reached.contains(&block))
      block.dropAllReferences();
  for (Block &block : llvm::make_early_inc_range(body))
    if (!reached.contains(&block))
      block.erase();
}

static bool onlyReturns(Block &block) {
  constexpr unsigned kMostOps = 8;
  Operation *last = block.getTerminator();
  return (isInst(last, Inst::Return) || isInst(last, Inst::ReturnValue) ||
          isInst(last, Inst::Unreachable)) &&
         llvm::hasNItemsOrLess(block, kMostOps) &&
         llvm::all_of(block.without_terminator(), [](Operation &op) {
           const InstInfo *info = getInfo(&op);
           return info ? isDebugInfoSet(info->set) : isa<ConstantOp, RefOp>(op);
         });
}

Graph::Graph(FunctionOp function, const CalleeConvergence &callees)
    : function(function), spills(function) {
  eraseUnreachableBlocks(function.getBody());
  Loop *root = &loops.emplace_back();
  DenseMap<Block *, Node *> nodeOf;
  SmallVector<Operation *> markers;
  for (Block &block : function.getBody()) {
    Node &node =
        nodes.emplace_back(&block, block.back().getLoc(), nodes.size());
    node.loop = root;
    nodeOf[&block] = &node;
    if (LabelOp label = findLabel(block))
      label.removeTagAttr();
    for (Operation &op : block) {
      node.convergence =
          std::max(node.convergence, getConvergence(&op, callees));
      if (auto marker = dyn_cast<ExtInstOp>(op);
          marker && marker.getSet() == kConvergenceSet)
        markers.push_back(marker);
    }
  }

  for (Operation *marker : markers) {
    for (Value token : marker->getOperands())
      tokenUses.emplace_back(nodeOf[token.getParentBlock()],
                             nodeOf[marker->getBlock()]);
    marker->dropAllReferences();
  }
  for (Operation *marker : markers) {
    for (Value token : marker->getResults())
      if (!token.use_empty())
        token.replaceAllUsesWith(getNumber(0));
    marker->erase();
  }

  for (Node &node : nodes) {
    node.isReturn = onlyReturns(*node.block);
    if (node.block->getNumSuccessors())
      takeBranch(node, nodeOf);
  }
}

/// Equal edges become one.
void Graph::takeBranch(Node &node, const DenseMap<Block *, Node *> &nodeOf) {
  Operation *branch = node.block->getTerminator();
  ValueRange rest = branch->getOperands();
  Value selector = isa<BranchOp>(branch) ? Value() : rest.front();
  rest = rest.drop_front(selector ? 1 : 0);

  auto selection = dyn_cast<SwitchOp>(branch);
  llvm::SmallDenseMap<std::pair<Block *, ArrayRef<Value>>, unsigned> known;
  for (auto [index, target] : llvm::enumerate(branch->getSuccessors())) {
    SmallVector<Value> values(rest.take_front(target->getNumArguments()));
    rest = rest.drop_front(values.size());
    unsigned edge = node.out.size();
    if (auto twin = known.find({target, values}); twin != known.end())
      edge = twin->second;
    else
      known[{target, addEdge(&node, nodeOf.lookup(target), values)->values}] =
          edge;
    if (selection && edge != 0)
      node.choice.cases.emplace_back(selection.getLiterals()[index - 1], edge);
  }

  if (node.out.size() > 1)
    node.choice.selector = selector;
  if (auto conditional = dyn_cast<BranchConditionalOp>(branch))
    node.choice.weights = conditional.getWeightsAttr();
  node.choice.line = getLine(branch);
  node.loopControl = dyn_cast_or_null<DenseI32ArrayAttr>(
      branch->getDiscardableAttr(kLoopControlAttrName));
  branch->erase();
}

Node *Graph::addNode(Location location, Loop *loop, TypeRange arguments) {
  Block &block = function.getBody().emplaceBlock();
  for (Type type : arguments)
    block.addArgument(type, location);
  Node &node = nodes.emplace_back(&block, location, nodes.size());
  node.loop = loop;
  return &node;
}

Edge *Graph::addEdge(Node *from, Node *to, ValueRange values) {
  Edge *edge = &edges.emplace_back(Edge{from, to, values});
  from->out.push_back(edge);
  to->in.push_back(edge);
  return edge;
}

void Graph::moveBranch(Node *from, Node *to) {
  std::swap(from->out, to->out);
  std::swap(from->choice, to->choice);
  std::swap(from->loopControl, to->loopControl);
  for (Edge *edge : to->out)
    edge->from = to;
  addEdge(from, to);
}

void Graph::splitTwinEdges() {
  SmallVector<Node *> lastSource(nodes.size());
  for (size_t index : llvm::seq(nodes.size())) {
    Node *from = &nodes[index];
    for (Edge *&edge : from->out) {
      if (std::exchange(lastSource[edge->to->index], from) != from)
        continue;
      Node *middle = addNode(
          from->location, getCommonLoop(from->loop, edge->to->getInnerLoop()));
      edge->from = middle;
      middle->out.push_back(edge);
      edge = &edges.emplace_back(Edge{from, middle, {}});
      middle->in.push_back(edge);
    }
  }
}

void Graph::sort() {
  order.clear();
  SmallVector<bool> isVisited(nodes.size());
  SmallVector<std::pair<Node *, size_t>> stack;
  auto visit = [&](Node *node) {
    if (!std::exchange(isVisited[node->index], true))
      stack.emplace_back(node, node->out.size());
  };
  visit(&nodes.front());
  while (!stack.empty()) {
    auto &[node, left] = stack.back();
    if (left)
      visit(node->out[--left]->to);
    else
      order.push_back(stack.pop_back_val().first);
  }
  std::reverse(order.begin(), order.end());
  for (auto [position, node] : llvm::enumerate(order))
    node->order = position;
}

/// The graph is reducible, so one pass over its forward edges is enough. Skew-
/// binary jumps make each common ancestor cost logarithmic time.
void Graph::findDominators() {
  SmallVector<unsigned> depth(order.size());
  SmallVector<Node *> jump(order.size(), order.front());
  auto depthOf = [&](Node *node) { return depth[node->order]; };
  auto intersect = [&](Node *a, Node *b) {
    if (depthOf(a) < depthOf(b))
      std::swap(a, b);
    while (depthOf(a) > depthOf(b))
      a = depthOf(jump[a->order]) < depthOf(b) ? a->dominator : jump[a->order];
    while (a != b) {
      bool overshoots = jump[a->order] == jump[b->order];
      a = overshoots ? a->dominator : jump[a->order];
      b = overshoots ? b->dominator : jump[b->order];
    }
    return a;
  };

  for (Node *node : llvm::drop_begin(order)) {
    Node *parent = nullptr;
    for (Edge *edge : llvm::make_filter_range(node->in, isForward))
      parent = parent ? intersect(parent, edge->from) : edge->from;
    node->dominator = parent;
    depth[node->order] = depthOf(parent) + 1;
    Node *far = jump[parent->order], *farther = jump[far->order];
    jump[node->order] =
        depthOf(parent) - depthOf(far) == depthOf(far) - depthOf(farther)
            ? farther
            : parent;
  }
  for (Node *node : llvm::reverse(order)) {
    node->dominatedConvergence =
        std::max(node->dominatedConvergence, node->convergence);
    if (Node *parent = node->dominator) {
      parent->dominatedCount += node->dominatedCount;
      parent->dominatedConvergence =
          std::max(parent->dominatedConvergence, node->dominatedConvergence);
    }
  }
}

Value Graph::getNumber(uint32_t number) {
  Value &value = numbers[number];
  if (!value) {
    OpBuilder builder = OpBuilder::atBlockBegin(&function.front());
    value = ConstantOp::create(
        builder, function.getLoc(),
        builder.getI32IntegerAttr(static_cast<int32_t>(number)));
  }
  return value;
}
