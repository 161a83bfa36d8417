//===- HideOperands.cpp - Hides single operands from drivers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver mishandles these operands:
//
//   A constant -0.0 in a phi                   It may become +0.0.
//   A boolean that a loop passes back, but     The driver crashes.
//   that the loop's body did not compute
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"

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
  return getElementTypeOrSelf(value.getType()).isF32() &&
         matchPattern(value, m_NegZeroFloat());
}

/// Whether the edge `from` -> `to` closes a loop, and `value` is a boolean that
/// was there before the iteration began.
static bool passesBackOldBoolean(Value value, Block *from, Block *to,
                                 DominanceInfo &dominance) {
  if (!getElementTypeOrSelf(value.getType()).isInteger(1) ||
      getConstant(value) || !dominance.dominates(to, from))
    return false;
  Block *home = value.getParentBlock();
  return home == to ? isa<BlockArgument>(value) : dominance.dominates(home, to);
}

static SmallVector<OpOperand *> findMishandled(Operation *op,
                                               DominanceInfo &dominance) {
  SmallVector<OpOperand *> found;
  if (auto branch =
          op->hasSuccessors() ? dyn_cast<BranchOpInterface>(op) : nullptr) {
    for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
      for (OpOperand &operand :
           branch.getSuccessorOperands(index).getMutableForwardedOperands())
        if (isNegativeZero(operand.get()) ||
            passesBackOldBoolean(operand.get(), op->getBlock(), successor,
                                 dominance))
          found.push_back(&operand);
  }
  return found;
}

namespace {
struct HideOperands : RewritingPass<impl::HideOperandsPassBase<HideOperands>> {
  Outcome rewrite(ModuleOp module) override {
    DenseMap<Operation *, SmallVector<OpOperand *>> found;
    std::mutex foundLock;
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      DominanceInfo dominance;
      for (LLVM::LLVMFuncOp function : functions)
        for (Operation &op : function.getOps())
          if (auto operands = findMishandled(&op, dominance);
              !operands.empty()) {
            std::scoped_lock lock(foundLock);
            found[&op] = std::move(operands);
          }
    });
    if (found.empty())
      return Outcome::Unchanged;
    auto hide = [&](Emitter &emit, Operation *op) {
      for (OpOperand *operand : found[op]) {
        Value value = operand->get();
        if (getWidth(value) == 1)
          operand->set(emit.ne(extractBits(emit, value, 0, 1), 0));
        else
          operand->set(emit.bitcast(
              extractBits(emit, emit.toBits(value), 0, 32), value.getType()));
      }
      return Rewrite::keep();
    };
    return expandOps(
        module, [&](Operation *op) { return found.contains(op); }, hide);
  }
};
} // namespace
} // namespace mlir::spv
