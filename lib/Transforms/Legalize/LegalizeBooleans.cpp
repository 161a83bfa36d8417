//===- LegalizeBooleans.cpp - Widens i1 where it is used as a number ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEBOOLEANSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

static bool isBoolean(Type type) {
  return getElementTypeOrSelf(type).isInteger(1);
}

static Rewrite widenBooleans(Emitter &emit, Operation *op) {
  constexpr unsigned kWidth = 32;
  if (auto branch = dyn_cast<LLVM::SwitchOp>(op)) {
    widenSwitch(branch, emit.resize(branch.getValue(), kWidth));
    return Rewrite::keep();
  }
  for (OpOperand &operand : getNumericOperands(op))
    if (isBoolean(operand.get().getType()))
      operand.set(emit.resize(operand.get(), kWidth, readsSigned(op)));

  Type type = op->getResult(0).getType();
  if (!isBoolean(type) ||
      isa<LLVM::ICmpOp, LLVM::ExtractElementOp, LLVM::InsertElementOp>(op))
    return Rewrite::keep();
  Value wide =
      emit.createNamed(op->getName().stripDialect(),
                       withIntegerWidth(type, kWidth), op->getOperands());
  return emit.resize(wide, 1);
}

namespace {
struct LegalizeBooleans
    : RewritingPass<impl::LegalizeBooleansPassBase<LegalizeBooleans>> {
  Outcome rewrite(ModuleOp module) override {
    return expandOps(module, isBooleanArithmetic, widenBooleans);
  }
};
} // namespace

} // namespace mlir::spv::legalize
