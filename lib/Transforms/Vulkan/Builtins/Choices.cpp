//===- Choices.cpp - Choices between values that a shader cannot hold -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Choices.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"

namespace mlir::spv::shader {

SmallVector<Value> Choices::getAlternatives(Value value) {
  auto [entry, isNew] = alternatives.try_emplace(value);
  if (isNew) {
    entry->second = *findOrigins(value, Through::Choices);
    llvm::erase_if(entry->second, isUndefined);
  }
  return entry->second;
}

/// `value` as a phi, or null.
static BlockArgument getPhi(Value value) {
  return isPhi(value) ? cast<BlockArgument>(value) : nullptr;
}

Value Choices::emitNumber(Emitter &e, Value value) {
  // A choice gets its number first and its operands later, since phis can
  // cycle.
  SmallVector<Value> open;
  auto lookUp = [&](Emitter &at, Value choice) -> Value {
    BlockArgument phi = getPhi(choice);
    auto select = choice.getDefiningOp<LLVM::SelectOp>();
    if (!phi && !select)
      return at.word(isUndefined(choice) ? 0 : getNumber(choice));
    Value &number = numbers[choice];
    if (number)
      return number;
    open.push_back(choice);
    if (phi)
      return number =
                 phi.getOwner()->addArgument(at.getI32Type(), phi.getLoc());
    Emitter before(select);
    Value zero = before.word(0);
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
        Emitter atEdge(edge.getOwner());
        Value number =
            lookUp(atEdge, getEdgeOperands(edge)[phi.getArgNumber()]);
        getEdgeOperands(edge).append(number);
      }
      continue;
    }
    Operation *select = numbers[choice].getDefiningOp();
    Emitter before(select);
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
        getEdgeOperands(edge).erase(index);
      block.getArgument(index).dropAllUses();
      block.eraseArgument(index);
    }
  }
}

} // namespace mlir::spv::shader
