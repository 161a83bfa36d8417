//===- CopyBody.cpp - Builds a function's body from examples --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Examples.h"

#include "SpvDialect/Support/NearMap.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace mlir;
using namespace mlir::spv::detail;

namespace {
/// Lays a body out as upstream does: the blocks in their order, and the
/// constants at the start, in the order of their first use.
class BodyCopier {
public:
  BodyCopier(const Examples &examples, Location place)
      : examples(examples), place(place), builder(place.getContext()) {}

  LogicalResult run(llvm::Function &function, Region &body, FinishOp finish);

private:
  Operation *copy(Operation *example, ValueRange operands);
  Value copyConstant(Value example);
  Value get(llvm::Value *value);
  Block *get(llvm::BasicBlock *block) { return blocks[block->getNumber()]; }
  SmallVector<Value, 4> getPassed(llvm::Instruction &branch,
                                  llvm::BasicBlock *target);
  Operation *createBranch(llvm::BranchInst &branch);
  Operation *createSwitch(llvm::SwitchInst &branch);
  Operation *create(llvm::Instruction &instruction);

  const Examples &examples;
  Location place;
  OpBuilder builder;
  Block constants;
  SmallVector<Block *> blocks;
  spv::NearMap<llvm::Value *, Value> values;
  DenseMap<Value, Value> copiedConstants;
  bool hasFailed = false;
};
} // namespace

Operation *BodyCopier::copy(Operation *example, ValueRange operands) {
  return Operation::create(place, example->getName(), example->getResultTypes(),
                           operands, example->getRawDictionaryAttrs(),
                           example->getPropertiesStorage(), /*successors=*/{},
                           /*numRegions=*/0);
}

Value BodyCopier::copyConstant(Value example) {
  if (Value known = copiedConstants.lookup(example))
    return known;
  Operation *op = example.getDefiningOp();
  SmallVector<Value> parts(op->getOperands());
  for (Value &part : llvm::reverse(parts))
    part = copyConstant(part);
  constants.push_back(copy(op, parts));
  return copiedConstants[example] = constants.back().getResult(0);
}

Value BodyCopier::get(llvm::Value *value) {
  Value &known = values[value];
  if (known)
    return known;
  auto *constant = cast<llvm::Constant>(value);
  if (Value example = examples.get(constant))
    return known = copyConstant(example);
  auto *integer = dyn_cast<llvm::ConstantInt>(constant);
  OpBuilder atEnd(place.getContext());
  atEnd.setInsertionPointToEnd(&constants);
  if (integer && integer->getType()->isIntegerTy())
    return known = LLVM::ConstantOp::create(atEnd, place,
                                            examples.get(integer->getType()),
                                            integer->getValue());
  hasFailed = true;
  return known = LLVM::PoisonOp::create(atEnd, place, builder.getI1Type());
}

SmallVector<Value, 4> BodyCopier::getPassed(llvm::Instruction &branch,
                                            llvm::BasicBlock *target) {
  SmallVector<Value, 4> passed;
  for (llvm::PHINode &phi : target->phis())
    passed.push_back(get(phi.getIncomingValueForBlock(branch.getParent())));
  return passed;
}

Operation *BodyCopier::createBranch(llvm::BranchInst &branch) {
  llvm::BasicBlock *first = branch.getSuccessor(0);
  SmallVector<Value, 4> toFirst = getPassed(branch, first);
  if (branch.isUnconditional())
    return LLVM::BrOp::create(builder, place, toFirst, get(first));
  llvm::BasicBlock *second = branch.getSuccessor(1);
  SmallVector<Value, 4> toSecond = getPassed(branch, second);
  return LLVM::CondBrOp::create(builder, place, get(branch.getCondition()),
                                get(first), toFirst, get(second), toSecond);
}

Operation *BodyCopier::createSwitch(llvm::SwitchInst &branch) {
  Value selector = get(branch.getCondition());
  SmallVector<Value, 4> toDefault = getPassed(branch, branch.getDefaultDest());
  SmallVector<APInt> labels;
  SmallVector<Block *> targets;
  SmallVector<SmallVector<Value, 4>, 0> passed;
  for (const auto &each : branch.cases()) {
    labels.push_back(each.getCaseValue()->getValue());
    targets.push_back(get(each.getCaseSuccessor()));
    passed.push_back(getPassed(branch, each.getCaseSuccessor()));
  }
  return LLVM::SwitchOp::create(
      builder, place, selector, get(branch.getDefaultDest()), toDefault, labels,
      targets, llvm::to_vector_of<ValueRange>(passed));
}

Operation *BodyCopier::create(llvm::Instruction &instruction) {
  if (auto *branch = dyn_cast<llvm::BranchInst>(&instruction))
    return createBranch(*branch);
  if (auto *branch = dyn_cast<llvm::SwitchInst>(&instruction))
    return createSwitch(*branch);
  if (auto *exit = dyn_cast<llvm::ReturnInst>(&instruction))
    return LLVM::ReturnOp::create(
        builder, place,
        exit->getReturnValue() ? get(exit->getReturnValue()) : Value());
  if (isa<llvm::UnreachableInst>(instruction))
    return LLVM::UnreachableOp::create(builder, place);
  const Examples::Example &example = examples.get(instruction);
  if (!example.op)
    return nullptr;
  SmallVector<Value, 4> operands;
  for (unsigned position : example.positions)
    operands.push_back(get(instruction.getOperand(position)));
  return builder.insert(copy(example.op, operands));
}

/// LLVM's own traversal hashes the blocks, though they have numbers.
static SmallVector<llvm::BasicBlock *> getPostOrder(llvm::Function &function) {
  SmallVector<llvm::BasicBlock *> order;
  llvm::BitVector seen(function.getMaxBlockNumber());
  // Each entry is a terminator and the number of its edges that are done.
  SmallVector<std::pair<llvm::Instruction *, unsigned>, 16> stack = {
      {function.front().getTerminator(), 0}};
  while (!stack.empty()) {
    auto &[terminator, done] = stack.back();
    if (done == terminator->getNumSuccessors()) {
      order.push_back(stack.pop_back_val().first->getParent());
      continue;
    }
    llvm::BasicBlock *next = terminator->getSuccessor(done++);
    if (!seen[next->getNumber()]) {
      seen.set(next->getNumber());
      stack.emplace_back(next->getTerminator(), 0);
    }
  }
  return order;
}

LogicalResult BodyCopier::run(llvm::Function &function, Region &body,
                              FinishOp finish) {
  // Most blocks define a few values, and counting those would take a walk.
  values.reserve(2 * function.getMaxBlockNumber() + 32);
  blocks.resize(function.getMaxBlockNumber());
  for (llvm::BasicBlock &block : function)
    blocks[block.getNumber()] = &body.emplaceBlock();
  auto addArgument = [&](llvm::Value &value, Block *block) {
    values[&value] = block->addArgument(examples.get(value.getType()),
                                        builder.getUnknownLoc());
  };
  for (llvm::Argument &argument : function.args())
    addArgument(argument, &body.front());
  llvm::scope_exit placeConstants([&] {
    body.front().getOperations().splice(body.front().begin(),
                                        constants.getOperations());
  });

  SmallVector<llvm::BasicBlock *> order = getPostOrder(function);
  for (llvm::BasicBlock *block : llvm::reverse(order)) {
    builder.setInsertionPointToEnd(get(block));
    for (llvm::Instruction &instruction : *block) {
      if (isa<llvm::PHINode>(instruction)) {
        addArgument(instruction, get(block));
        continue;
      }
      Operation *op = create(instruction);
      if (!op || hasFailed)
        return failure();
      if (op->getNumResults())
        values[&instruction] = op->getResult(0);
      finish(instruction, op);
    }
  }
  return success();
}

std::unique_ptr<Region> spv::detail::copyBody(llvm::Function &function,
                                              const Examples &examples,
                                              Location place, FinishOp finish) {
  auto body = std::make_unique<Region>();
  if (failed(BodyCopier(examples, place).run(function, *body, finish)))
    return nullptr;
  return body;
}
