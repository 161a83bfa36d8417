//===- BuildConstructs.cpp - Writes the planned tree as constructs --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each construct holds a sequence of nodes, with one flow from each to the
// next. A break, a continue or a return leaves that flow at once. Any other
// edge stays in it, and where it passes a node, that node gets a guard:
//
//       A                 if (a) s = X;
//      / |                else { B; s = b ? X : Z; }
//     |  B                if (s == X) X;
//     | / |               Z;
//      X  |
//       \ |
//        Z
//
// Past the preferred depth, an arm that holds most of its parent's tree joins
// the parent's sequence instead. The depth then grows only with the logarithm
// of the size, and with loops.
//
//===----------------------------------------------------------------------===//

#include "Flows.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

namespace {
/// A loop or a switch, with the flows that leave it from within.
struct Breakable {
  /// The node that is written after it.
  Node *follower = nullptr;
  SmallVector<Flow, 2> breaks, continues;
};

struct Position {
  Loop *loop = nullptr;
  /// The innermost loop, and the innermost switch within that.
  Breakable *loopExits = nullptr, *switchExits = nullptr;
  /// The node that is written next, in this construct or after it.
  Node *follower = nullptr;
  unsigned depth = 0;

  Position deeper() const {
    Position inner = *this;
    ++inner.depth;
    return inner;
  }
};

struct Sequence {
  Position position;
  /// The nodes still to write, last first.
  SmallVector<Node *> pending;
  /// Whether the next of those is outside a guard that is still open.
  bool isInGuard = false;

  /// The node that may be the merge block of the construct that ends here.
  Node *getMergeCandidate() const {
    return isInGuard || pending.empty() ? nullptr : pending.back();
  }
  Position here() const {
    Position current = position;
    current.depth += isInGuard;
    if (!pending.empty())
      current.follower = pending.back();
    return current;
  }
};

/// How an edge gets to its target.
enum class Route : uint8_t { Onward, Return, Continue, Break, SwitchBreak };

/// Its recursion is as deep as the constructs nest.
class ConstructBuilder {
public:
  explicit ConstructBuilder(Graph &graph) : flows(graph) {}

  MaybeFlow writeSequence(Flow entry, const Position &position);

  FlowBuilder flows;
  bool hasFailed = false;

private:
  MaybeFlow writeGuarded(Node *node, Flow flow, Sequence &sequence);
  MaybeFlow writeNode(Node *node, Sequence &sequence);
  MaybeFlow writeSelection(Node *node, Branch *branch, Node *unnested,
                           Sequence &sequence);
  MaybeFlow writeLoop(Node *head, Branch *branch, Sequence &sequence);
  MaybeFlow dispatchExits(Flow flow, const Position &position);
  /// Takes a flow with one target, and returns it unless it has left.
  MaybeFlow follow(Flow flow, const Position &position);
};
} // namespace

static Route getRoute(Node *target, const Position &at) {
  if (target == at.follower)
    return Route::Onward;
  if (target->isReturn && !(at.loopExits && target == at.loopExits->follower))
    return Route::Return;
  if (target == at.loop->continueTarget)
    return Route::Continue;
  if (target->loop->depth < at.loop->depth)
    return Route::Break;
  if (at.switchExits && target == at.switchExits->follower)
    return Route::SwitchBreak;
  return Route::Onward;
}

/// Whether an edge to `target` never comes back to the sequence.
static bool leaves(Node *target, const Position &at) {
  if (!target->isArm)
    return getRoute(target, at) != Route::Onward;
  Node *follower = at.follower;
  return !target->reachesJoin &&
         !(follower && follower->isReturn && target->reachesReturn) &&
         !(follower == at.loop->continueTarget && target->reachesContinue);
}

/// The arm that is written after the node's construct and not in it, if any.
static Node *chooseUnnestedArm(Node *node, const Position &at) {
  Node *chosen = nullptr;
  for (auto [index, edge] : llvm::enumerate(node->out)) {
    Node *arm = edge->to;
    if (!arm->isArm || (chosen && chosen->treeSize > arm->treeSize))
      continue;
    if (node->out.size() == 1 ||
        (node->choice.cases.empty() && leaves(node->out[1 - index]->to, at)) ||
        (at.depth >= kPreferredNesting && 2 * arm->treeSize > node->treeSize))
      chosen = arm;
  }
  return chosen;
}

MaybeFlow ConstructBuilder::follow(Flow flow, const Position &position) {
  switch (getRoute(flows.getOnlyTarget(flow), position)) {
  case Route::Onward:
    return flow;
  case Route::Return:
    flows.enterCopy(std::move(flow));
    break;
  case Route::Continue:
    position.loopExits->continues.push_back(std::move(flow));
    break;
  case Route::Break:
    position.loopExits->breaks.push_back(std::move(flow));
    break;
  case Route::SwitchBreak:
    position.switchExits->breaks.push_back(std::move(flow));
    break;
  }
  return std::nullopt;
}

static void append(SmallVectorImpl<Flow> &list, MaybeFlow flow) {
  if (flow)
    list.push_back(std::move(*flow));
}

MaybeFlow ConstructBuilder::writeSequence(Flow entry,
                                          const Position &position) {
  Sequence sequence = {position, {flows.getOnlyTarget(entry)}};
  if (position.depth > kMaxNesting && !std::exchange(hasFailed, true))
    (void)emitNestingError(sequence.pending.front()->location);
  MaybeFlow flow = std::move(entry);
  while (flow && !sequence.pending.empty() && !hasFailed) {
    Node *node = sequence.pending.pop_back_val();
    if (flows.getOnlyTarget(*flow) == node) {
      flows.enter(*flow);
      flow = writeNode(node, sequence);
    } else if (flows.leadsTo(*flow, node)) {
      flow = writeGuarded(node, std::move(*flow), sequence);
    }
  }
  return hasFailed ? std::nullopt : std::move(flow);
}

MaybeFlow ConstructBuilder::writeGuarded(Node *node, Flow flow,
                                         Sequence &sequence) {
  uint32_t number = flows.getNumber(node);
  Flow taken = flows.split(flow, Inst::IEqual, number, {number});
  Branch *guard = taken.branch;
  SmallVector<Flow, 2> ends;
  if (sequence.position.depth < kPreferredNesting) {
    append(ends, writeSequence(std::move(taken), sequence.here().deeper()));
  } else {
    flows.enter(taken);
    sequence.isInGuard = true;
    append(ends, writeNode(node, sequence));
    sequence.isInGuard = false;
  }
  ends.push_back(std::move(flow));
  return flows.merge(guard, ends, sequence.getMergeCandidate());
}

MaybeFlow ConstructBuilder::writeNode(Node *node, Sequence &sequence) {
  Branch *branch = flows.place(node);
  if (!branch)
    return std::nullopt;
  // A return that other code would have to pass is copied to its edges.
  for (Node *join : llvm::reverse(node->joins))
    if (!join->isReturn || !sequence.here().follower)
      sequence.pending.push_back(join);
  if (node->heads)
    return writeLoop(node, branch, sequence);

  Node *unnested = chooseUnnestedArm(node, sequence.here());
  if (unnested)
    sequence.pending.push_back(unnested);
  Position position = sequence.here();
  if (node->out.size() == 1)
    return follow(FlowBuilder::start(branch, node, 0), position);
  if (!node->choice.cases.empty() || llvm::any_of(node->out, [&](Edge *edge) {
        return edge->to->isArm ? edge->to != unnested
                               : getRoute(edge->to, position) == Route::Return;
      }))
    return writeSelection(node, branch, unnested, sequence);

  // With nothing to hold, a conditional branch needs no construct.
  SmallVector<Flow, 2> ends;
  for (unsigned index : {0, 1})
    append(ends, follow(FlowBuilder::start(branch, node, index), position));
  if (ends.size() == 1)
    return std::move(ends.front());
  return flows.merge(nullptr, ends, nullptr);
}

MaybeFlow ConstructBuilder::writeSelection(Node *node, Branch *branch,
                                           Node *unnested, Sequence &sequence) {
  Position inner = sequence.here().deeper();
  Breakable exits;
  exits.follower = inner.follower;
  bool isSwitch = !node->choice.cases.empty();
  if (isSwitch)
    inner.switchExits = &exits;

  for (auto [index, edge] : llvm::enumerate(node->out)) {
    Flow flow = FlowBuilder::start(branch, node, index);
    if (edge->to->isArm && edge->to != unnested) {
      append(exits.breaks, writeSequence(std::move(flow), inner));
      continue;
    }
    // Only one edge may lead from the header straight to the merge block.
    if (edge->to != inner.follower)
      flow = flows.extend(std::move(flow));
    append(exits.breaks, follow(std::move(flow), inner));
  }
  return flows.merge(branch, exits.breaks, sequence.getMergeCandidate());
}

MaybeFlow ConstructBuilder::writeLoop(Node *head, Branch *branch,
                                      Sequence &sequence) {
  Loop *loop = head->heads;
  Node *latch = loop->continueTarget;
  Position outer = sequence.here();
  Breakable exits;
  exits.follower = outer.follower;
  append(exits.continues,
         writeSequence(FlowBuilder::start(branch, head, 0),
                       {loop, &exits, nullptr, latch, outer.depth + 1}));
  if (hasFailed)
    return std::nullopt;

  for (Flow &flow : exits.continues)
    flows.enter(flow);
  branch->continueTag = flows.getTag(latch->block);
  branch->loopControl = loop->control;
  Branch *back = flows.place(latch);
  for (auto [index, edge] : llvm::enumerate(latch->out)) {
    Flow flow = FlowBuilder::start(back, latch, index);
    if (edge->to == head)
      flows.enter(flow);
    else
      exits.breaks.push_back(std::move(flow));
  }
  MaybeFlow merged =
      flows.merge(branch, exits.breaks, sequence.getMergeCandidate());
  return merged ? dispatchExits(std::move(*merged), outer) : std::nullopt;
}

/// Sends on the invocations for which a loop was only the first to leave.
MaybeFlow ConstructBuilder::dispatchExits(Flow flow, const Position &position) {
  std::set<uint32_t> outside;
  for (uint32_t number : llvm::to_vector(flow.numbers)) {
    Route route = getRoute(flows.getNode(number), position);
    if (route == Route::Break)
      outside.insert(number);
    if ((route != Route::Return && route != Route::Continue) ||
        flow.numbers.size() == 1)
      continue;
    follow(flows.split(flow, Inst::IEqual, number, {number}), position);
    if (route == Route::Return)
      flow = *flows.merge(flow.branch, flow, nullptr);
  }

  if (!outside.empty()) {
    SmallVector<Flow, 2> &breaks = position.loopExits->breaks;
    if (outside.size() == flow.numbers.size()) {
      breaks.push_back(std::move(flow));
      return std::nullopt;
    }
    breaks.push_back(flows.split(flow, Inst::ULessThan,
                                 flows.getFirstNumber(position.loop),
                                 std::move(outside)));
  }
  if (flows.getOnlyTarget(flow))
    return follow(std::move(flow), position);
  return flow;
}

LogicalResult structurize::buildConstructs(Graph &graph) {
  ConstructBuilder builder(graph);
  Position top;
  top.loop = &graph.loops.front();
  builder.writeSequence({nullptr, 0, graph.order.front(), {}, {}}, top);
  if (builder.hasFailed)
    return failure();
  builder.flows.finish();
  return success();
}
