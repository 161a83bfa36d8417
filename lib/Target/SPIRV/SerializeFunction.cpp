//===- SerializeFunction.cpp - From an spv.Function to words --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR allows graphs that SPIR-V does not. Without changing the IR, this
//   - writes each block after its dominators,
//   - moves variables to the start of the function,
//   - gives an edge its own block where a twin edge carries other values,
//     or where SPIR-V 1.6 forbids a branch to name one label twice, and
//   - makes the merge and continue blocks that a pass erased as unreachable.
//
//===----------------------------------------------------------------------===//

#include "Serializer.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "SpvDialect/Support/Prefetch.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

namespace {
struct Incoming {
  uint32_t label;
  /// Empty for an edge that is never taken.
  ValueRange values;
};

struct BlockState {
  uint32_t label = 0;
  SmallVector<Incoming, 2> incoming;
  /// Where each of the terminator's edges leads.
  SmallVector<uint32_t, 2> targets;
  /// Blocks that exist only in the binary, as a label and its one successor.
  SmallVector<std::pair<uint32_t, uint32_t>, 0> extraBlocks;
};

class FunctionSerializer {
public:
  FunctionSerializer(Serializer &serializer, Stream &stream,
                     FunctionOp function)
      : serializer(serializer), stream(stream), function(function),
        allowsTwinLabels(function->getParentOfType<spv::ModuleOp>()
                             .getRequirementsAttr()
                             .getVersion() < Version::V1_6) {}

  void run();

private:
  void orderBlocks();
  void planEdges(Block &block);
  void planMerge(Block &block, Operation *merge);
  BlockState &stateOf(Block *block) { return states[indices.lookup(block)]; }

  void emit(Inst inst, ArrayRef<uint32_t> operands) {
    serializer.emit(stream, inst, operands);
  }
  void emitLabel(uint32_t label);
  void emitBlock(Block &block);
  void emitPhi(BlockArgument argument, PhiOp marker);
  void hoistVariables();
  void emitOp(Operation *op);
  void emitMerge(Operation *merge);
  void emitTerminator(Operation *op);

  Serializer &serializer;
  Stream &stream;
  FunctionOp function;
  /// Whether both labels of a conditional branch may be the same.
  bool allowsTwinLabels;
  SmallVector<Block *> order;
  NearMap<Block *, unsigned> indices;
  std::vector<BlockState> states;
  DenseMap<StringAttr, uint32_t> tagged;
  /// As `BlockState::extraBlocks`, where 0 stands for no successor.
  SmallVector<std::pair<uint32_t, uint32_t>> unreachableBlocks;
  DenseSet<Operation *> hoisted;
};
} // namespace

static bool isVariable(Operation *op) {
  const InstInfo *info = op->getNumResults() ? getInfo(op) : nullptr;
  return info && (info->inst == Inst::Variable ||
                  info->inst == Inst::UntypedVariableKHR);
}

/// Whether phis and variables may still follow `op`.
static bool mayPrecedeDeclarations(Operation *op) {
  const InstInfo *info = getInfo(op);
  return info ? isDebugInfoSet(info->set) &&
                    info->set != InstructionSet::ShaderDebugInfo
              : isa<LabelOp, PhiOp, ConstantOp, RefOp>(op);
}

//===----------------------------------------------------------------------===//
// Planning
//===----------------------------------------------------------------------===//

void FunctionSerializer::orderBlocks() {
  // A block that an earlier one reaches comes after all its dominators.
  Region &body = function.getBody();
  order = getBlocks(body);
  indices.reserve(order.size());
  if (llvm::all_of(prefetchedBlocks(order), [&](Block *block) {
        bool wasReached =
            block->isEntryBlock() ||
            llvm::any_of(block->getPredecessors(), [&](Block *predecessor) {
              return indices.contains(predecessor);
            });
        indices.try_emplace(block, indices.size());
        return wasReached;
      }))
    return;
  order.clear();

  DominanceInfo dominance;
  DenseSet<Block *> placed;
  DenseMap<Block *, SmallVector<Block *, 1>> waiting;
  for (Block &block : body) {
    DominanceInfoNode *node = dominance.getNode(&block);
    if (node && node->getIDom() &&
        !placed.contains(node->getIDom()->getBlock())) {
      waiting[node->getIDom()->getBlock()].push_back(&block);
      continue;
    }
    order.push_back(&block);
    for (size_t next = order.size() - 1; next < order.size(); ++next) {
      placed.insert(order[next]);
      llvm::append_range(order, waiting.lookup(order[next]));
    }
  }
  for (auto [index, block] : llvm::enumerate(order))
    indices[block] = index;
}

/// The values on each of a terminator's edges, in linear time.
static SmallVector<ValueRange, 2> getEdgeValues(Operation *terminator) {
  SmallVector<ValueRange, 2> edges;
  ValueRange rest = terminator->getOperands();
  rest = isa<BranchOp>(terminator) || rest.empty() ? rest : rest.drop_front();
  for (Block *successor : terminator->getSuccessors()) {
    edges.push_back(rest.take_front(successor->getNumArguments()));
    rest = rest.drop_front(edges.back().size());
  }
  return edges;
}

void FunctionSerializer::planEdges(Block &block) {
  BlockState &from = stateOf(&block);
  Operation *terminator = block.getTerminator();
  // Any other terminator has no edges, or is refused when its turn comes.
  if (!isa<BranchOp, BranchConditionalOp, SwitchOp>(terminator))
    return;
  // Without a merge, a plain branch takes its place; see emitTerminator.
  bool needsTwoLabels = !allowsTwinLabels &&
                        isa<BranchConditionalOp>(terminator) &&
                        isInst(terminator->getPrevNode(), Inst::SelectionMerge);
  llvm::SmallDenseMap<Block *, ValueRange, 2> firstEdges;
  for (auto [successor, values] :
       llvm::zip(terminator->getSuccessors(), getEdgeValues(terminator))) {
    BlockState &to = stateOf(successor);
    auto [first, isFirst] = firstEdges.try_emplace(successor, values);
    if (isFirst)
      to.incoming.push_back({from.label, values});
    if (isFirst || (llvm::equal(first->second, values) && !needsTwoLabels)) {
      from.targets.push_back(to.label);
      continue;
    }
    from.targets.push_back(serializer.newId());
    from.extraBlocks.emplace_back(from.targets.back(), to.label);
    to.incoming.push_back({from.targets.back(), values});
  }
}

void FunctionSerializer::planMerge(Block &block, Operation *merge) {
  BlockState &header = stateOf(&block);
  if (uint32_t &label = tagged[getMergeTag(merge)]; !label)
    unreachableBlocks.emplace_back(label = serializer.newId(), 0);
  if (StringAttr tag = getContinueTag(merge)) {
    if (uint32_t &label = tagged[tag]; !label) {
      unreachableBlocks.emplace_back(label = serializer.newId(), header.label);
      header.incoming.push_back({label, {}});
    }
  }
}

//===----------------------------------------------------------------------===//
// Emission
//===----------------------------------------------------------------------===//

void FunctionSerializer::emitLabel(uint32_t label) {
  emit(Inst::Label, label);
  stream.line = {};
}

void FunctionSerializer::emitPhi(BlockArgument argument, PhiOp marker) {
  Type type = argument.getType();
  const BlockState &state = stateOf(argument.getOwner());
  Words words = {serializer.getId(type), serializer.getId(Value(argument))};
  for (const Incoming &edge : state.incoming)
    words.append({edge.values.empty()
                      ? serializer.getId(UndefAttr::get(type))
                      : serializer.getId(edge.values[argument.getArgNumber()]),
                  edge.label});
  if (marker)
    serializer.annotate(words[1], getAnnotations(marker));
  serializer.setLine(stream, marker ? getLine(marker) : LineAttr());
  emit(Inst::Phi, words);
}

void FunctionSerializer::hoistVariables() {
  bool isAtStart = true;
  size_t numValues = 0;
  for (Block *block : order) {
    numValues += block->getNumArguments();
    for (Operation &op : *block) {
      numValues += op.getNumResults();
      if (!isVariable(&op)) {
        isAtStart = isAtStart && mayPrecedeDeclarations(&op);
      } else if (!isAtStart) {
        // Its initializer applies each time that control reaches it.
        SmallVector<Operand, 4> operands;
        (void)getOperands(&op, *getInfo(&op), operands);
        operands.pop_back_n(op.getNumOperands());
        serializer.emitOp(stream, serializer.current = &op, *getInfo(&op),
                          operands);
        hoisted.insert(&op);
      }
    }
  }
  serializer.reserveValues(numValues);
}

void FunctionSerializer::emitOp(Operation *op) {
  if (auto call = dyn_cast<FunctionCallOp>(op)) {
    SmallVector<Operand, 8> operands = {call.getCalleeAttr()};
    llvm::append_range(operands, call.getArguments());
    serializer.emitOp(stream, op, getInfo(Inst::FunctionCall), operands);
  } else if (!hoisted.contains(op)) {
    serializer.emitOp(stream, op);
  } else if (op->getNumOperands()) {
    serializer.setLine(stream, getLine(op));
    emit(Inst::Store, {serializer.getId(Value(op->getResult(0))),
                       serializer.getId(op->getOperand(0))});
  }
}

void FunctionSerializer::emitMerge(Operation *merge) {
  SmallVector<Operand, 8> operands;
  (void)getOperands(merge, *getInfo(merge), operands);
  Words words;
  for (const Operand &operand : operands)
    words.push_back(operand.isLiteral()
                        ? operand.literal
                        : tagged.lookup(cast<StringAttr>(operand.attribute)));
  emit(getInfo(merge)->inst, words);
}

void FunctionSerializer::emitTerminator(Operation *op) {
  ArrayRef<uint32_t> targets = stateOf(op->getBlock()).targets;
  if (getAnnotations(op) && op->getNumSuccessors())
    serializer.fail("has no id that a name or a decoration could refer to");
  if (isa<BranchOp>(op) || (isa<BranchConditionalOp>(op) && !allowsTwinLabels &&
                            targets[0] == targets[1]))
    return emit(Inst::Branch, targets.front());

  if (auto branch = dyn_cast<BranchConditionalOp>(op)) {
    Words words = {serializer.getId(op->getOperand(0)), targets[0], targets[1]};
    llvm::append_range(words, branch.getWeights().value_or(ArrayRef<int>()));
    return emit(Inst::BranchConditional, words);
  }
  auto selection = dyn_cast<SwitchOp>(op);
  if (!selection)
    return serializer.emitOp(stream, op);
  Words words = {serializer.getId(op->getOperand(0)), targets.consume_front()};
  Type type = selection.getSelector().getType();
  for (auto [value, target] : llvm::zip(selection.getLiterals(), targets)) {
    appendNumber(words, APInt(64, value).trunc(type.getIntOrFloatBitWidth()),
                 type.isSignedInteger());
    words.push_back(target);
  }
  emit(Inst::Switch, words);
}

void FunctionSerializer::emitBlock(Block &block) {
  const BlockState &state = stateOf(&block);
  emitLabel(state.label);
  if (LabelOp label = findLabel(block))
    serializer.annotate(state.label, getAnnotations(label));

  ArrayRef<BlockArgument> phis = block.getArguments();
  if (block.isEntryBlock()) {
    phis = {};
    hoistVariables();
  }
  // Debug instructions may stand among the phis, up to the last marker.
  SmallVector<PhiOp, 4> markers(phis.size());
  Operation *lastMarker = nullptr;
  bool isAtStart = true;
  for (Operation &op : phis.empty() ? llvm::make_range(block.end(), block.end())
                                    : block.without_terminator()) {
    isAtStart = isAtStart && mayPrecedeDeclarations(&op);
    auto marker = dyn_cast<PhiOp>(op);
    auto argument =
        marker ? dyn_cast<BlockArgument>(marker.getArgument()) : nullptr;
    if (argument && argument.getOwner() == &block) {
      markers[argument.getArgNumber()] = marker;
      lastMarker = isAtStart ? &op : lastMarker;
    }
  }
  auto emitNextPhi = [&] {
    BlockArgument argument = phis.consume_front();
    emitPhi(argument, markers[argument.getArgNumber()]);
  };

  Operation *merge = findMerge(block);
  for (Operation &op : block) {
    serializer.current = &op;
    while (!phis.empty() && (!lastMarker || &op == lastMarker ||
                             markers[phis.front().getArgNumber()] == &op))
      emitNextPhi();
    if (&op == &block.back()) {
      // Not even a line may part a merge from its branch.
      serializer.setLine(stream, getLine(&op));
      if (merge)
        emitMerge(merge);
      emitTerminator(&op);
    } else if (&op != merge && !isa<ConstantOp, RefOp, LabelOp, PhiOp>(op)) {
      emitOp(&op);
    }
  }
  for (auto [label, target] : state.extraBlocks) {
    emitLabel(label);
    emit(Inst::Branch, target);
  }
}

void FunctionSerializer::run() {
  serializer.current = function;
  if (function->hasAttr(kUnstructuredAttrName))
    return serializer.fail("is unstructured; run --spv-structurize first");
  FunctionType type = function.getFunctionType();
  Type result = type.getNumResults() ? type.getResult(0)
                                     : NoneType::get(type.getContext());
  Words words = {
      serializer.getId(result), serializer.getId(SymbolRefAttr::get(function)),
      static_cast<uint32_t>(function.getControl()), serializer.getId(type)};
  serializer.annotate(words[1], getAnnotations(function));
  serializer.setLine(stream, getLine(function));
  emit(Inst::Function, words);
  for (auto [index, parameter] : llvm::enumerate(type.getInputs())) {
    uint32_t id = function.isExternal()
                      ? serializer.newId()
                      : serializer.getId(Value(function.getArgument(index)));
    serializer.annotate(id, function.getParameterAnnotations(index));
    emit(Inst::FunctionParameter, {serializer.getId(parameter), id});
  }

  if (!function.isExternal())
    orderBlocks();
  states.resize(order.size());
  for (auto [index, block] : llvm::enumerate(prefetchedBlocks(order))) {
    states[index].label = serializer.newId();
    if (LabelOp label = findLabel(*block); label && label.getTagAttr())
      tagged[label.getTagAttr()] = states[index].label;
  }
  for (Block *block : prefetchedBlocks(order)) {
    planEdges(*block);
    if (Operation *merge = findMerge(*block))
      planMerge(*block, merge);
  }
  for (Block *block : prefetchedBlocks(order))
    emitBlock(*block);
  for (auto [label, target] : unreachableBlocks) {
    emitLabel(label);
    if (target)
      emit(Inst::Branch, target);
    else
      emit(Inst::Unreachable, {});
  }
  emit(Inst::FunctionEnd, {});
  stream.line = {};
}

void spv::detail::serializeFunction(Serializer &serializer, Stream &stream,
                                    FunctionOp function) {
  FunctionSerializer(serializer, stream, function).run();
}
