//===- ControlFlowVerifier.cpp - The rules of structured control flow -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The blocks are put in reverse post-order, with a header's merge block and
// continue target as its first successors. Each construct is then a range:
//
//   loop header | selection header ... | its merge ... | continue ... | merge
//   `- loop ----+----------------------+---------------+- continue ---'
//               `- selection ----------'
//
// and an edge is checked against the innermost construct at each of its ends.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "Verifiers.h"

#include <deque>

using namespace mlir;
using namespace mlir::spv;

namespace {
struct Construct;

/// A block, or the place of a tagged one that a pass has erased.
struct Node {
  Block *block = nullptr;
  Operation *mergeOp = nullptr;
  StringAttr mergeTag, continueTag;
  Node *merge = nullptr, *continueTarget = nullptr;
  SmallVector<Node *, 2> successors;

  Operation *mergeOf = nullptr;
  bool endsInSwitch = false, isVisited = false;
  unsigned position = 0, numBackEdges = 0;
  /// The innermost construct without, and with, one that this node heads.
  Construct *outer = nullptr, *inner = nullptr;
};

struct Construct {
  Node *header = nullptr, *end = nullptr;
  Construct *parent = nullptr;
  /// The innermost loop, and the innermost switch within that.
  Node *loop = nullptr, *switchHeader = nullptr;
  bool isInContinue = false;
};

class ControlFlowVerifier {
public:
  LogicalResult buildGraph(Region &body, bool needsEdges);
  LogicalResult verifyStructure();

private:
  Node *getTagged(StringAttr tag);
  LogicalResult addMerge(Node &header);
  void sort();
  LogicalResult assignConstructs();
  LogicalResult verifyBranches(Node &from);

  std::deque<Node> nodes;
  std::deque<Construct> constructs;
  DenseMap<StringAttr, Node *> tagged;
  DenseMap<Block *, Node *> nodeOf;
  SmallVector<std::pair<Node *, Block *>> edges;
  SmallVector<Node *> order;
};
} // namespace

Node *ControlFlowVerifier::getTagged(StringAttr tag) {
  Node *&node = tagged[tag];
  if (!node)
    node = &nodes.emplace_back();
  return node;
}

static LogicalResult readMerge(Node &header) {
  Operation *branch = header.block->getTerminator();
  header.mergeTag = getMergeTag(header.mergeOp);
  header.continueTag = getContinueTag(header.mergeOp);
  if (isa<BranchConditionalOp>(branch) ||
      (header.continueTag ? isa<BranchOp>(branch) : isa<SwitchOp>(branch)))
    return success();
  return header.mergeOp->emitOpError()
         << "must come before an spv.BranchConditional or an "
         << (header.continueTag ? "spv.Branch" : "spv.Switch");
}

LogicalResult ControlFlowVerifier::addMerge(Node &header) {
  Operation *merge = header.mergeOp;
  header.merge = getTagged(header.mergeTag);
  if (header.merge == &header || header.continueTag == header.mergeTag)
    return merge->emitOpError(
        "needs a merge block other than its header and continue target");
  if (Operation *other = std::exchange(header.merge->mergeOf, merge)) {
    InFlightDiagnostic error = merge->emitOpError("shares its merge block");
    error.attachNote(other->getLoc()) << "with this construct";
    return error;
  }
  if (header.continueTag) {
    header.continueTarget = getTagged(header.continueTag);
    if (!header.continueTarget->block)
      header.continueTarget->successors.push_back(&header);
  }
  return success();
}

/// The only walk over the IR, as a large function does not stay in the cache.
LogicalResult ControlFlowVerifier::buildGraph(Region &body, bool needsEdges) {
  for (Block &block : body) {
    Node &node = nodes.emplace_back();
    node.block = &block;
    node.endsInSwitch = isa<SwitchOp>(block.getTerminator());
    if (needsEdges) {
      nodeOf[&block] = &node;
      for (Block *successor : block.getSuccessors())
        edges.emplace_back(&node, successor);
    }
    LabelOp label = findLabel(block);
    Operation *merge = node.mergeOp = findMerge(block);
    for (Operation &op : block) {
      if (isa<LabelOp>(op) && &op != label)
        return op.emitOpError("must be the first op of its block");
      if (&op != merge && op.getPropertiesStorageSize() &&
          (isInst(&op, Inst::SelectionMerge) || isInst(&op, Inst::LoopMerge)))
        return op.emitOpError("must come right before its block's terminator");
    }
    if (label && label.getTagAttr() &&
        !tagged.try_emplace(label.getTagAttr(), &node).second)
      return label.emitOpError() << "repeats the tag " << label.getTagAttr();
    if (merge && failed(readMerge(node)))
      return failure();
  }
  // This adds a node for each tag that no block has.
  for (size_t index = 0, count = nodes.size(); index < count; ++index)
    if (nodes[index].mergeOp && failed(addMerge(nodes[index])))
      return failure();
  return success();
}

void ControlFlowVerifier::sort() {
  SmallVector<std::pair<Node *, unsigned>> stack;
  auto visit = [&](Node *node) {
    if (node && !std::exchange(node->isVisited, true))
      stack.emplace_back(node, 0);
  };
  visit(&nodes.front());
  while (!stack.empty()) {
    Node *node = stack.back().first;
    unsigned step = stack.back().second++;
    if (step < 2)
      visit(step == 0 ? node->merge : node->continueTarget);
    else if (step - 2 < node->successors.size())
      visit(node->successors[step - 2]);
    else
      order.push_back(stack.pop_back_val().first);
  }
  std::reverse(order.begin(), order.end());
  for (auto [position, node] : llvm::enumerate(order))
    node->position = position;
}

LogicalResult ControlFlowVerifier::assignConstructs() {
  Construct *current = &constructs.emplace_back();
  auto open = [&](Node *header, Node *end) -> Construct & {
    Construct &opened = constructs.emplace_back(*current);
    opened.header = header;
    opened.end = end;
    opened.parent = std::exchange(current, &opened);
    return opened;
  };
  for (Node *node : order) {
    while (current->end == node) {
      Node *header = current->header;
      current = current->parent;
      if (node == header->continueTarget) {
        Construct &opened = open(header, header->merge);
        opened.loop = header;
        opened.switchHeader = nullptr;
        opened.isInContinue = true;
      }
    }
    node->outer = node->inner = current;
    if (!node->merge)
      continue;

    bool hasBody = node->continueTarget && node->continueTarget != node;
    Node *end = hasBody ? node->continueTarget : node->merge;
    if (end->position <= node->position ||
        node->merge->position < end->position ||
        (current->end && node->merge->position > current->end->position))
      return node->mergeOp->emitOpError(
          "must dominate the blocks that it names, and they must lie in the "
          "construct that holds it");
    node->inner = &open(node, end);
    if (node->continueTarget) {
      current->loop = node;
      current->switchHeader = nullptr;
      current->isInContinue = !hasBody;
    } else if (node->endsInSwitch) {
      current->switchHeader = node;
    }
  }
  return success();
}

LogicalResult ControlFlowVerifier::verifyBranches(Node &from) {
  const Construct &around = *from.inner;
  auto emitError = [&](const char *message) {
    Operation *op = from.block ? from.block->getTerminator()
                               : from.successors.front()->mergeOp;
    InFlightDiagnostic error = op->emitOpError(message);
    if (around.header && around.header != &from)
      error.attachNote(around.header->mergeOp->getLoc()) << "in this construct";
    return error;
  };

  Node *onward = nullptr;
  bool splits = false;
  for (Node *to : from.successors) {
    Node *loop = around.loop;
    if (to->position <= from.position) {
      if (!to->continueTarget)
        return emitError("branches back to a block without an spv.LoopMerge");
      if (to != loop || !around.isInContinue)
        return emitError("branches back from outside the continue construct");
      if (to->numBackEdges++ && !llvm::all_equal(from.successors))
        return emitError("is a second back edge of its loop");
      continue;
    }
    if ((around.header && to == around.header->merge) ||
        (loop && (to == loop->merge || to == loop->continueTarget)) ||
        (around.switchHeader && to == around.switchHeader->merge))
      continue;
    if (to->outer != &around)
      return emitError("must stay in its construct, or leave it by a merge, a "
                       "break or a continue");
    splits |= onward && onward != to;
    onward = to;
  }
  bool isSelection = from.merge && !from.continueTarget;
  if (from.block && !isSelection && (splits || from.endsInSwitch))
    return emitError("needs an spv.SelectionMerge before it");
  return success();
}

LogicalResult ControlFlowVerifier::verifyStructure() {
  for (auto [from, to] : edges)
    from->successors.push_back(nodeOf.lookup(to));
  sort();
  if (failed(assignConstructs()))
    return failure();
  for (Node *node : order)
    if (failed(verifyBranches(*node)))
      return failure();
  for (Node *node : order)
    if (node->continueTarget && !node->numBackEdges)
      return node->mergeOp->emitOpError("heads a loop that has no back edge");
  return success();
}

LogicalResult spv::detail::verifyControlFlow(Region &body, bool isStructured) {
  if (body.empty())
    return success();
  ControlFlowVerifier verifier;
  bool isExempt = body.getParentOp()->hasAttr(kUnstructuredAttrName);
  if (failed(verifier.buildGraph(body, isStructured && !isExempt)))
    return failure();
  if (!isExempt)
    return isStructured ? verifier.verifyStructure() : success();
  for (Block &block : body)
    if (Operation *merge = findMerge(block))
      return merge->emitOpError("cannot be in a function with ")
             << kUnstructuredAttrName;
  return success();
}
