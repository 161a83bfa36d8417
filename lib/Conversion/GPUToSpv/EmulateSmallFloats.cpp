//===- EmulateSmallFloats.cpp - Computes small floats in f32 --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The conversions follow from a format's `fltSemantics`, so that one pair of
// formulas serves every format of 4, 6 and 8 bits.
//
//===----------------------------------------------------------------------===//

#include "Atomics.h"
#include "DeviceForms.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EMULATESMALLFLOATSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

namespace {
struct Format {
  explicit Format(Type type)
      : semantics(
            cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics()),
        width(APFloat::semanticsSizeInBits(semantics)),
        fraction(APFloat::semanticsPrecision(semantics) - 1),
        bias(1 - APFloat::semanticsMinExponent(semantics)),
        largest(getBits(APFloat::getLargest(semantics))),
        hasInfinity(APFloat::semanticsHasInf(semantics)) {
    if (APFloat::semanticsHasNaN(semantics))
      nan = getBits(APFloat::getQNaN(semantics));
  }
  static int64_t getBits(const APFloat &number) {
    return static_cast<int64_t>(number.bitcastToAPInt().getZExtValue());
  }
  int64_t getMagnitudeMask() const { return llvm::maxIntN(width); }
  /// Whether the bits that would be -0 are the format's only NaN instead.
  bool hasOneZero() const { return nan > getMagnitudeMask(); }

  const llvm::fltSemantics &semantics;
  int64_t width, fraction, bias, largest;
  bool hasInfinity;
  std::optional<int64_t> nan;
};
} // namespace

/// `value` times 2 to the `power`.
static Value scale(DeviceBuilder &b, Value value, int64_t power) {
  TypedAttr factor = b.getFloatAttr(getElementTypeOrSelf(value),
                                    std::ldexp(1.0, static_cast<int>(power)));
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    factor = DenseElementsAttr::get(vector, factor);
  return b.make<arith::MulFOp>(value, arith::ConstantOp::create(b, factor));
}

static Value decode(DeviceBuilder &b, Value small) {
  Format from(small.getType()), to(b.getF32Type());
  Value bits = b.convert(b.toBits(small), b.getI32Type());
  auto c = [&](int64_t number) { return b.constantLike(bits, number); };
  Value magnitude = b.bitAnd(bits, c(from.getMagnitudeMask()));
  Value normal = b.add(b.shl(magnitude, c(to.fraction - from.fraction)),
                       c((to.bias - from.bias) << to.fraction));
  Value units = b.make<arith::UIToFPOp>(
      withElement(bits.getType(), b.getF32Type()), magnitude);
  Value result = b.select(
      b.ult(magnitude, c(int64_t{1} << from.fraction)),
      b.toBits(scale(b, units, 1 - from.bias - from.fraction)), normal);
  if (from.nan)
    result = b.select(from.hasOneZero() ? b.eq(bits, c(*from.nan))
                                        : b.ult(c(from.largest), magnitude),
                      c(*to.nan), result);
  if (from.hasInfinity)
    result = b.select(b.eq(magnitude, c(from.largest + 1)), c(to.largest + 1),
                      result);
  Value sign = b.shl(b.bitXor(bits, magnitude), c(to.width - from.width));
  return b.bitcast(b.bitOr(result, sign), b.getF32Type());
}

/// Rounds an f32 or f64 to nearest even.
static Value encode(DeviceBuilder &b, Value wide, Type element) {
  Format from(wide.getType()), to(element);
  Value bits = b.toBits(wide);
  auto c = [&](int64_t number) { return b.constantLike(bits, number); };
  Value magnitude = b.bitAnd(bits, c(from.getMagnitudeMask()));
  int64_t dropped = from.fraction - to.fraction;
  Value rebased = b.sub(magnitude, c((from.bias - to.bias) << from.fraction));
  Value odd = b.bitAnd(b.lshr(rebased, c(dropped)), c(1));
  Value normal =
      b.lshr(b.add(b.add(rebased, odd), c((int64_t{1} << (dropped - 1)) - 1)),
             c(dropped));

  Value isSubnormal =
      b.ult(magnitude, c((from.bias - to.bias + 1) << from.fraction));
  Value tiny = b.bitcast(b.select(isSubnormal, magnitude, c(0)),
                         getElementTypeOrSelf(wide));
  Value units =
      b.make<math::RoundEvenOp>(scale(b, tiny, to.bias - 1 + to.fraction));
  Value result = b.select(
      isSubnormal, b.make<arith::FPToUIOp>(bits.getType(), units), normal);

  int64_t nan = to.nan.value_or(to.largest);
  result = b.select(b.ult(c(to.largest), result),
                    c(to.hasInfinity ? to.largest + 1 : nan), result);
  if (to.hasInfinity)
    result = b.select(b.ult(c(from.largest + 1), magnitude), c(nan), result);
  Value withSign = b.bitOr(
      result, b.lshr(b.bitXor(bits, magnitude), c(from.width - to.width)));
  if (to.hasOneZero())
    withSign = b.select(b.eq(result, c(0)), result, withSign);
  return b.bitcast(b.convert(withSign, b.getIntegerType(to.width)), element);
}

/// f8E8M0FNU holds only an exponent, with the bias of f32. Its 0 is 2^-127.
static Value decodePowerOfTwo(DeviceBuilder &b, Value small) {
  Format from(small.getType()), to(b.getF32Type());
  Value bits = b.convert(b.toBits(small), b.getI32Type());
  auto c = [&](int64_t number) { return b.constantLike(bits, number); };
  Value result = b.shl(bits, c(to.fraction));
  // As an f32, both 2^-127 and the NaN have the fraction's first bit set.
  Value isAtEnd = b.bitOr(b.eq(bits, c(0)), b.ult(c(from.largest), bits));
  Value atEnd = b.bitOr(result, c(int64_t{1} << (to.fraction - 1)));
  return b.bitcast(b.select(isAtEnd, atEnd, result), b.getF32Type());
}

/// Rounds the magnitude of an f32 or f64 to f8E8M0FNU. A tie goes up.
static Value encodePowerOfTwo(DeviceBuilder &b, Value wide, Type element,
                              arith::RoundingMode mode) {
  Format from(wide.getType()), to(element);
  Value bits = b.toBits(wide);
  auto c = [&](int64_t number) { return b.constantLike(bits, number); };
  Value magnitude = b.bitAnd(bits, c(from.getMagnitudeMask()));
  int64_t unit = int64_t{1} << from.fraction;
  bool truncates = mode == arith::RoundingMode::toward_zero ||
                   mode == arith::RoundingMode::downward;
  int64_t increment = truncates                             ? 0
                      : mode == arith::RoundingMode::upward ? unit - 1
                                                            : unit / 2;
  // The least exponent of f8E8M0FNU, with the bias of the source.
  int64_t least = from.bias - Format(b.getF32Type()).bias;
  Value exponent = b.lshr(b.add(magnitude, c(increment)), c(from.fraction));
  Value result = b.sub(exponent, c(least));
  // Below 2^-126 an f32 is denormal, and its steps are twice as coarse.
  int64_t firstAboveLeast =
      (least + 1) * unit - (least == 0 ? increment / 2 : increment);
  result = b.select(b.ult(magnitude, c(firstAboveLeast)), c(0), result);
  Value nan = c(to.largest + 1);
  result = b.make<arith::MinUIOp>(result, truncates ? c(to.largest) : nan);
  result = b.select(b.ult(c(from.largest), magnitude), nan, result);
  return b.bitcast(b.convert(result, b.getIntegerType(to.width)), element);
}

static bool isPowerOfTwoFormat(Type type) {
  return isa<Float8E8M0FNUType>(getElementTypeOrSelf(type));
}

/// A scale that is a wider float gives just its exponent, as in the MX formats.
static void truncateScale(Operation *scaling) {
  OpOperand &scale = scaling->getOpOperand(1);
  Type type = scale.get().getType();
  if (isSmallFloat(type))
    return;
  DeviceBuilder builder(scaling);
  auto power = arith::TruncFOp::create(
      builder, withElement(type, builder.getType<Float8E8M0FNUType>()),
      scale.get());
  power.setRoundingmode(arith::RoundingMode::toward_zero);
  scale.set(power);
}

/// The fma of small floats that were extended to f32. An inexact result gets a
/// last bit of one, so that the rounding that follows cannot take it for a tie.
static Value fmaRoundedToOdd(DeviceBuilder &b, ValueRange operands) {
  auto minus = [&](Value lhs, Value rhs) {
    return b.make<arith::SubFOp>(lhs, rhs);
  };
  // The product is exact, so Knuth's two-sum gives the error of the sum.
  Value product = b.make<arith::MulFOp>(operands[0], operands[1]);
  Value sum = b.make<arith::AddFOp>(product, operands[2]);
  Value addendPart = minus(sum, product);
  Value productError = minus(product, minus(sum, addendPart));
  Value error =
      b.make<arith::AddFOp>(productError, minus(operands[2], addendPart));

  Value bits = b.toBits(sum);
  auto c = [&](int64_t number) { return b.constantLike(bits, number); };
  Value isTooLarge = b.lshr(b.bitXor(bits, b.toBits(error)), c(31));
  Value odd = b.bitOr(b.sub(bits, isTooLarge), c(1));
  Value isInexact = b.make<arith::CmpFOp>(arith::CmpFPredicate::ONE, error,
                                          b.bitcast(c(0), b.getF32Type()));
  return b.bitcast(b.select(isInexact, odd, bits), b.getF32Type());
}

static bool hasSmallFloats(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isSmallFloat) ||
         llvm::any_of(op->getResultTypes(), isSmallFloat);
}

static bool computes(Operation *op) {
  return isa<vector::FMAOp>(op) ||
         (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
          !isa<arith::BitcastOp, arith::ConstantOp, arith::ExtFOp,
               arith::SelectOp, arith::TruncFOp, math::IsNormalOp>(op));
}

bool spv::device::computesSmallFloats(Operation *op) {
  return hasSmallFloats(op) &&
         (computes(op) ||
          isa<arith::ExtFOp, arith::TruncFOp, vector::ReductionOp>(op));
}

static void computeInF32(Operation *op) {
  DeviceBuilder builder(op);
  Type f32 = builder.getF32Type();
  for (OpOperand &operand : op->getOpOperands())
    if (isSmallFloat(operand.get().getType()))
      operand.set(builder.convert(operand.get(), f32));
  builder.setInsertionPointAfter(op);
  for (OpResult result : op->getResults()) {
    Type type = result.getType();
    if (!isSmallFloat(type))
      continue;
    result.setType(withElement(type, f32));
    auto rounded = arith::TruncFOp::create(builder, type, result);
    result.replaceAllUsesExcept(rounded, rounded);
  }
  if (isa<math::FmaOp, vector::FMAOp>(op)) {
    builder.setInsertionPoint(op);
    replaceOp(op, fmaRoundedToOdd(builder, op->getOperands()));
  }
}

static LogicalResult lowerConversion(Operation *op) {
  DeviceBuilder builder(op);
  Value value = op->getOperand(0);
  Type element = getElementTypeOrSelf(op->getResult(0));
  constexpr auto kNearestEven = arith::RoundingMode::to_nearest_even;
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  arith::RoundingMode mode =
      truncation ? truncation.getRoundingmode().value_or(kNearestEven)
                 : kNearestEven;
  if (mode != kNearestEven && !isPowerOfTwoFormat(element))
    return emitError(op->getLoc(), "a conversion to ")
           << element << " can only round to nearest even";
  if (isPowerOfTwoFormat(value.getType()))
    value = decodePowerOfTwo(builder, value);
  else if (isSmallFloat(value.getType()))
    value = decode(builder, value);
  else if (!getElementTypeOrSelf(value).isF64())
    value = builder.convert(value, builder.getF32Type());

  if (isPowerOfTwoFormat(element))
    value = encodePowerOfTwo(builder, value, element, mode);
  else if (isSmallFloat(element))
    value = encode(builder, value, element);
  else
    value = builder.convert(value, element);
  replaceOp(op, value);
  return success();
}

namespace {
struct EmulateSmallFloatsPass
    : Stage<spv::impl::EmulateSmallFloatsPassBase<EmulateSmallFloatsPass>> {
  LogicalResult run(ModuleOp module) override {
    auto find = [&](function_ref<bool(Operation *)> test) {
      SmallVector<Operation *> found;
      module.walk([&](Operation *op) {
        if (hasSmallFloats(op) && test(op))
          found.push_back(op);
      });
      return found;
    };
    if (find([](Operation *) { return true; }).empty())
      return success();
    for (Operation *op : find(kElementwiseVectors.isBrokenBy))
      if (failed(requireForms(op, getArgument(), kElementwiseVectors)))
        return failure();

    for (Operation *op : find(llvm::IsaPred<memref::AtomicRMWOp>))
      makeGeneric(cast<memref::AtomicRMWOp>(op));
    for (Operation *op :
         collect<arith::ScalingExtFOp, arith::ScalingTruncFOp>(module))
      truncateScale(op);
    RewritePatternSet scaling(&getContext());
    arith::populateExpandScalingExtTruncPatterns(scaling);
    applyPatterns(module, std::move(scaling));
    for (Operation *op : find(computes))
      computeInF32(op);
    for (Operation *op : find(llvm::IsaPred<arith::ExtFOp, arith::TruncFOp>))
      if (failed(lowerConversion(op)))
        return failure();
    return success();
  }
};
} // namespace
