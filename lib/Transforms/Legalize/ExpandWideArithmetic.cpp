//===- ExpandWideArithmetic.cpp - Wide division and float conversion ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDWIDEARITHMETICPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

static bool isWide(Type type, unsigned limbWidth) {
  return isa<IntegerType>(type) && getWidth(type) > limbWidth;
}

/// Long division, a bit at a time from the dividend's leading one. The dividend
/// leaves its variable at the top as the quotient enters at the bottom.
static Value divideByBits(Emitter &emit, Value dividend, Value divisor,
                          bool wantsRemainder) {
  unsigned width = getWidth(dividend);
  Value zeros = countLeadingZeros(emit, emit.bitOr(dividend, 1));
  Value aligned = emit.shl(dividend, emit.resize(zeros, width));
  return emit.repeatUntil(
      {aligned, emit.zero(dividend.getType()), zeros},
      [&](MutableArrayRef<Value> state) {
        Value &quotient = state[0], &remainder = state[1], &position = state[2];
        Value nextBit = emit.lshr(quotient, width - 1);
        remainder = emit.bitOr(emit.shl(remainder, 1), nextBit);
        Value fits = emit.compare(Predicate::uge, remainder, divisor);
        remainder = emit.select(fits, emit.sub(remainder, divisor), remainder);
        quotient = emit.bitOr(emit.shl(quotient, 1), emit.resize(fits, width));
        position = emit.add(position, 1);
        return emit.eq(position, width);
      })[wantsRemainder];
}

/// Most wide operands, such as indices, fit in one limb.
static Value divideUnsigned(Emitter &emit, Value dividend, Value divisor,
                            bool wantsRemainder, unsigned limbWidth) {
  Value isLarge =
      emit.ne(emit.lshr(emit.bitOr(dividend, divisor), limbWidth), 0);
  Value lhs = emit.resize(dividend, limbWidth);
  Value rhs = emit.select(isLarge, 1, emit.resize(divisor, limbWidth));
  Value small = emit.createNamed(wantsRemainder ? "urem" : "udiv",
                                 lhs.getType(), {lhs, rhs});
  return emit.ifThen(isLarge, emit.resize(small, getWidth(dividend)), [&] {
    return SmallVector<Value>{
        divideByBits(emit, dividend, divisor, wantsRemainder)};
  })[0];
}

static Value divide(Emitter &emit, Operation *op, Value lhs, Value rhs,
                    unsigned limbWidth) {
  bool wantsRemainder = isa<LLVM::URemOp, LLVM::SRemOp>(op);
  if (!readsSigned(op))
    return divideUnsigned(emit, lhs, rhs, wantsRemainder, limbWidth);
  Value lhsNegative = emit.isNegative(lhs), rhsNegative = emit.isNegative(rhs);
  Value negative =
      wantsRemainder ? lhsNegative : emit.bitXor(lhsNegative, rhsNegative);
  lhs = emit.negateIf(lhsNegative, lhs);
  rhs = emit.negateIf(rhsNegative, rhs);
  return emit.negateIf(
      negative, divideUnsigned(emit, lhs, rhs, wantsRemainder, limbWidth));
}

static Rewrite callHelperFor(Emitter &emit, Operation *op, unsigned limbWidth) {
  if (isa<LLVM::UDivOp, LLVM::URemOp>(op)) {
    std::optional<APInt> divisor = getConstant(op->getOperand(1));
    if (divisor && divisor->isPowerOf2())
      return isa<LLVM::UDivOp>(op)
                 ? emit.lshr(op->getOperand(0), divisor->logBase2())
                 : emit.bitAnd(op->getOperand(0), *divisor - 1);
  }
  Type type = op->getResult(0).getType();
  auto define = [&](Emitter &inner, ValueRange arguments) {
    Value first = arguments[0];
    if (arguments.size() == 2)
      return divide(inner, op, first, arguments[1], limbWidth);
    if (isWide(type, limbWidth))
      return floatToWideInteger(inner, inner.toBits(first),
                                FloatFormat(first.getType()), getWidth(type));
    return inner.bitcast(integerToFloat(inner, first, readsSigned(op),
                                        FloatFormat(type),
                                        llvm::RoundingMode::NearestTiesToEven),
                         type);
  };
  return emit.callHelper(op->getName().stripDialect(), type, op->getOperands(),
                         define);
}

Outcome expandWideArithmetic(ModuleOp module, IntegerWidths widths) {
  unsigned limbWidth = widths.getLimbWidth();
  return expandOps(
      module, [&](Operation *op) { return isWideArithmetic(op, limbWidth); },
      [&](Emitter &emit, Operation *op) {
        return callHelperFor(emit, op, limbWidth);
      });
}

namespace {
struct ExpandWideArithmetic
    : RewritingPass<impl::ExpandWideArithmeticPassBase<ExpandWideArithmetic>> {
  Outcome rewrite(ModuleOp module) override {
    return expandWideArithmetic(module, IntegerWidths());
  }
};
} // namespace

} // namespace mlir::spv::legalize
