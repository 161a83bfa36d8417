//===- DeadCode.cpp - Erases the values that no effect depends on ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CleanUp.h"

using namespace mlir;
using namespace mlir::spv::clean_up;

static SuccessorOperands getOperands(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber());
}

namespace {
class Liveness {
public:
  explicit Liveness(Region &body);
  void eraseDead();

private:
  void mark(ValueRange values) {
    for (Value value : values)
      if (live.insert(value).second)
        open.push_back(value);
  }
  void markRoots(Operation &op);
  void erasePhis(Block *block);

  DenseSet<Value> live;
  SmallVector<Value> open;
  /// What is erased unless it is live.
  SmallVector<Operation *> removable;
  SetVector<Block *> blocksWithPhis;
};
} // namespace

void Liveness::markRoots(Operation &op) {
  if (isa<LLVM::BrOp, LLVM::CondBrOp>(op)) {
    mark(op.getOperands().take_front(isa<LLVM::CondBrOp>(op)));
    for (BlockOperand &edge : op.getBlockOperands())
      if (!edge.get()->args_empty() && !blocksWithPhis.contains(edge.get()))
        mark(getOperands(edge).getForwardedOperands());
  } else if (op.getNumResults() == 1 &&
             (isa<LLVM::CallIntrinsicOp>(op) ? isComputation(&op)
                                             : wouldOpBeTriviallyDead(&op))) {
    removable.push_back(&op);
  } else {
    mark(op.getOperands());
  }
}

Liveness::Liveness(Region &body) {
  for (Block &block : llvm::drop_begin(body))
    if (!block.args_empty() && hasPlainEdges(&block))
      blocksWithPhis.insert(&block);
  for (Operation &op : body.getOps())
    markRoots(op);
  while (!open.empty()) {
    Value value = open.pop_back_val();
    if (Operation *op = value.getDefiningOp())
      mark(op->getOperands());
    else if (auto phi = cast<BlockArgument>(value);
             blocksWithPhis.contains(phi.getOwner()))
      for (BlockOperand &edge : phi.getOwner()->getUses())
        mark(getOperands(edge)[phi.getArgNumber()]);
  }
}

void Liveness::erasePhis(Block *block) {
  auto isDead = [&](BlockArgument phi) { return !live.contains(phi); };
  if (llvm::none_of(block->getArguments(), isDead))
    return;
  for (BlockOperand &edge : block->getUses()) {
    SuccessorOperands operands = getOperands(edge);
    SmallVector<Value> kept;
    for (BlockArgument phi : block->getArguments())
      if (!isDead(phi))
        kept.push_back(operands[phi.getArgNumber()]);
    operands.getMutableForwardedOperands().assign(kept);
  }
  // Other dead phis may still be given these.
  for (BlockArgument phi : block->getArguments())
    if (isDead(phi))
      phi.dropAllUses();
  block->eraseArguments(isDead);
}

void Liveness::eraseDead() {
  for (Block *block : blocksWithPhis)
    erasePhis(block);
  for (Operation *op : removable)
    if (!live.contains(op->getResult(0))) {
      op->dropAllUses();
      op->erase();
    }
}

void spv::clean_up::eraseDeadValues(Region &body) {
  if (!body.empty())
    Liveness(body).eraseDead();
}
