//===- DeadCode.cpp - Erases the values that no effect depends on ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Support/NearMap.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;
using namespace mlir::spv;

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

  NearSet<Value> live;
  SmallVector<Value> open;
  /// What is erased unless it is live.
  SmallVector<Operation *> removable;
  SetVector<Block *, SmallVector<Block *>, NearSet<Block *>> blocksWithPhis;
};
} // namespace

/// Most ops are among these, which have no effects. Asking for that is slow.
static bool isEveryday(Operation *op) {
  using namespace LLVM;
  return isa<LLVM::ConstantOp, AddOp, GEPOp, AddressOfOp, ICmpOp, MulOp, SubOp,
             ShlOp, AndOp, ZExtOp, SExtOp, TruncOp, LLVM::SelectOp,
             LLVM::BitcastOp, AddrSpaceCastOp, ExtractElementOp, FAddOp, FMulOp,
             FMulAddOp, LLVM::PoisonOp>(op);
}

bool spv::isEffectFree(Operation *op) {
  return isEveryday(op) || isMemoryEffectFree(op);
}

/// Whether `op`, which has a result, may be erased once that is unused.
static bool isRemovable(Operation *op) {
  return isEveryday(op) || wouldOpBeTriviallyDead(op);
}

void Liveness::markRoots(Operation &op) {
  if (isa<LLVM::BrOp, LLVM::CondBrOp>(op)) {
    mark(op.getOperands().take_front(isa<LLVM::CondBrOp>(op)));
    for (BlockOperand &edge : op.getBlockOperands())
      if (!edge.get()->args_empty() && !blocksWithPhis.contains(edge.get()))
        for (OpOperand &passed : getPassed(edge))
          mark(passed.get());
  } else if (op.getNumResults() == 1 && isRemovable(&op)) {
    removable.push_back(&op);
  } else {
    mark(op.getOperands());
  }
}

Liveness::Liveness(Region &body) {
  SmallVector<Block *> blocks = getBlocks(body);
  for (Block *block : llvm::drop_begin(blocks))
    if (!block->args_empty() && hasPlainEdges(block))
      blocksWithPhis.insert(block);
  live.reserve(blocks.size());
  for (Block *block : prefetchedBlocks(blocks))
    for (Operation &op : *block)
      markRoots(op);
  live.reserve(removable.size() + blocksWithPhis.size());
  while (!open.empty()) {
    Value value = open.pop_back_val();
    if (Operation *op = value.getDefiningOp())
      mark(op->getOperands());
    else if (auto phi = cast<BlockArgument>(value);
             blocksWithPhis.contains(phi.getOwner()))
      for (BlockOperand &edge : phi.getOwner()->getUses())
        mark(getPassed(edge)[phi.getArgNumber()].get());
  }
}

void Liveness::erasePhis(Block *block) {
  auto isDead = [&](BlockArgument phi) { return !live.contains(phi); };
  if (llvm::none_of(block->getArguments(), isDead))
    return;
  for (BlockOperand &edge : block->getUses()) {
    SuccessorOperands operands = getEdgeOperands(edge);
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
  for (Operation *op : prefetchedOps(removable))
    if (!live.contains(op->getResult(0))) {
      op->dropAllUses();
      op->erase();
    }
}

void spv::eraseDeadValues(Region &body) {
  if (!body.empty())
    Liveness(body).eraseDead();
}

bool spv::hasPlainEdges(Block *block) {
  return llvm::all_of(block->getUsers(),
                      llvm::IsaPred<LLVM::BrOp, LLVM::CondBrOp>);
}

bool spv::isComputation(Operation *op) {
  if (op->getNumResults() != 1 || isa<LLVM::LoadOp>(op))
    return false;
  // An instruction on a handle or a matrix must stay where it is.
  auto isNumeric = llvm::IsaPred<IntegerType, FloatType, VectorType>;
  if (isa<spvk::InstOp>(op) &&
      (!llvm::all_of(op->getOperandTypes(), isNumeric) ||
       isa<LLVM::LLVMTargetExtType>(op->getResult(0).getType())))
    return false;
  return isEffectFree(op);
}

static void eraseUnusedOps(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (op.getNumResults() && op.use_empty() && !op.getNumRegions() &&
        isRemovable(&op))
      op.erase();
}

void spv::eraseUnusedOps(Operation *root) {
  root->walk([](Region *region) {
    for (Block &block : llvm::reverse(*region))
      ::eraseUnusedOps(block);
  });
}

SmallVector<Block *> spv::getLiveBlocks(LLVM::LLVMFuncOp function) {
  SmallVector<Block *> order = getReversePostOrder(function.getBody());
  if (order.size() == function.getBlocks().size())
    return order;
  DenseSet<Block *> live(order.begin(), order.end());
  SmallVector<Block *> dead;
  for (Block &block : function.getBody())
    if (!live.contains(&block))
      dead.push_back(&block);
  for (Block *block : dead)
    block->dropAllReferences();
  for (Block *block : dead)
    block->erase();
  return order;
}

void spv::simplifyValues(ArrayRef<Block *> blocks) {
  for (Block *block : blocks)
    for (Operation &op : *block)
      if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op))
        if (Value member = foldMembers(extract))
          extract.replaceAllUsesWith(member);
  for (Block *block : llvm::reverse(blocks))
    ::eraseUnusedOps(*block);
}

/// The block that only `block` leads to, by a jump that says nothing else.
static Block *getOnlyFollower(Block *block) {
  Operation *jump = &block->back();
  if (jump->getNumSuccessors() != 1)
    return nullptr;
  Block *next = jump->getSuccessor(0);
  auto branch = dyn_cast<LLVM::BrOp>(jump);
  // A switch without cases has one operand more.
  bool isPlain = jump->getNumOperands() == next->getNumArguments() &&
                 !(branch && branch.getLoopAnnotationAttr());
  return isPlain && next->hasOneUse() ? next : nullptr;
}

void spv::joinBlocks(Region &body) {
  // Starting only at the first block of each chain moves each op at most once.
  SmallVector<Block *> firsts;
  for (Block &block : body)
    if (Block *previous = block.getSinglePredecessor();
        !previous || !getOnlyFollower(previous))
      firsts.push_back(&block);
  for (Block *block : firsts) {
    while (Block *next = getOnlyFollower(block)) {
      for (auto [phi, incoming] :
           llvm::zip_equal(next->getArguments(), block->back().getOperands()))
        phi.replaceAllUsesWith(incoming);
      block->back().erase();
      block->getOperations().splice(block->end(), next->getOperations());
      next->erase();
    }
  }
}
