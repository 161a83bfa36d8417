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

#include "DriverFaults.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv::legalize {

static bool isNegativeZero(Value value) {
  return getScalarType(value.getType()).isF32() &&
         matchPattern(value, m_NegZeroFloat());
}

/// Whether the edge `from` -> `to` closes a loop, and `value` is a boolean that
/// was there before the iteration began.
static bool passesBackOldBoolean(Value value, Block *from, Block *to,
                                 DominanceInfo &dominance) {
  if (!getScalarType(value.getType()).isInteger(1) || getConstant(value) ||
      !dominance.dominates(to, from))
    return false;
  Block *home = value.getParentBlock();
  return home == to ? isa<BlockArgument>(value) : dominance.dominates(home, to);
}

Outcome hideMergedValues(ModuleOp module) {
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

} // namespace mlir::spv::legalize
