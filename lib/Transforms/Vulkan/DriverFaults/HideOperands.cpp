//===- HideOperands.cpp - Hides single operands from drivers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver mishandles these operands:
//
//   A constant -0.0 in a phi or a select       It may become +0.0.
//   A boolean that a loop passes back, but     The driver crashes.
//   that the loop's body did not compute
//
// This pass also hides the operands by which the driver would recognize the
// idioms of Idioms.cpp.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"
#include "Idioms.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"

#include <mutex>

namespace mlir::spv {
#define GEN_PASS_DEF_HIDEOPERANDSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static bool isNegativeZero(Value value) {
  return getLaneType(value.getType()).isF32() &&
         matchPattern(value, m_NegZeroFloat());
}

/// Whether the edge `from` -> `to` closes a loop, and `value` is a boolean that
/// was there before the iteration began.
static bool passesBackOldBoolean(Value value, Block *from, Block *to,
                                 DominanceInfo &dominance) {
  if (!getLaneType(value.getType()).isInteger(1) || getConstant(value) ||
      !dominance.dominates(to, from))
    return false;
  Block *home = value.getParentBlock();
  return home == to ? isa<BlockArgument>(value) : dominance.dominates(home, to);
}

static void findMishandled(Block &block, DominanceInfo &dominance,
                           SetVector<OpOperand *> &found) {
  // A loop's counter looks like a choice between zero and a sum, but hiding it
  // would keep the loop from being unrolled.
  SetVector<OpOperand *> ofPhis;
  for (Value argument : block.getArguments())
    findIdiomParts(argument, ofPhis);
  if (!ofPhis.empty() &&
      llvm::none_of(block.getPredecessors(), [&](Block *from) {
        return dominance.dominates(&block, from);
      }))
    found.insert_range(ofPhis);
  for (Operation &op : block) {
    for (Value result : op.getResults())
      findIdiomParts(result, found);
    if (isa<LLVM::SelectOp>(op))
      for (OpOperand &operand : op.getOpOperands())
        if (isNegativeZero(operand.get()))
          found.insert(&operand);
  }
  for (BlockOperand &edge : block.back().getBlockOperands())
    for (OpOperand &operand : getPassed(edge))
      if (isNegativeZero(operand.get()) ||
          passesBackOldBoolean(operand.get(), &block, edge.get(), dominance))
        found.insert(&operand);
}

static Value hide(Emitter &emit, Value value) {
  if (getWidth(value) == 1)
    return emit.ne(extractBits(emit, value, 0, 1), 0);
  return emit.bitcast(hideInteger(emit, emit.toBits(value)), value.getType());
}

/// The driver's code generator would find a hidden constant again, so the
/// choice is made between integers.
static Value selectBits(Emitter &emit, LLVM::SelectOp select) {
  Value ifTrue = emit.toBits(select.getTrueValue());
  Value bits = emit.select(select.getCondition(), ifTrue,
                           emit.toBits(select.getFalseValue()));
  return emit.bitcast(hideInteger(emit, bits), select.getType());
}

namespace {
struct HideOperands : RewritingPass<impl::HideOperandsPassBase<HideOperands>> {
  Outcome rewrite(ModuleOp module) override {
    DenseMap<Operation *, SmallVector<OpOperand *>> found;
    std::mutex foundLock;
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      DominanceInfo dominance;
      SetVector<OpOperand *> operands;
      for (LLVM::LLVMFuncOp function : functions)
        for (Block &block : function.getBody())
          findMishandled(block, dominance, operands);
      std::scoped_lock lock(foundLock);
      for (OpOperand *operand : operands)
        if (!isa<LLVM::DbgValueOp>(operand->getOwner()))
          found[operand->getOwner()].push_back(operand);
    });
    if (found.empty())
      return Outcome::Unchanged;
    return expandOps(
        module, [&](Operation *op) { return found.contains(op); },
        [&](Emitter &emit, Operation *op) -> Rewrite {
          if (auto select = dyn_cast<LLVM::SelectOp>(op);
              select && isa<FloatType>(getLaneType(select.getType())))
            return selectBits(emit, select);
          for (OpOperand *operand : found.at(op))
            operand->set(hide(emit, operand->get()));
          return Rewrite::keep();
        });
  }
};
} // namespace
} // namespace mlir::spv
