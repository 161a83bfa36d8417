//===- WidenShortOperations.cpp - Computes on i8 and i16 in words ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver has many faults on 8 and 16 bits. It extends the sign of a
// negation before it negates, miscompares minima and maxima, and gets
// rotations, counts of bits and tests for overflow wrong. Each takes an op that
// reads its operand as a number, rather than only wrapping around.
//
// So all those ops work on 32 bits, as the hardware does anyway. A bit field
// instruction extends their operands, and the driver cannot narrow that again.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_WIDENSHORTOPERATIONSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static constexpr Inst kSignedInstructions[] = {
    Inst::GL_SAbs, Inst::GL_SMin, Inst::GL_SMax, Inst::GroupNonUniformSMin,
    Inst::GroupNonUniformSMax};
static constexpr Inst kUnsignedInstructions[] = {Inst::GL_UMin, Inst::GL_UMax};

static bool isShort(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isInteger(8) || element.isInteger(16);
}

static bool readsNumbers(Operation *op) {
  using namespace LLVM;
  if (isa<spvk::InstOp>(op))
    return llvm::is_contained(kSignedInstructions, getInst(op)) ||
           llvm::is_contained(kUnsignedInstructions, getInst(op));
  return isa<ICmpOp, ZExtOp, SExtOp, UIToFPOp, SIToFPOp, LShrOp, AShrOp, UDivOp,
             SDivOp, URemOp, SRemOp, SwitchOp>(op);
}

/// What `value` adds a constant to, or else `value`.
static Value stripStep(Value value) {
  auto sum = value.getDefiningOp<LLVM::AddOp>();
  return sum && getConstant(sum.getRhs()) ? sum.getLhs() : value;
}

/// Whether the driver must see `value` to unroll a loop: it is a constant, or
/// counts from one in constant steps.
static bool isCountable(Value value) {
  if (getConstant(value))
    return true;
  Value phi = stripStep(value);
  if (!isPhi(phi))
    return false;
  SmallVector<OpOperand *> incoming = getIncoming(phi, /*most=*/3);
  auto starts = [](OpOperand *edge) { return getConstant(edge->get()); };
  auto steps = [&](OpOperand *edge) { return stripStep(edge->get()) == phi; };
  return incoming.size() == 2 && llvm::any_of(incoming, starts) &&
         llvm::any_of(incoming, steps);
}

static Value widen(Emitter &emit, Value value, bool isSigned) {
  if (isCountable(value))
    return emit.resize(value, 32, isSigned);
  auto narrowing = value.getDefiningOp<LLVM::TruncOp>();
  return extractBits(emit, narrowing ? narrowing.getArg() : value, 0,
                     getWidth(value), isSigned);
}

static Rewrite widenOperation(Emitter &emit, Operation *op) {
  bool isSigned =
      readsSigned(op) || llvm::is_contained(kSignedInstructions, getInst(op));
  if (auto choice = dyn_cast<LLVM::SwitchOp>(op)) {
    widenSwitch(choice, widen(emit, choice.getValue(), isSigned));
    return Rewrite::keep();
  }
  Type type = op->getResult(0).getType();
  // A signed bit field would make a later `uitofp` convert with a sign.
  if (isa<LLVM::SExtOp>(op)) {
    Value word =
        emit.resize(hideInteger(emit, op->getOperand(0)), 32, isSigned);
    return emit.resize(hideInteger(emit, word), getWidth(type), isSigned);
  }
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands)
    if (isShort(operand.getType()))
      operand = widen(emit, operand, isSigned);
  if (isa<LLVM::ZExtOp>(op))
    return emit.resize(operands[0], getWidth(type));
  if (!isShort(type))
    return emit.recreate(op, type, operands);
  return emit.resize(emit.recreate(op, withIntegerWidth(type, 32), operands),
                     getWidth(type));
}

namespace {
struct WidenShortOperations
    : RewritingPass<impl::WidenShortOperationsPassBase<WidenShortOperations>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    legalize::IntegerWidths widths(missingWidths);
    auto isMishandled = [&](Value operand) {
      return isShort(operand.getType()) && !widths.lacks(operand.getType()) &&
             !isCountable(operand);
    };
    return expandOps(
        module,
        [&](Operation *op) {
          // A switch passes its other operands on.
          return readsNumbers(op) &&
                 llvm::any_of(op->getOperands().take_front(
                                  isa<LLVM::SwitchOp>(op) ? 1 : SIZE_MAX),
                              isMishandled);
        },
        widenOperation);
  }
};
} // namespace
} // namespace mlir::spv
