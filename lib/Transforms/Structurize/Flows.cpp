//===- Flows.cpp - Branches whose targets are not yet known ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flows.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

/// The most edges that fit in an OpPhi.
constexpr unsigned kMaxPhiEdges = (65535 - 3) / 2;

uint32_t FlowBuilder::getFirstNumber(Loop *loop) const {
  return loop->depth * graph.nodes.size();
}

uint32_t FlowBuilder::getNumber(Node *node) const {
  return getFirstNumber(node->loop) + node->index;
}

Node *FlowBuilder::getNode(uint32_t number) const {
  return &graph.nodes[number % graph.nodes.size()];
}

Node *FlowBuilder::getOnlyTarget(const Flow &flow) const {
  return flow.numbers.size() == 1 ? getNode(*flow.numbers.begin())
                                  : flow.target;
}

bool FlowBuilder::leadsTo(const Flow &flow, Node *node) const {
  return flow.target == node || flow.numbers.count(getNumber(node));
}

Branch *FlowBuilder::place(Node *node) {
  placed.push_back(node->block);
  if (node->out.empty())
    return nullptr;
  Branch &branch = branches.emplace_back(
      Branch{node->block, node->location, node->choice, {}, {}, {}, {}});
  for (Edge *edge : node->out)
    branch.targets.push_back({nullptr, edge->values});
  return &branch;
}

Branch *FlowBuilder::addBlock(Location location) {
  placed.push_back(&graph.function.getBody().emplaceBlock());
  return &branches.emplace_back(
      Branch{placed.back(), location, {}, {Branch::Target()}, {}, {}, {}});
}

Flow FlowBuilder::start(Branch *branch, Node *node, unsigned index) {
  return {branch, index, node->out[index]->to, {}, {}};
}

void FlowBuilder::makeDirect(Flow &flow) {
  if (flow.target)
    return;
  flow.target = getOnlyTarget(flow);
  flow.numbers.clear();
  flow.getEdge().values =
      graph.spills.loadArguments(flow.target->block, flow.branch->block);
}

void FlowBuilder::makeIndirect(Flow &flow) {
  Node *target = std::exchange(flow.target, nullptr);
  if (!target)
    return;
  graph.spills.storeArguments(target->block, flow.getEdge().values,
                              flow.branch->block);
  flow.numbers = {getNumber(target)};
  flow.selector = graph.getNumber(getNumber(target));
}

void FlowBuilder::enter(Flow &flow) {
  if (!flow.branch)
    return;
  makeDirect(flow);
  flow.getEdge().block = flow.target->block;
}

void FlowBuilder::enterCopy(Flow flow) {
  makeDirect(flow);
  Block *original = flow.target->block;
  IRMapping mapping;
  mapping.map(original->getArguments(),
              std::exchange(flow.getEdge().values, {}));
  Block *copy = flow.branch->block;
  if (flow.branch->targets.size() == 1) {
    flow.branch->targets.clear();
  } else {
    copy = flow.getEdge().block = &graph.function.getBody().emplaceBlock();
    placed.push_back(copy);
  }
  OpBuilder builder = OpBuilder::atBlockEnd(copy);
  for (Operation &op : *original)
    builder.clone(op, mapping);
}

Flow FlowBuilder::extend(Flow flow) {
  Branch *added = addBlock(flow.branch->location);
  std::swap(added->targets.front().values, flow.getEdge().values);
  flow.getEdge().block = added->block;
  flow.branch = added;
  flow.index = 0;
  return flow;
}

Flow FlowBuilder::split(Flow &flow, Inst comparison, uint32_t bound,
                        std::set<uint32_t> numbers) {
  graph.hasNewPaths = true;
  if (flow.branch->targets.size() != 1)
    flow = extend(std::move(flow));
  Branch *branch = flow.branch;
  InstructionBuilder builder(branch->location,
                             OpBuilder::atBlockEnd(branch->block));
  branch->choice.selector = builder.createValue(
      comparison, builder.getI1Type(), {flow.selector, graph.getNumber(bound)});
  branch->targets.resize(2);
  flow.index = 1;
  for (uint32_t number : numbers)
    flow.numbers.erase(number);
  return {branch, 0, nullptr, flow.selector, std::move(numbers)};
}

StringAttr FlowBuilder::getTag(Block *block) {
  OpBuilder builder(graph.function.getContext());
  StringAttr tag = builder.getStringAttr("b" + Twine(tagCount++));
  if (!block)
    return tag;
  if (LabelOp label = findLabel(*block)) {
    label.setTagAttr(tag);
  } else {
    builder.setInsertionPointToStart(block);
    LabelOp::create(builder, graph.function.getLoc(), tag);
  }
  return tag;
}

MaybeFlow FlowBuilder::merge(Branch *header, MutableArrayRef<Flow> flows,
                             Node *next) {
  auto mergeAt = [&](Block *block) {
    if (header)
      header->mergeTag = getTag(block);
  };
  if (flows.empty()) {
    // The serializer makes an unreachable block for a tag that has none.
    mergeAt(nullptr);
    return std::nullopt;
  }

  Node *target = getOnlyTarget(flows.front());
  if (llvm::any_of(flows,
                   [&](Flow &flow) { return getOnlyTarget(flow) != target; }))
    target = nullptr;
  if (target && target == next && !next->heads) {
    for (Flow &flow : flows)
      enter(flow);
    mergeAt(next->block);
    return Flow{nullptr, 0, next, {}, {}};
  }
  if (flows.size() == 1) {
    Flow merged = extend(std::move(flows.front()));
    mergeAt(merged.branch->block);
    return merged;
  }

  Flow merged;
  merged.branch = addBlock(flows.front().branch->location);
  Block *block = merged.branch->block;
  mergeAt(block);
  if (target && llvm::any_of(flows, [](Flow &flow) { return flow.target; })) {
    merged.target = target;
    for (BlockArgument phi : target->block->getArguments())
      merged.getEdge().values.push_back(
          block->addArgument(phi.getType(), phi.getLoc()));
    for (Flow &flow : flows) {
      makeDirect(flow);
      flow.getEdge().block = block;
    }
    return merged;
  }

  merged.selector =
      block->addArgument(IntegerType::get(graph.function.getContext(), 32),
                         merged.branch->location);
  for (Flow &flow : flows) {
    makeIndirect(flow);
    flow.getEdge() = {block, {flow.selector}};
    if (flow.numbers.size() > merged.numbers.size())
      std::swap(flow.numbers, merged.numbers);
    merged.numbers.merge(flow.numbers);
  }
  return merged;
}

/// Replaces a conditional branch that leads to one block either way.
static void selectInsteadOfBranch(Branch &branch) {
  if (branch.targets.size() != 2 || !branch.choice.cases.empty() ||
      branch.targets[0].block != branch.targets[1].block)
    return;
  InstructionBuilder builder(branch.location,
                             OpBuilder::atBlockEnd(branch.block));
  Branch::Target ifFalse = branch.targets.pop_back_val();
  for (auto [value, other] :
       llvm::zip(branch.targets.front().values, ifFalse.values))
    if (value != other)
      value = builder.createValue(Inst::Select, value.getType(),
                                  {branch.choice.selector, value, other});
}

void FlowBuilder::demoteLargePhis() {
  if (branches.size() <= kMaxPhiEdges)
    return;
  DenseMap<Block *, unsigned> edgeCounts;
  for (Branch &branch : branches)
    for (Branch::Target &target : branch.targets)
      ++edgeCounts[target.block];
  for (Branch &branch : branches)
    for (Branch::Target &target : branch.targets)
      if (edgeCounts[target.block] > kMaxPhiEdges)
        graph.spills.storeArguments(
            target.block, std::exchange(target.values, {}), branch.block);
  for (Block *block : placed) {
    if (edgeCounts.lookup(block) <= kMaxPhiEdges)
      continue;
    // Only a merge block or a continue target has so many edges.
    Block loads;
    demotedPhis.emplace_back(block, graph.spills.loadArguments(block, &loads));
    block->getOperations().splice(std::next(findLabel(*block)->getIterator()),
                                  loads.getOperations());
  }
}

void FlowBuilder::createTerminator(Branch &branch) {
  InstructionBuilder builder(branch.location,
                             OpBuilder::atBlockEnd(branch.block));
  if (branch.continueTag) {
    SmallVector<Operand> operands = {branch.mergeTag, branch.continueTag};
    if (!branch.loopControl)
      operands.emplace_back(LoopControl::None);
    else
      for (int32_t word : branch.loopControl.asArrayRef())
        operands.emplace_back(static_cast<uint32_t>(word));
    graph.spills.hasFailed |=
        !builder.create(Inst::LoopMerge, nullptr, operands);
  } else if (branch.mergeTag) {
    builder.create(Inst::SelectionMerge, nullptr,
                   {branch.mergeTag, SelectionControl::None});
  }

  const Choice &choice = branch.choice;
  const Branch::Target &first = branch.targets.front();
  Operation *terminator = nullptr;
  if (branch.targets.size() == 1) {
    terminator = BranchOp::create(builder, first.values, first.block);
  } else if (choice.cases.empty()) {
    const Branch::Target &second = branch.targets.back();
    terminator = BranchConditionalOp::create(
        builder, choice.selector, first.values, second.values, choice.weights,
        first.block, second.block);
  } else {
    SmallVector<int64_t> literals;
    SmallVector<Block *> blocks;
    SmallVector<ValueRange> values;
    for (auto [literal, edge] : choice.cases) {
      literals.push_back(literal);
      blocks.push_back(branch.targets[edge].block);
      values.emplace_back(branch.targets[edge].values);
    }
    terminator = SwitchOp::create(builder, choice.selector, first.values,
                                  values, literals, first.block, blocks);
  }
  if (choice.line)
    setLine(terminator, choice.line);
}

void FlowBuilder::finish() {
  for (Branch &branch : branches)
    selectInsteadOfBranch(branch);
  demoteLargePhis();
  for (Branch &branch : branches)
    if (!branch.targets.empty())
      createTerminator(branch);
  for (auto &[block, values] : demotedPhis) {
    for (auto [phi, value] : llvm::zip(block->getArguments(), values))
      phi.replaceAllUsesWith(value);
    block->eraseArguments(0, values.size());
  }

  Region::BlockListType &blocks = graph.function.getBody().getBlocks();
  for (Block *block : placed)
    blocks.splice(blocks.end(), blocks, block);
  while (&blocks.front() != placed.front())
    blocks.front().erase();
}
