//===- Flows.h - Branches whose targets are not yet known -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Structured code cannot jump to a block: it falls out of constructs until it
// gets there. A flow is an edge on its way. Where flows to different blocks
// meet, a phi called the selector keeps the number of each invocation's target,
// and the targets' arguments wait in variables.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_FLOWS_H
#define SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_FLOWS_H

#include "Graph.h"

#include <set>

namespace mlir::spv::structurize {

/// A terminator to be, with its merge op.
struct Branch {
  struct Target {
    Block *block = nullptr;
    SmallVector<Value, 2> values;
  };
  Block *block;
  Location location;
  Choice choice;
  SmallVector<Target, 2> targets;
  StringAttr mergeTag, continueTag;
  DenseI32ArrayAttr loopControl;
};

struct Flow {
  /// The edge. Null if the flow has already entered its one target.
  Branch *branch = nullptr;
  unsigned index = 0;
  /// A direct flow has a target, whose arguments are on the edge.
  Node *target = nullptr;
  /// Any other has a selector, and the numbers that it may hold.
  Value selector;
  std::set<uint32_t> numbers;

  Branch::Target &getEdge() const { return branch->targets[index]; }
};

using MaybeFlow = std::optional<Flow>;

class FlowBuilder {
public:
  explicit FlowBuilder(Graph &graph) : graph(graph) {}

  /// Nodes are numbered so that those outside a loop come before its start.
  uint32_t getNumber(Node *node) const;
  uint32_t getFirstNumber(Loop *loop) const;
  Node *getNode(uint32_t number) const;
  /// Null if the flow has several.
  Node *getOnlyTarget(const Flow &flow) const;
  bool leadsTo(const Flow &flow, Node *node) const;

  /// Writes the node's block next. Returns its branch, if it has one.
  Branch *place(Node *node);
  /// The flow along an edge of the node that `branch` ends.
  static Flow start(Branch *branch, Node *node, unsigned index);
  /// Ends a flow at its only target.
  void enter(Flow &flow);
  /// Ends a flow with a copy of its only target, which returns.
  void enterCopy(Flow flow);
  /// Leads a flow through a new block.
  Flow extend(Flow flow);
  /// Branches on `selector comparison bound`. Returns the flow for which that
  /// holds, with `numbers`, and leaves the rest in `flow`.
  Flow split(Flow &flow, Inst comparison, uint32_t bound,
             std::set<uint32_t> numbers);
  /// Leads flows into one block, which is the merge of `header` unless that is
  /// null. That block is `next` if they all lead there.
  MaybeFlow merge(Branch *header, MutableArrayRef<Flow> flows, Node *next);
  StringAttr getTag(Block *block);

  /// Creates the terminators, and erases the blocks that were not placed.
  void finish();

private:
  Branch *addBlock(Location location);
  void makeDirect(Flow &flow);
  void makeIndirect(Flow &flow);
  void demoteLargePhis();
  void createTerminator(Branch &branch);

  Graph &graph;
  std::deque<Branch> branches;
  SmallVector<Block *> placed;
  /// Blocks with too many edges for a phi, and the loads of their arguments.
  SmallVector<std::pair<Block *, SmallVector<Value>>, 0> demotedPhis;
  unsigned tagCount = 0;
};

} // namespace mlir::spv::structurize

#endif // SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_FLOWS_H
