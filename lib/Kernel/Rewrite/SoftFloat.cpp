//===- SoftFloat.cpp - Float conversions and bit counts in integer code ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"

#include "SpvDialect/Kernel/IR/Legality.h"

namespace mlir::spv {

using llvm::RoundingMode;

FloatFormat::FloatFormat(Type type) {
  const llvm::fltSemantics &semantics =
      cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics();
  width = APFloat::semanticsSizeInBits(semantics);
  fraction = APFloat::semanticsPrecision(semantics) - 1;
  bias = APFloat::semanticsMaxExponent(semantics);
}

Value addSignedZero(Emitter &emit, Value value) {
  Value zero = emit.intrinsic("copysign", {emit.zero(value.getType()), value});
  return emit.create<LLVM::FAddOp>(value, zero);
}

SmallVector<Value> splitIntoLegalPieces(Emitter &emit, Value value) {
  unsigned width = getWidth(value), pieceWidth = getContainerWidth(width);
  SmallVector<Value> pieces;
  for (unsigned low = 0; low < width; low += pieceWidth)
    pieces.push_back(emit.resize(emit.lshr(value, low), pieceWidth));
  return pieces;
}

Value countLeadingZeros(Emitter &emit, Value value) {
  int64_t width = getWidth(value), end = 0;
  Value count = emit.constant(withIntegerWidth(value.getType(), 32), width);
  for (Value piece : splitIntoLegalPieces(emit, value)) {
    end += getWidth(piece);
    Value inPiece = emit.resize(emit.intrinsic("ctlz", piece), 32);
    count =
        emit.select(emit.eq(piece, 0), count, emit.add(inPiece, width - end));
  }
  return count;
}

/// Rounds away the low `dropped` bits of `significand`, and gives the float's
/// bits without the sign. The biased `exponent` is at least 1. The hidden bit,
/// and any carry from rounding, add themselves to the exponent field.
static Value roundMagnitude(Emitter &emit, Value negative, Value exponent,
                            Value significand, Value dropped,
                            const FloatFormat &to, RoundingMode mode) {
  Type type = significand.getType();
  unsigned width = getWidth(type);
  Value kept = emit.lshr(significand, dropped);
  Value unit = emit.shl(emit.constant(type, 1), dropped);
  Value rest = emit.bitAnd(significand, emit.sub(unit, 1));
  Value half = emit.lshr(unit, 1);

  Value increments;
  Value limit = emit.constant(type, to.getInfinity().zext(width));
  if (mode == RoundingMode::NearestTiesToEven) {
    increments = emit.ugt(emit.add(rest, emit.bitAnd(kept, 1)), half);
  } else if (mode == RoundingMode::NearestTiesToAway) {
    increments = emit.compare(Predicate::uge, rest, half);
  } else {
    Value outwards = emit.zero(negative.getType());
    if (mode != RoundingMode::TowardZero)
      outwards = emit.bitXor(negative, mode == RoundingMode::TowardPositive);
    increments = emit.bitAnd(outwards, emit.ne(rest, 0));
    limit = emit.select(outwards, limit, emit.sub(limit, 1));
  }

  exponent = emit.pick(Predicate::ult, exponent, 2 * to.bias + 1);
  Value bits = emit.add(emit.shl(emit.sub(exponent, 1), to.fraction), kept);
  bits = emit.add(bits, emit.resize(increments, width));
  return emit.pick(Predicate::ult, bits, limit);
}

static Value attachSign(Emitter &emit, Value negative, Value magnitude,
                        const FloatFormat &format) {
  Value sign = emit.shl(emit.resize(negative, format.width), format.width - 1);
  return emit.bitOr(emit.resize(magnitude, format.width), sign);
}

Value narrowFloat(Emitter &emit, Value bits, const FloatFormat &from,
                  const FloatFormat &to, RoundingMode mode) {
  Value negative = emit.isNegative(bits);
  Value magnitude = emit.bitAnd(bits, ~from.getSignBit());
  Value fraction = emit.bitAnd(bits, from.getHiddenBit() - 1);
  Value field = emit.lshr(magnitude, from.fraction);
  Value significand = emit.select(emit.eq(field, 0), fraction,
                                  emit.bitOr(fraction, from.getHiddenBit()));

  // Each step that the exponent lies below 1 drops one more bit.
  Value exponent =
      emit.add(emit.pick(Predicate::ugt, field, 1), to.bias - from.bias);
  Value clamped = emit.pick(Predicate::sgt, exponent, 1);
  unsigned excess = from.fraction - to.fraction;
  Value dropped = emit.add(emit.sub(clamped, exponent), excess);
  dropped = emit.pick(Predicate::ult, dropped, from.fraction + 2);
  Value finite =
      roundMagnitude(emit, negative, clamped, significand, dropped, to, mode);

  APInt infinity = to.getInfinity().zext(from.width);
  Value nan = emit.bitOr(emit.lshr(fraction, excess),
                         infinity | to.getQuietBit().zext(from.width));
  Value special = emit.select(emit.eq(fraction, 0), infinity, nan);
  Value isFinite = emit.ult(magnitude, from.getInfinity());
  return attachSign(emit, negative, emit.select(isFinite, finite, special), to);
}

Value roundToNarrowFloat(Emitter &emit, Value value, const FloatFormat &to,
                         RoundingMode mode) {
  FloatFormat from(value.getType());
  Value bits = emit.toBits(value);
  if (mode != RoundingMode::NearestTiesToEven)
    return narrowFloat(emit, bits, from, to, mode);

  // This is right for a normal result, for overflow and for underflow to zero.
  // Between formats of one range, it is right for denormals too.
  int64_t excess = from.fraction - to.fraction;
  Value magnitude = emit.bitAnd(bits, ~from.getSignBit());
  APInt rebias = from.getHiddenBit() * (from.bias - to.bias);
  APInt almostHalf = APInt::getLowBitsSet(from.width, excess - 1);
  Value sum = emit.add(emit.add(magnitude, almostHalf - rebias),
                       emit.bitAnd(emit.lshr(bits, excess), 1));
  Value rounded = emit.pick(Predicate::sgt, emit.ashr(sum, excess), 0);
  rounded =
      emit.pick(Predicate::slt, rounded, to.getInfinity().zext(from.width));
  Value sign = emit.bitAnd(emit.lshr(bits, from.width - to.width),
                           to.getSignBit().zext(from.width));
  Value usual = emit.resize(emit.bitOr(rounded, sign), to.width);

  Value isRare = emit.ugt(magnitude, from.getInfinity());
  if (from.bias != to.bias) {
    APInt halfOfLeast = rebias - from.getHiddenBit() * to.fraction;
    isRare =
        emit.bitOr(isRare, emit.ult(emit.sub(magnitude, halfOfLeast),
                                    from.getHiddenBit() * (to.fraction + 1)));
  }
  SmallVector<Value> lanes = emit.lanes(isRare);
  for (Value lane : llvm::drop_begin(lanes))
    lanes[0] = emit.bitOr(lanes[0], lane);
  return emit.ifThen(lanes[0], usual, [&]() -> SmallVector<Value> {
    return {narrowFloat(emit, bits, from, to, mode)};
  })[0];
}

Value integerToFloat(Emitter &emit, Value integer, bool isSigned,
                     const FloatFormat &to, RoundingMode mode) {
  unsigned workWidth = std::max(to.width, 32U);
  unsigned width = std::max(getWidth(integer), workWidth);
  integer = emit.resize(integer, width, isSigned);
  Value negative = isSigned ? emit.isNegative(integer)
                            : emit.zero(withIntegerWidth(integer.getType(), 1));
  Value magnitude = emit.negateIf(negative, integer);

  // Move the leading one to the top, and fold what does not fit into one bit.
  Value zeros = countLeadingZeros(emit, emit.bitOr(magnitude, 1));
  Value normal = emit.shl(magnitude, emit.resize(zeros, width));
  unsigned excess = width - workWidth;
  Value sticky =
      emit.ne(emit.bitAnd(normal, APInt::getLowBitsSet(width, excess)), 0);
  Value significand =
      emit.bitOr(emit.resize(emit.lshr(normal, excess), workWidth),
                 emit.resize(sticky, workWidth));

  Type type = significand.getType();
  Value exponent = emit.sub(emit.constant(type, width - 1 + to.bias),
                            emit.resize(zeros, workWidth));
  Value dropped = emit.constant(type, workWidth - 1 - to.fraction);
  Value bits =
      roundMagnitude(emit, negative, exponent, significand, dropped, to, mode);
  bits = emit.select(emit.eq(significand, 0), 0, bits);
  return attachSign(emit, negative, bits, to);
}

Value floatToWideInteger(Emitter &emit, Value bits, const FloatFormat &from,
                         unsigned width) {
  Value field = emit.lshr(emit.bitAnd(bits, ~from.getSignBit()), from.fraction);
  Value significand = emit.bitOr(emit.bitAnd(bits, from.getHiddenBit() - 1),
                                 from.getHiddenBit());
  Value scale = emit.sub(field, from.bias + from.fraction);
  Value left = emit.pick(Predicate::sgt, scale, 0);
  Value right =
      emit.pick(Predicate::ult, emit.sub(left, scale), from.width - 1);
  Value magnitude = emit.shl(emit.resize(emit.lshr(significand, right), width),
                             emit.resize(left, width));
  return emit.negateIf(emit.isNegative(bits), magnitude);
}

} // namespace mlir::spv
