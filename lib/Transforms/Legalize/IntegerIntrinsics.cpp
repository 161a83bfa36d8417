//===- IntegerIntrinsics.cpp - Expansions of integer intrinsics -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv::legalize {

/// In each pair of intrinsics, the signed one starts with `s`.
static bool isSigned(const Intrinsic &call) { return call.name[0] == 's'; }

static bool isNativeWidth(const Intrinsic &call) {
  return !call.isCall() && isArithmeticWidth(getWidth(call.getType()));
}

/// Gives a call of a native intrinsic the form of an op, and expands the rest.
template <Rewrite (*Expand)(Emitter &, const Intrinsic &), unsigned NumOperands>
static Rewrite expandUnlessNative(Emitter &emit, const Intrinsic &call) {
  if (!isArithmeticWidth(getWidth(call.getType())))
    return Expand(emit, call);
  return emit.intrinsic(call.name, call.getOperands().take_front(NumOperands));
}

/// PoCL takes the result of `s_abs` to be non-negative, which it is not for the
/// lowest value.
static bool isNativeAbs(const Intrinsic &call) {
  return isNativeWidth(call) && call.getImmediate(1, "is_int_min_poison") != 0;
}

static Rewrite expandAbs(Emitter &emit, const Intrinsic &call) {
  return emit.negateIf(emit.isNegative(call[0]), call[0]);
}

static Rewrite expandMinMax(Emitter &emit, const Intrinsic &call) {
  Predicate less = isSigned(call) ? Predicate::slt : Predicate::ult;
  Value ordered = emit.compare(less, call[0], call[1]);
  bool isMax = call.name.ends_with("max");
  return emit.select(ordered, call[isMax], call[!isMax]);
}

static Rewrite expandThreeWayCompare(Emitter &emit, const Intrinsic &call) {
  Predicate less = isSigned(call) ? Predicate::slt : Predicate::ult;
  unsigned width = getWidth(call.getType());
  Value above = emit.resize(emit.compare(less, call[1], call[0]), width);
  return emit.select(emit.compare(less, call[0], call[1]), -1, above);
}

//===----------------------------------------------------------------------===//
// Bits
//===----------------------------------------------------------------------===//

static Rewrite expandBitCount(Emitter &emit, const Intrinsic &call) {
  unsigned width = getWidth(call[0]);
  if (call.name == "ctlz")
    return emit.resize(countLeadingZeros(emit, call[0]), width);

  Value bits = call[0];
  if (call.name == "cttz")
    bits = emit.bitAnd(emit.bitNot(bits), emit.sub(bits, 1));
  Value count = emit.zero(withIntegerWidth(bits.getType(), 32));
  for (Value piece : splitIntoLegalPieces(emit, bits))
    count = emit.add(count, emit.resize(emit.intrinsic("ctpop", piece), 32));
  return emit.resize(count, width);
}

/// Swaps ever smaller halves, down to bytes or bits.
static Rewrite expandReversal(Emitter &emit, const Intrinsic &call) {
  unsigned unit = call.name == "bswap" ? 8 : 1;
  SmallVector<Value> pieces = splitIntoLegalPieces(emit, call[0]);
  unsigned pieceWidth = getWidth(pieces[0]);
  unsigned paddedWidth = pieceWidth * pieces.size();

  Value result = emit.zero(withIntegerWidth(call.getType(), paddedWidth));
  unsigned position = paddedWidth;
  for (Value piece : pieces) {
    for (unsigned step = pieceWidth / 2; step >= unit; step /= 2) {
      APInt low =
          APInt::getSplat(pieceWidth, APInt::getLowBitsSet(2 * step, step));
      Value up = emit.shl(emit.bitAnd(piece, low), step);
      piece = emit.bitOr(up, emit.bitAnd(emit.lshr(piece, step), low));
    }
    position -= pieceWidth;
    result =
        emit.bitOr(result, emit.shl(emit.resize(piece, paddedWidth), position));
  }
  unsigned width = getWidth(call[0]);
  return emit.resize(emit.lshr(result, paddedWidth - width), width);
}

static Rewrite expandFunnelShift(Emitter &emit, const Intrinsic &call) {
  Type type = call.getType();
  unsigned width = getWidth(type);
  bool left = call.name == "fshl";
  if (width == 1)
    return call[!left];

  Value amount;
  if (std::optional<APInt> known = getConstant(call[2]))
    amount = emit.constant(type, static_cast<int64_t>(known->urem(width)));
  else if (llvm::isPowerOf2_32(width))
    amount = emit.bitAnd(call[2], width - 1);
  else
    amount = emit.create<LLVM::URemOp>(call[2], emit.constant(type, width));

  // Drivers recognize a rotation in this form.
  if (call[0] == call[1] && (width == 32 || width == 64)) {
    Value back = emit.bitAnd(emit.negate(amount), width - 1);
    Value high = emit.shl(call[0], left ? amount : back);
    return emit.bitOr(high, emit.lshr(call[0], left ? back : amount));
  }

  // Two steps, because a shift by the whole width would be poison.
  Value opposite = emit.sub(emit.constant(type, width - 1), amount);
  Value high = left ? emit.shl(call[0], amount)
                    : emit.shl(emit.shl(call[0], 1), opposite);
  Value low = left ? emit.lshr(emit.lshr(call[1], 1), opposite)
                   : emit.lshr(call[1], amount);
  return emit.bitOr(high, low);
}

static Rewrite expandCarrylessMultiply(Emitter &emit, const Intrinsic &call) {
  Value count = emit.word(getWidth(call.getType()));
  return emit.repeatUntil(
      {emit.zero(call.getType()), call[0], call[1], count},
      [&](MutableArrayRef<Value> state) {
        Value term = emit.select(emit.resize(state[2], 1), state[1], 0);
        state[0] = emit.bitXor(state[0], term);
        state[1] = emit.add(state[1], state[1]);
        state[2] = emit.lshr(state[2], getWidth(state[2]) > 1);
        state[3] = emit.sub(state[3], 1);
        return emit.eq(state[3], 0);
      })[0];
}

//===----------------------------------------------------------------------===//
// Overflow and saturation
//===----------------------------------------------------------------------===//

/// The wrapped result of `[su]{add,sub,mul,shl}.*`, and whether it overflowed.
static std::pair<Value, Value> computeWithOverflow(Emitter &emit,
                                                   const Intrinsic &call) {
  StringRef operation = call.name.substr(1, 3);
  Value lhs = call[0], rhs = call[1];
  unsigned width = getWidth(lhs);
  bool sign = isSigned(call);
  if (operation == "mul") {
    Value product = emit.mul(emit.resize(lhs, 2 * width, sign),
                             emit.resize(rhs, 2 * width, sign));
    Value result = emit.resize(product, width);
    return {result, emit.ne(product, emit.resize(result, 2 * width, sign))};
  }
  if (operation == "shl") {
    Value result = emit.shl(lhs, rhs);
    Value back = sign ? emit.ashr(result, rhs) : emit.lshr(result, rhs);
    return {result, emit.ne(back, lhs)};
  }
  bool adds = operation == "add";
  Value result = adds ? emit.add(lhs, rhs) : emit.sub(lhs, rhs);
  if (!sign)
    return {result, adds ? emit.ult(result, lhs) : emit.ult(lhs, rhs)};
  Value flipped = emit.bitXor(result, lhs);
  Value possible = emit.bitXor(rhs, adds ? result : lhs);
  return {result, emit.isNegative(emit.bitAnd(flipped, possible))};
}

static Rewrite expandWithOverflow(Emitter &emit, const Intrinsic &call) {
  auto [result, overflow] = computeWithOverflow(emit, call);
  return emit.compose(call.getType(), {result, overflow});
}

static Rewrite expandSaturating(Emitter &emit, const Intrinsic &call) {
  auto [result, overflow] = computeWithOverflow(emit, call);
  if (!isSigned(call))
    return emit.select(overflow, call.name == "usub.sat" ? 0 : -1, result);
  // An overflow is always on the side of the first operand.
  unsigned width = getWidth(result);
  Value limit = emit.bitXor(emit.ashr(call[0], width - 1),
                            APInt::getSignedMaxValue(width));
  return emit.select(overflow, limit, result);
}

Rewrite expandToComparisons(Emitter &emit, const Intrinsic &call) {
  if (call.name == "abs")
    return expandAbs(emit, call);
  return call.name.ends_with(".sat") ? expandSaturating(emit, call)
                                     : expandMinMax(emit, call);
}

/// Works at twice the width, and rounds down as LLVM's own targets do.
static Rewrite expandFixedPoint(Emitter &emit, const Intrinsic &call) {
  unsigned width = getWidth(call.getType()), wide = 2 * width;
  auto scale = static_cast<int64_t>(call.getImmediate(2));
  bool sign = isSigned(call);
  Value lhs = emit.resize(call[0], wide, sign);
  Value rhs = emit.resize(call[1], wide, sign);

  Value result;
  if (call.name.contains("mul")) {
    result = emit.mul(lhs, rhs);
    result = sign ? emit.ashr(result, scale) : emit.lshr(result, scale);
  } else if (!sign) {
    result = emit.create<LLVM::UDivOp>(emit.shl(lhs, scale), rhs);
  } else {
    lhs = emit.shl(lhs, scale);
    result = emit.create<LLVM::SDivOp>(lhs, rhs);
    Value inexact = emit.ne(emit.mul(result, rhs), lhs);
    Value negative = emit.isNegative(emit.bitXor(lhs, rhs));
    result =
        emit.sub(result, emit.resize(emit.bitAnd(inexact, negative), wide));
  }

  if (call.name.ends_with(".sat") && sign) {
    APInt highest = APInt::getSignedMaxValue(width).sext(wide);
    result = emit.pick(Predicate::slt, result, highest);
    result = emit.pick(Predicate::sgt, result, ~highest);
  } else if (call.name.ends_with(".sat")) {
    result =
        emit.pick(Predicate::ult, result, APInt::getLowBitsSet(wide, width));
  }
  return emit.resize(result, width);
}

ArrayRef<Expansion> getIntegerExpansions() {
  static constexpr Expansion kTable[] = {
      {"abs", expandAbs, isNativeAbs},
      {"smin smax umin umax", expandUnlessNative<expandMinMax, 2>,
       isNativeWidth},
      {"ctlz cttz ctpop", expandUnlessNative<expandBitCount, 1>, isNativeWidth},
      {"sadd.sat ssub.sat uadd.sat usub.sat",
       expandUnlessNative<expandSaturating, 2>, isNativeWidth},
      {"sshl.sat ushl.sat", expandSaturating},
      {"scmp ucmp", expandThreeWayCompare},
      {"bswap bitreverse", expandReversal},
      {"fshl fshr", expandFunnelShift},
      {"clmul", expandCarrylessMultiply},
      {"sadd.with.overflow ssub.with.overflow smul.with.overflow "
       "uadd.with.overflow usub.with.overflow umul.with.overflow",
       expandWithOverflow},
      {"smul.fix umul.fix sdiv.fix udiv.fix "
       "smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat",
       expandFixedPoint},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
