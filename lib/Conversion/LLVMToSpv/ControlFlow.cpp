//===- ControlFlow.cpp - Branches and loop hints --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

SmallVector<Value> FunctionTranslator::getBranchOperands(Block *target,
                                                         ValueRange operands) {
  SmallVector<Value> translated;
  for (auto [operand, type] : llvm::zip(operands, target->getArgumentTypes()))
    translated.push_back(get(operand, type));
  return translated;
}

void FunctionTranslator::translateBranch(LLVM::CondBrOp branch) {
  // SPIR-V needs weights whose sum is not zero and fits in a word.
  DenseI32ArrayAttr weights = branch.getBranchWeightsAttr();
  uint64_t sum = weights && weights.size() == 2
                     ? uint64_t(uint32_t(weights[0])) + uint32_t(weights[1])
                     : 0;
  if (sum == 0 || !llvm::isUInt<32>(sum))
    weights = nullptr;

  Block *ifTrue = firstBlocks[branch.getTrueDest()];
  Block *ifFalse = firstBlocks[branch.getFalseDest()];
  Value condition = get(branch.getCondition());
  SmallVector<Value> trueOperands =
      getBranchOperands(ifTrue, branch.getTrueDestOperands());
  SmallVector<Value> falseOperands =
      getBranchOperands(ifFalse, branch.getFalseDestOperands());
  BranchConditionalOp::create(builder, condition, trueOperands, falseOperands,
                              weights, ifTrue, ifFalse);
}

void FunctionTranslator::translateSwitch(LLVM::SwitchOp branch) {
  SmallVector<int64_t> literals;
  if (DenseIntElementsAttr cases = branch.getCaseValuesAttr())
    for (const APInt &value : cases)
      literals.push_back(value.getLimitedValue());

  SmallVector<Block *> targets;
  SmallVector<SmallVector<Value>> operands;
  for (auto [target, passed] :
       llvm::zip(branch.getCaseDestinations(), branch.getCaseOperands())) {
    targets.push_back(firstBlocks[target]);
    operands.push_back(getBranchOperands(targets.back(), passed));
  }
  Block *otherwise = firstBlocks[branch.getDefaultDestination()];
  Value selector = get(branch.getValue());
  SwitchOp::create(builder, selector,
                   getBranchOperands(otherwise, branch.getDefaultOperands()),
                   llvm::to_vector_of<ValueRange>(operands), literals,
                   otherwise, targets);
}

void FunctionTranslator::translateReturn(LLVM::ReturnOp exit) {
  if (Value value = exit.getArg())
    emit(Inst::ReturnValue, nullptr, {get(value, result.getResultTypes()[0])});
  else
    emit(Inst::Return, nullptr, {});
}

Value FunctionTranslator::selectByBranch(Value condition, Value ifTrue,
                                         Value ifFalse) {
  auto *join = new Block;
  join->insertAfter(builder.getInsertionBlock());
  BranchConditionalOp::create(builder, condition, ifTrue, ifFalse, nullptr,
                              join, join);
  builder.setInsertionPointToEnd(join);
  return join->addArgument(ifTrue.getType(), builder.getLoc());
}

Value FunctionTranslator::translateToken(Operation *op,
                                         ConvergenceMarker marker, Type type) {
  return ExtInstOp::create(
             builder, type, kConvergenceSet, static_cast<uint32_t>(marker),
             llvm::map_to_vector(op->getOperands(),
                                 [&](Value token) { return get(token); }))
      .getResult();
}

LLVM::LoopUnrollAttr FunctionTranslator::getUnrollHint(Operation *terminator) {
  LLVM::LoopAnnotationAttr loop;
  if (auto branch = dyn_cast<LLVM::BrOp>(terminator))
    loop = branch.getLoopAnnotationAttr();
  else if (auto conditional = dyn_cast<LLVM::CondBrOp>(terminator))
    loop = conditional.getLoopAnnotationAttr();
  return loop ? loop.getUnroll() : nullptr;
}

static void appendLoopControl(LLVM::LoopUnrollAttr hint, Version version,
                              SmallVectorImpl<Operand> &operands) {
  uint32_t count = hint.getCount() ? hint.getCount().getInt() : 0;
  if (count == 1 || (hint.getDisable() && hint.getDisable().getValue()))
    operands.emplace_back(LoopControl::DontUnroll);
  else if (count && version >= Version::V1_4)
    operands.append({LoopControl::PartialCount, count});
  else
    operands.emplace_back(LoopControl::Unroll);
}

/// Leaves a shader's loops, and their hints, to the structurizer.
void FunctionTranslator::markUnstructured(ArrayRef<Block *> order) {
  result->setDiscardableAttr(kUnstructuredAttrName, builder.getUnitAttr());
  for (Block *latch : order) {
    LLVM::LoopUnrollAttr hint = getUnrollHint(latch->getTerminator());
    if (!hint)
      continue;
    SmallVector<Operand> control;
    appendLoopControl(hint, module.options.version, control);
    latches.at(latch)->back().setDiscardableAttr(
        kLoopControlAttrName, builder.getDenseI32ArrayAttr(llvm::map_to_vector(
                                  control, [](const Operand &word) {
                                    return static_cast<int32_t>(word.literal);
                                  })));
  }
}

/// A hint needs OpLoopMerge, but in a kernel that asks for no structure.
void FunctionTranslator::addLoopHints(ArrayRef<Block *> order) {
  if (cast<spv::ModuleOp>(result->getParentOp()).getMemoryModel() !=
      MemoryModel::OpenCL)
    return markUnstructured(order);
  if (latches.empty())
    return;

  DenseMap<Block *, StringAttr> tags;
  unsigned tagCount = 0;
  // Without a block, the serializer makes an unreachable one.
  auto getTag = [&](Block *block) {
    StringAttr tag = block ? tags.lookup(block) : nullptr;
    if (tag)
      return tag;
    tag = builder.getStringAttr("loop" + Twine(tagCount++));
    if (block) {
      tags[block] = tag;
      builder.setInsertionPointToStart(block);
      LabelOp::create(builder, tag);
    }
    return tag;
  };

  DenseSet<Block *> visited, headers, merges;
  for (Block *latch : order) {
    visited.insert(latch);
    LLVM::LoopUnrollAttr hint = getUnrollHint(latch->getTerminator());
    if (!hint)
      continue;
    Block *header = nullptr, *merge = nullptr;
    for (Block *successor : latch->getSuccessors())
      (visited.contains(successor) ? header : merge) = firstBlocks[successor];
    if (!header || !isa<BranchOp, BranchConditionalOp>(header->back()) ||
        !headers.insert(header).second)
      continue;
    if (!merges.insert(merge).second)
      merge = nullptr;

    builder.setLoc(latch->getTerminator()->getLoc());
    SmallVector<Operand> operands = {getTag(merge), getTag(latches.at(latch))};
    appendLoopControl(hint, module.options.version, operands);
    builder.setInsertionPoint(&header->back());
    emit(Inst::LoopMerge, nullptr, operands);
  }
}
