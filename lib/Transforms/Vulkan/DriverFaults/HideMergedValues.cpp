//===- HideMergedValues.cpp - Hides values that enter phis ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver has two faults with phis. It may turn an incoming constant
// -0.0 into +0.0. And it crashes on a loop that passes back a boolean which the
// loop's body did not compute.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv {
#define GEN_PASS_DEF_HIDEMERGEDVALUESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static bool isNegativeZero(Value value) {
  return getElementTypeOrSelf(value.getType()).isF32() &&
         matchPattern(value, m_NegZeroFloat());
}

/// Whether the edge `from` -> `to` closes a loop, and `value` is a boolean that
/// was there before the iteration began.
static bool passesBackOldBoolean(Value value, Block *from, Block *to,
                                 DominanceInfo &dominance) {
  if (!getElementTypeOrSelf(value.getType()).isInteger(1) || getConstant(value) ||
      !dominance.dominates(to, from))
    return false;
  Block *home = value.getParentBlock();
  return home == to ? isa<BlockArgument>(value) : dominance.dominates(home, to);
}

namespace {
struct HideMergedValues : RewritingPass<impl::HideMergedValuesPassBase<HideMergedValues>> {
Outcome rewrite(ModuleOp module) override {
  DominanceInfo dominance;
  DenseMap<Operation *, SmallVector<OpOperand *>> found;
  module.walk([&](BranchOpInterface branch) {
    for (auto [index, successor] : llvm::enumerate(branch->getSuccessors()))
      for (OpOperand &operand :
           branch.getSuccessorOperands(index).getMutableForwardedOperands())
        if (isNegativeZero(operand.get()) ||
            passesBackOldBoolean(operand.get(), branch->getBlock(), successor,
                                 dominance))
          found[branch].push_back(&operand);
  });
  auto hide = [&](Emitter &emit, Operation *op) {
    for (OpOperand *operand : found[op]) {
      Value value = operand->get();
      if (getWidth(value) == 1)
        operand->set(emit.ne(extractBits(emit, value, 0, 1), 0));
      else
        operand->set(emit.bitcast(extractBits(emit, emit.toBits(value), 0, 32),
                                  value.getType()));
    }
    return Rewrite::keep();
  };
  return expandOps(
      module, [&](Operation *op) { return found.contains(op); }, hide);
}
};
} // namespace
} // namespace mlir::spv
