//===- LegalizeBooleans.cpp - Widens i1 where it is used as a number ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forms.h"
#include "Rewriting.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEBOOLEANSPASS
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

static bool isBoolean(Type type) { return getScalarType(type).isInteger(1); }

/// The operands of `op` that are numbers, whatever their type.
static MutableArrayRef<OpOperand> getNumericOperands(Operation *op) {
  using namespace LLVM;
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  if (isa<SwitchOp>(op))
    return operands.take_front();
  if (isa<ExtractElementOp, InsertElementOp>(op))
    return operands.take_back();
  if (auto comparison = dyn_cast<ICmpOp>(op))
    if (comparison.getPredicate() > Predicate::ne)
      return operands;
  if (isa<AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, ShlOp, LShrOp,
          AShrOp, GEPOp, AllocaOp, IntToPtrOp>(op))
    return operands;
  return {};
}

bool isBooleanArithmetic(Operation *op) {
  if (auto address = dyn_cast<LLVM::PtrToIntOp>(op))
    return isBoolean(address.getType());
  return llvm::any_of(op->getOperandTypes(), isBoolean) &&
         llvm::any_of(getNumericOperands(op), [](OpOperand &operand) {
           return isBoolean(operand.get().getType());
         });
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
    : Legalization<impl::LegalizeBooleansPassBase<LegalizeBooleans>> {
  Outcome legalize(ModuleOp module) override {
    return expandOps(module, isBooleanArithmetic, widenBooleans);
  }
};
} // namespace

} // namespace mlir::spv::legalize
