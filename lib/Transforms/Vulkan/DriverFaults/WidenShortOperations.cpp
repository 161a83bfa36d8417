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
// So those ops work on 32 bits, as the hardware does anyway. A bit field
// instruction extends their operands, and the driver cannot narrow that again.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"
#include "Matchers.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_WIDENSHORTOPERATIONSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static constexpr Inst kSignedInstructions[] = {
    Inst::GL_SAbs, Inst::GL_SMin, Inst::GL_SMax, Inst::GroupNonUniformSMin,
    Inst::GroupNonUniformSMax};

static bool isShort(Type type) {
  Type element = getLaneType(type);
  return element.isInteger(8) || element.isInteger(16);
}

static bool isFaultProne(Operation *op) {
  using namespace LLVM;
  // The hardware has these for 16 bits, and they would be three times slower on
  // 32. HideMisfoldedIntegers.cpp avoids their one fault.
  if (llvm::is_contained({Inst::GL_SMin, Inst::GL_SMax}, getInst(op)))
    return getWidth(op->getResult(0)) != 16;
  return llvm::is_contained(kSignedInstructions, getInst(op)) ||
         isa<ICmpOp, ZExtOp, SExtOp, SIToFPOp, LShrOp, AShrOp, SDivOp, SRemOp,
             SwitchOp>(op);
}

/// Whether the driver cannot see how `value` was computed.
static bool isLoaded(Value value) {
  auto load = value.getDefiningOp<LLVM::LoadOp>();
  return load && !isOwnMemory(load.getAddr());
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

/// Extends `value`, and hides that from the driver's optimizer. Its code
/// generator still makes one instruction of a load and this extension.
static Value extendAndHide(Emitter &emit, Value value, bool isSigned) {
  return hideInteger(emit, emit.resize(value, 32, isSigned));
}

static Value widen(Emitter &emit, Value value, bool isSigned) {
  if (isCountable(value))
    return emit.resize(value, 32, isSigned);
  if (isLoaded(value))
    return extendAndHide(emit, value, isSigned);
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
    Value source = op->getOperand(0);
    source = isLoaded(source) ? source : hideInteger(emit, source);
    return emit.resize(extendAndHide(emit, source, isSigned), getWidth(type),
                       isSigned);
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
  Outcome rewrite(ModuleOp module) override {
    auto isMishandled = [&](Operation *op) {
      if (!isFaultProne(op))
        return false;
      // These are no part of an idiom, so only a computed operand is a risk.
      bool isHarmless = isa<LLVM::ICmpOp, LLVM::SwitchOp, LLVM::SIToFPOp>(op);
      // A switch passes its other operands on.
      return llvm::any_of(
          op->getOperands().take_front(isa<LLVM::SwitchOp>(op) ? 1 : SIZE_MAX),
          [&](Value operand) {
            return isShort(operand.getType()) && !isCountable(operand) &&
                   !(isHarmless && isLoaded(operand));
          });
    };
    return expandOps(module, isMishandled, widenOperation);
  }
};
} // namespace
} // namespace mlir::spv
