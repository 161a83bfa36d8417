//===- ValueFlow.cpp - Where values come from -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"

#include "llvm/ADT/SetVector.h"

#include <deque>

namespace mlir::spv {

MutableArrayRef<OpOperand> getPassed(BlockOperand &edge) {
  MutableArrayRef<OpOperand> all = edge.getOwner()->getOpOperands();
  if (isa<LLVM::BrOp>(edge.getOwner()))
    return all;
  if (auto branch = dyn_cast<LLVM::CondBrOp>(edge.getOwner())) {
    size_t whenTrue = branch.getTrueDestOperands().size();
    return edge.getOperandNumber() == 0 ? all.slice(1, whenTrue)
                                        : all.drop_front(1 + whenTrue);
  }
  return getEdgeOperands(edge).getMutableForwardedOperands();
}

SmallVector<OpOperand *> getIncoming(Value phi, size_t most) {
  unsigned index = cast<BlockArgument>(phi).getArgNumber();
  SmallVector<OpOperand *> incoming;
  for (BlockOperand &edge : phi.getParentBlock()->getUses()) {
    if (incoming.size() == most)
      break;
    incoming.push_back(&getPassed(edge)[index]);
  }
  return incoming;
}

Incoming getIncoming(ArrayRef<Block *> blocks,
                     function_ref<bool(Type)> isWanted) {
  Incoming incoming;
  for (Block *block : blocks) {
    for (BlockOperand &edge : block->back().getBlockOperands()) {
      Block *target = edge.get();
      if (llvm::none_of(target->getArgumentTypes(), isWanted))
        continue;
      for (auto [operand, phi] :
           llvm::zip(getPassed(edge), target->getArguments()))
        if (isWanted(phi.getType()))
          incoming[phi].push_back(&operand);
    }
  }
  return incoming;
}

Value getOnlyIncoming(Value phi) {
  Value only;
  for (BlockOperand &edge : phi.getParentBlock()->getUses()) {
    Value incoming =
        getPassed(edge)[cast<BlockArgument>(phi).getArgNumber()].get();
    if (incoming == phi)
      continue;
    if (only && only != incoming)
      return nullptr;
    only = incoming;
  }
  return only;
}

/// Whether the result of `op` points into the same object as its first operand.
static bool isOffset(Operation *op) {
  return isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(op);
}

SmallVector<OpOperand *> getSources(Value value, Through through, size_t most) {
  if (isPhi(value))
    return getIncoming(value, most);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<LLVM::SelectOp>(op))
    return {&op->getOpOperand(1), &op->getOpOperand(2)};
  if (through == Through::Offsets && isOffset(op))
    return {&op->getOpOperand(0)};
  return {};
}

std::optional<SmallVector<Value>> findOrigins(ValueRange values,
                                              Through through, size_t budget) {
  SetVector<Value> seen(values.begin(), values.end());
  SmallVector<Value> origins;
  for (size_t next = 0; next < seen.size(); ++next) {
    SmallVector<OpOperand *> sources = getSources(seen[next], through, budget);
    if (sources.empty() && !isPhi(seen[next]))
      origins.push_back(seen[next]);
    for (OpOperand *source : sources)
      seen.insert(source->get());
    if (sources.size() == budget || seen.size() > budget)
      return std::nullopt;
  }
  return origins;
}

Value getRoot(Value pointer) {
  // Code that cannot run may have a cycle of offsets.
  llvm::SmallDenseSet<Value, 8> seen;
  while (isOffset(pointer.getDefiningOp()) && seen.insert(pointer).second)
    pointer = pointer.getDefiningOp()->getOperand(0);
  return pointer;
}

Attribute getArgumentAttr(Value value, StringRef name) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || isPhi(value))
    return nullptr;
  return cast<FunctionOpInterface>(argument.getOwner()->getParentOp())
      .getArgAttr(argument.getArgNumber(), name);
}

void propagate(LLVM::LLVMFuncOp function, function_ref<bool(Value)> update) {
  std::deque<Value> queue;
  DenseSet<Value> queued;
  auto push = [&](ValueRange values) {
    for (Value value : values)
      if (queued.insert(value).second)
        queue.push_back(value);
  };
  for (Block &block : function.getBody()) {
    push(block.getArguments());
    for (Operation &op : block)
      push(op.getResults());
  }
  while (!queue.empty()) {
    Value value = queue.front();
    queue.pop_front();
    queued.erase(value);
    if (!update(value))
      continue;
    for (OpOperand &use : value.getUses()) {
      push(use.getOwner()->getResults());
      if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
        if (auto to = branch.getSuccessorBlockArgument(use.getOperandNumber()))
          push(*to);
    }
  }
}

} // namespace mlir::spv
