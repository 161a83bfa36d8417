//===- Choices.cpp - Choices between values that a shader cannot hold -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Choices.h"

#include "llvm/ADT/SetVector.h"

namespace mlir::spv::shader {

static BlockArgument getPhi(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && !argument.getOwner()->isEntryBlock() ? argument : nullptr;
}

static SuccessorOperands getOperands(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber());
}

static bool isUndefined(Value value) {
  return isa_and_present<LLVM::UndefOp, LLVM::PoisonOp>(value.getDefiningOp());
}

SmallVector<Value> Choices::getAlternatives(Value value) {
  auto [entry, isNew] = alternatives.try_emplace(value);
  llvm::SetVector<Value> seen;
  seen.insert(value);
  for (size_t next = 0; isNew && next < seen.size(); ++next) {
    Value current = seen[next];
    if (auto select = current.getDefiningOp<LLVM::SelectOp>())
      seen.insert_range(select.getOperands().drop_front());
    else if (BlockArgument phi = getPhi(current))
      for (BlockOperand &edge : phi.getOwner()->getUses())
        seen.insert(getOperands(edge)[phi.getArgNumber()]);
    else if (!isUndefined(current))
      entry->second.push_back(current);
  }
  return entry->second;
}

Value Choices::emitNumber(Emitter &e, Value value) {
  // A choice gets its number first and its operands later, since phis can
  // cycle.
  SmallVector<Value> open;
  auto lookUp = [&](Emitter &at, Value choice) -> Value {
    BlockArgument phi = getPhi(choice);
    auto select = choice.getDefiningOp<LLVM::SelectOp>();
    if (!phi && !select)
      return emitWord(at, isUndefined(choice) ? 0 : getNumber(choice));
    Value &number = numbers[choice];
    if (number)
      return number;
    open.push_back(choice);
    if (phi)
      return number = phi.getOwner()->addArgument(at.getBuilder().getI32Type(),
                                                  phi.getLoc());
    Emitter before(select, helpers);
    Value zero = emitWord(before, 0);
    return number =
               before.create<LLVM::SelectOp>(select.getCondition(), zero, zero);
  };

  Value result = lookUp(e, value);
  // In this order the edges get their operands as the blocks got their
  // arguments.
  for (size_t next = 0; next < open.size(); ++next) {
    Value choice = open[next];
    if (BlockArgument phi = getPhi(choice)) {
      for (BlockOperand &edge : phi.getOwner()->getUses()) {
        Emitter atEdge(edge.getOwner(), helpers);
        Value number = lookUp(atEdge, getOperands(edge)[phi.getArgNumber()]);
        getOperands(edge).append(number);
      }
      continue;
    }
    Operation *select = numbers[choice].getDefiningOp();
    Emitter before(select, helpers);
    for (unsigned index : {1, 2})
      select->setOperand(
          index, lookUp(before, choice.getDefiningOp()->getOperand(index)));
  }
  return result;
}

void eraseChoices(Region &body, function_ref<bool(Type)> isErased) {
  for (Block &block : body) {
    for (auto select :
         llvm::make_early_inc_range(block.getOps<LLVM::SelectOp>())) {
      if (isErased(select.getType())) {
        select->dropAllUses();
        select.erase();
      }
    }
    for (unsigned index = block.isEntryBlock() ? 0 : block.getNumArguments();
         index-- > 0;) {
      if (!isErased(block.getArgument(index).getType()))
        continue;
      for (BlockOperand &edge : block.getUses())
        getOperands(edge).erase(index);
      block.getArgument(index).dropAllUses();
      block.eraseArgument(index);
    }
  }
}

} // namespace mlir::spv::shader
