//===- LowerLongDivision.cpp - Divides i64 in shaders ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver calls a subroutine for each division of i64, even by a
// constant. Where two calls follow each other, it may use the second result for
// the first too. So a division by a constant becomes a multiplication, and any
// other gets a branch of its own, which operands of 32 bits skip.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"

#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "llvm/Support/DivisionByConstantInfo.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERLONGDIVISIONPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// The upper half of the unsigned 128-bit product.
static Value multiplyHigh(Emitter &emit, Value value, const APInt &factor) {
  Value low = emit.bitAnd(value, UINT32_MAX), high = emit.lshr(value, 32);
  APInt lowFactor = factor.getLoBits(32), highFactor = factor.lshr(32);
  // Each sum is at most (2^32 - 1)^2 + 2 * (2^32 - 1), so none overflows.
  Value carry = emit.lshr(emit.mul(low, lowFactor), 32);
  Value first = emit.add(emit.mul(high, lowFactor), carry);
  Value second = emit.mul(low, highFactor);
  second = emit.add(second, emit.bitAnd(first, UINT32_MAX));
  Value top = emit.mul(high, highFactor);
  top = emit.add(top, emit.lshr(first, 32));
  return emit.add(top, emit.lshr(second, 32));
}

static Value divideUnsigned(Emitter &emit, Value dividend,
                            const APInt &divisor) {
  if (divisor.isPowerOf2())
    return emit.lshr(dividend, divisor.logBase2());
  // The driver gets the products wrong if it finds a half to be a choice of
  // constants.
  dividend = hideInteger(emit, dividend);
  auto info = llvm::UnsignedDivisionByConstantInfo::get(divisor);
  Value quotient =
      multiplyHigh(emit, emit.lshr(dividend, info.PreShift), info.Magic);
  if (info.IsAdd)
    quotient = emit.add(emit.lshr(emit.sub(dividend, quotient), 1), quotient);
  return emit.lshr(quotient, info.PostShift);
}

static Value divideByConstant(Emitter &emit, Operation *op, Value dividend,
                              const APInt &divisor) {
  if (isa<LLVM::UDivOp>(op))
    return divideUnsigned(emit, dividend, divisor);
  if (isa<LLVM::URemOp>(op))
    return divisor.isPowerOf2()
               ? emit.bitAnd(dividend, divisor - 1)
               : emit.sub(dividend,
                          emit.mul(divideUnsigned(emit, dividend, divisor),
                                   divisor));
  Value sign = emit.ashr(dividend, 63);
  auto applySign = [&](Value value) {
    return emit.sub(emit.bitXor(value, sign), sign);
  };
  Value quotient =
      applySign(divideUnsigned(emit, applySign(dividend), divisor.abs()));
  return divisor.isNegative() ? emit.negate(quotient) : quotient;
}

static Value divideInBranch(Emitter &emit, Operation *op, Value dividend,
                            Value divisor) {
  bool wantsRemainder = isa<LLVM::URemOp>(op);
  // The test for 1 keeps the branch where the dividend is a large constant.
  Value isOne = emit.eq(divisor, 1);
  Value isLarge = emit.ne(emit.lshr(emit.bitOr(dividend, divisor), 32), 0);
  Value lhs = emit.resize(dividend, 32);
  Value rhs = emit.select(isLarge, 1, emit.resize(divisor, 32));
  Value small = emit.resize(emit.createNamed(wantsRemainder ? "urem" : "udiv",
                                             lhs.getType(), {lhs, rhs}),
                            64);
  if (!wantsRemainder)
    small = emit.select(isOne, dividend, small);
  return emit.ifThen(emit.select(isOne, 0, isLarge), small, [&] {
    return SmallVector<Value>{emit.createNamed(
        op->getName().stripDialect(), dividend.getType(), {dividend, divisor})};
  })[0];
}

static Value divideScalars(Emitter &emit, Operation *op, Value dividend,
                           Value divisor) {
  std::optional<APInt> known = getConstant(divisor);
  if (known && !known->isZero())
    return divideByConstant(emit, op, dividend, *known);
  return emit.callHelper(
      op->getName().stripDialect(), dividend.getType(), {dividend, divisor},
      [&](Emitter &inner, ValueRange operands) {
        return divideInBranch(inner, op, operands[0], operands[1]);
      });
}

namespace {
struct LowerLongDivision
    : RewritingPass<impl::LowerLongDivisionPassBase<LowerLongDivision>> {
  Outcome rewrite(ModuleOp module) override {
    auto isLongDivision = [](Operation *op) {
      return isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp>(op) &&
             getWidth(op->getResult(0)) == 64;
    };
    return expandOps(module, isLongDivision, [](Emitter &emit, Operation *op) {
      Value dividend = op->getOperand(0), divisor = op->getOperand(1);
      if (!isa<VectorType>(dividend.getType()))
        return Rewrite(divideScalars(emit, op, dividend, divisor));
      SmallVector<Value> lanes = emit.members(dividend);
      for (auto [lane, by] : llvm::zip_equal(lanes, emit.members(divisor)))
        lane = divideScalars(emit, op, lane, by);
      return Rewrite(emit.compose(dividend.getType(), lanes));
    });
  }
};
} // namespace
} // namespace mlir::spv
