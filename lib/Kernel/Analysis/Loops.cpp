//===- Loops.cpp - Small loops and their counters -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Loops.h"

#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/IR/Types.h"

using namespace mlir;
using namespace mlir::spv;

static constexpr size_t kMaxBlocks = 128;

OpOperand &Loop::getStart(BlockArgument phi) const {
  return getPassed(*entry)[phi.getArgNumber()];
}

OpOperand &Loop::getNext(BlockArgument phi) const {
  return getPassed(*backEdge)[phi.getArgNumber()];
}

LLVM::ICmpPredicate spv::invert(LLVM::ICmpPredicate predicate) {
  using P = LLVM::ICmpPredicate;
  for (auto [one, other] : {std::pair(P::eq, P::ne),
                            {P::slt, P::sge},
                            {P::ult, P::uge},
                            {P::sgt, P::sle},
                            {P::ugt, P::ule}})
    if (predicate == one || predicate == other)
      return predicate == one ? other : one;
  llvm_unreachable("each predicate has an inverse");
}

std::optional<Counter> Loop::getCounter() const {
  LLVM::CondBrOp branch = getExitTest(latch);
  auto test =
      branch ? branch.getCondition().getDefiningOp<LLVM::ICmpOp>() : nullptr;
  if (!test || !test.getLhs().getType().isInteger() ||
      (blocks.contains(test.getRhs().getParentBlock()) &&
       !getConstant(test.getRhs())))
    return std::nullopt;
  LLVM::ICmpPredicate predicate = branch.getTrueDest() == header
                                      ? test.getPredicate()
                                      : invert(test.getPredicate());
  for (BlockArgument phi : header->getArguments()) {
    if (test.getLhs() != phi && test.getLhs() != getNext(phi).get())
      continue;
    auto sum = getNext(phi).get().getDefiningOp<LLVM::AddOp>();
    if (std::optional<APInt> step = sum && sum.getLhs() == phi
                                        ? getConstant(sum.getRhs())
                                        : std::nullopt)
      return Counter{phi, *step, predicate, test.getRhs(),
                     test.getLhs() != phi};
  }
  return std::nullopt;
}

/// Both kinds of branch have this attribute.
static constexpr StringLiteral kAnnotation = "loop_annotation";

bool Loop::hasUnrollHint() const {
  auto stated = backEdge->getOwner()->getAttrOfType<LLVM::LoopAnnotationAttr>(
      kAnnotation);
  return stated && stated.getUnroll();
}

void Loop::hintUnrolling() const {
  Operation *branch = backEdge->getOwner();
  MLIRContext *context = branch->getContext();
  auto hint = LLVM::LoopUnrollAttr::get(
      context, /*disable=*/BoolAttr::get(context, false), {}, {}, {}, {}, {},
      {});
  branch->setAttr(kAnnotation, LLVM::LoopAnnotationAttr::get(
                                   context, {}, {}, {}, hint, {}, {}, {}, {},
                                   {}, {}, {}, {}, {}, {}, {}));
}

LLVM::CondBrOp Loop::getExitTest(Block *block) const {
  auto branch = dyn_cast<LLVM::CondBrOp>(block->getTerminator());
  return branch && blocks.contains(branch.getTrueDest()) !=
                       blocks.contains(branch.getFalseDest())
             ? branch
             : nullptr;
}

bool Loop::leavesOnlyAtLatch() const {
  return llvm::all_of(blocks, [&](Block *block) {
    return block == latch ||
           llvm::all_of(block->getSuccessors(),
                        [&](Block *next) { return blocks.contains(next); });
  });
}

using Positions = DenseMap<Block *, unsigned>;

/// Walks back from the latch to the header. A block that comes before the
/// header is a second way into the loop.
static bool collectBlocks(Loop &loop, const Positions &positions) {
  loop.blocks.insert(loop.header);
  loop.blocks.insert(loop.latch);
  for (size_t next = 1; next < loop.blocks.size(); ++next)
    for (Block *earlier : loop.blocks[next]->getPredecessors()) {
      if (positions.lookup(earlier) < positions.at(loop.header) ||
          loop.blocks.size() > kMaxBlocks)
        return false;
      loop.blocks.insert(earlier);
    }
  return true;
}

SmallVector<Loop, 2> spv::findSmallLoops(LLVM::LLVMFuncOp function) {
  if (function.getBody().hasOneBlock())
    return {};
  SmallVector<Block *> order = getReversePostOrder(function.getBody());
  Positions positions(order.size());
  for (auto [position, block] : llvm::enumerate(order))
    positions[block] = position;

  SmallVector<Loop, 2> loops;
  for (Block *header : order) {
    if (!llvm::hasNItems(header->getUses(), 2))
      continue;
    auto getPosition = [&](BlockOperand *edge) {
      return positions.lookup(edge->getOwner()->getBlock());
    };
    BlockOperand *entry = &*header->use_begin();
    BlockOperand *back = &*std::next(header->use_begin());
    if (getPosition(entry) > getPosition(back))
      std::swap(entry, back);
    // The operands of a switch are slow to find.
    auto isPlain = llvm::IsaPred<LLVM::BrOp, LLVM::CondBrOp>;
    if (getPosition(back) < positions.at(header) ||
        !isPlain(entry->getOwner()) || !isPlain(back->getOwner()))
      continue;
    Loop loop = {header, back->getOwner()->getBlock(), entry, back, {}};
    if (collectBlocks(loop, positions))
      loops.push_back(std::move(loop));
  }
  return loops;
}
