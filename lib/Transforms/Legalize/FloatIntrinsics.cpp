//===- FloatIntrinsics.cpp - Expansions of floating-point intrinsics ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "llvm/ADT/FloatingPointMode.h"

namespace mlir::spv::legalize {

static Value isNaN(Emitter &emit, Value value) {
  return emit.compare(FloatPredicate::uno, value, value);
}

/// Half and bfloat as float, which holds them exactly; other types unchanged.
static Value extendToFloat(Emitter &emit, Value value) {
  if (getWidth(value) >= 32)
    return value;
  return emit.create<LLVM::FPExtOp>(
      withElement(value.getType(), emit.getF32Type()), value);
}

static bool isOwnOp(const Intrinsic &call) { return !call.isCall(); }

static Rewrite turnCallIntoOp(Emitter &emit, const Intrinsic &call) {
  Value result = emit.intrinsic(call.name, call.getOperands());
  result.getDefiningOp()->setAttr(
      "fastmathFlags", LLVM::FastmathFlagsAttr::get(call.op->getContext(),
                                                    call.getFastmathFlags()));
  return result;
}

static bool hasNativeExponent(const Intrinsic &call) {
  return isOwnOp(call) && call[1].getType().isInteger(32);
}

/// Gives `ldexp` and `powi` a scalar i32 exponent.
static Rewrite expandExponent(Emitter &emit, const Intrinsic &call) {
  Value exponent = call[1];
  if (isa<VectorType>(exponent.getType())) {
    SmallVector<Value> lanes = emit.members(call[0]);
    for (auto [lane, each] : llvm::zip_equal(lanes, emit.members(exponent)))
      lane = emit.intrinsic(call.name, {lane, each});
    return emit.compose(call.getType(), lanes);
  }
  if (getWidth(exponent) > 32) {
    if (call.name == "powi")
      return call.refuse() << "takes an exponent of at most 32 bits";
    // Far beyond the range of any format, the exact value no longer matters.
    exponent = emit.pick(Predicate::slt, exponent, INT16_MAX);
    exponent = emit.pick(Predicate::sgt, exponent, INT16_MIN);
  }
  return emit.intrinsic(
      call.name, {call[0], emit.resize(exponent, 32, /*isSigned=*/true)});
}

/// `minimum` and `maximum` pass a NaN on, and their `num` forms ignore it. All
/// of them order -0 before +0.
static Rewrite expandMinimumMaximum(Emitter &emit, const Intrinsic &call) {
  Value lhs = call[0], rhs = call[1];
  bool isMax = call.name.starts_with("max");
  Value before =
      emit.compare(isMax ? FloatPredicate::ogt : FloatPredicate::olt, lhs, rhs);
  Value result = emit.select(before, lhs, rhs);

  LLVM::FastmathFlags flags = call.getFastmathFlags();
  if (!bitEnumContainsAll(flags, LLVM::FastmathFlags::nsz)) {
    Value left = emit.toBits(lhs), right = emit.toBits(rhs);
    Value merged = isMax ? emit.bitAnd(left, right) : emit.bitOr(left, right);
    result = emit.select(emit.compare(FloatPredicate::oeq, lhs, rhs),
                         emit.bitcast(merged, call.getType()), result);
  }
  if (bitEnumContainsAll(flags, LLVM::FastmathFlags::nnan))
    return result;

  Value givesNaN;
  if (call.name.ends_with("num")) {
    result = emit.select(isNaN(emit, rhs), lhs, result);
    givesNaN = isNaN(emit, result);
  } else {
    givesNaN = emit.compare(FloatPredicate::uno, lhs, rhs);
  }
  Value nan = emit.floatConstant(call.getType(),
                                 APFloat::getQNaN(APFloat::IEEEdouble()));
  return emit.select(givesNaN, nan, result);
}

static Rewrite expandCanonicalize(Emitter &emit, const Intrinsic &call) {
  Value quiet = emit.bitOr(emit.toBits(call[0]),
                           FloatFormat(call.getType()).getQuietBit());
  return emit.select(isNaN(emit, call[0]), emit.bitcast(quiet, call.getType()),
                     call[0]);
}

/// Each class is a range of magnitudes.
static Rewrite expandIsFPClass(Emitter &emit, const Intrinsic &call) {
  FloatFormat format(call[0].getType());
  APInt zero = APInt::getZero(format.width), infinity = format.getInfinity();
  APInt firstQuiet = infinity | format.getQuietBit();
  const struct {
    unsigned positive, negative;
    APInt begin, end;
  } classes[] = {
      {llvm::fcPosZero, llvm::fcNegZero, zero, zero + 1},
      {llvm::fcPosSubnormal, llvm::fcNegSubnormal, zero + 1,
       format.getHiddenBit()},
      {llvm::fcPosNormal, llvm::fcNegNormal, format.getHiddenBit(), infinity},
      {llvm::fcPosInf, llvm::fcNegInf, infinity, infinity + 1},
      {llvm::fcSNan, llvm::fcSNan, infinity + 1, firstQuiet},
      {llvm::fcQNan, llvm::fcQNan, firstQuiet, format.getSignBit()},
  };

  uint64_t wanted = call.getImmediate(1, "bit");
  Value bits = emit.toBits(call[0]);
  Value magnitude = emit.bitAnd(bits, ~format.getSignBit());
  Value result = emit.zero(call.getType());
  for (const auto &range : classes) {
    bool positive = wanted & range.positive, negative = wanted & range.negative;
    if (!positive && !negative)
      continue;
    APInt begin = positive ? range.begin : range.begin | format.getSignBit();
    Value offset = emit.sub(positive && negative ? magnitude : bits, begin);
    result = emit.bitOr(result, emit.ult(offset, range.end - range.begin));
  }
  return result;
}

/// Works on the bits, so that denormals survive on any device.
static Rewrite expandFrexp(Emitter &emit, const Intrinsic &call) {
  FloatFormat format(call[0].getType());
  Value bits = emit.toBits(call[0]);
  Value magnitude = emit.bitAnd(bits, ~format.getSignBit());
  Value zeros = emit.intrinsic("ctlz", emit.bitOr(magnitude, 1));
  Value shift = emit.pick(
      Predicate::sgt, emit.sub(zeros, format.width - 1 - format.fraction), 0);
  Value normal = emit.shl(magnitude, shift);

  Value exponent = emit.sub(emit.lshr(normal, format.fraction), shift);
  exponent = emit.sub(exponent, format.bias - 1);
  Value fraction = emit.bitOr(emit.bitAnd(normal, format.getHiddenBit() - 1),
                              format.getHiddenBit() * (format.bias - 1));
  fraction = emit.bitOr(fraction, emit.bitAnd(bits, format.getSignBit()));

  Value regular = emit.ult(emit.sub(magnitude, 1), format.getInfinity() - 1);
  fraction = emit.select(regular, fraction, bits);
  exponent = emit.resize(emit.select(regular, exponent, 0),
                         getWidth(getMemberType(call.getType(), 1)),
                         /*isSigned=*/true);
  return emit.compose(call.getType(),
                      {emit.bitcast(fraction, call[0].getType()), exponent});
}

static Rewrite expandModf(Emitter &emit, const Intrinsic &call) {
  Value whole = emit.intrinsic("trunc", call[0]);
  // The difference would be NaN for an infinity.
  Value isWhole = emit.compare(FloatPredicate::oeq, call[0], whole);
  Value difference = emit.create<LLVM::FSubOp>(call[0], whole);
  Value rest = emit.select(isWhole, emit.zero(whole.getType()), difference);
  return emit.compose(call.getType(),
                      {emit.intrinsic("copysign", {rest, call[0]}), whole});
}

static Rewrite expandSincos(Emitter &emit, const Intrinsic &call) {
  return emit.compose(call.getType(), {emit.intrinsic("sin", call[0]),
                                       emit.intrinsic("cos", call[0])});
}

/// Takes whole and half turns off exactly, before pi brings in an error.
static Rewrite expandSincosPi(Emitter &emit, const Intrinsic &call) {
  Value angle = extendToFloat(emit, call[0]);
  Type type = angle.getType();
  auto number = [&](double value) { return emit.floatConstant(type, value); };
  auto times = [&](Value value, double factor) -> Value {
    return emit.create<LLVM::FMulOp>(value, number(factor));
  };
  auto minus = [&](Value lhs, Value rhs) -> Value {
    return emit.create<LLVM::FSubOp>(lhs, rhs);
  };
  // sin(pi * x) for x from -1 to 1, by its symmetry about 1/2.
  auto sinPi = [&](Value x) {
    Value size = emit.intrinsic("fabs", x);
    Value mirrored = minus(number(1), size);
    Value nearer = emit.select(
        emit.compare(FloatPredicate::olt, mirrored, size), mirrored, size);
    Value sine = emit.intrinsic("sin", times(nearer, llvm::numbers::pi));
    return emit.intrinsic("copysign", {sine, x});
  };

  Value x = minus(angle, times(emit.intrinsic("rint", times(angle, 0.5)), 2));
  Value sine = sinPi(x);
  sine = emit.select(emit.compare(FloatPredicate::oeq, sine, number(0)),
                     emit.intrinsic("copysign", {number(0), angle}), sine);
  Value cosine = sinPi(minus(number(0.5), emit.intrinsic("fabs", x)));
  SmallVector<Value> results = {sine, cosine};
  if (type != call[0].getType())
    for (Value &result : results)
      result = emit.create<LLVM::FPTruncOp>(call[0].getType(), result);
  return emit.compose(call.getType(), results);
}

static Rewrite expandRoundToInteger(Emitter &emit, const Intrinsic &call) {
  Value whole =
      emit.intrinsic(call.name.ends_with("round") ? "round" : "rint", call[0]);
  return emit.create<LLVM::FPToSIOp>(call.getType(), whole).getResult();
}

static Rewrite expandSaturatingConversion(Emitter &emit,
                                          const Intrinsic &call) {
  Value value = extendToFloat(emit, call[0]);
  Type type = value.getType();
  unsigned width = getWidth(call.getType());
  bool isSigned = call.name == "fptosi.sat";
  APInt highest = APInt::getLowBitsSet(width, width - isSigned);

  // Both bounds are powers of two, so a float holds them or is infinite.
  APFloat end = llvm::scalbn(APFloat(1.0), static_cast<int>(width - isSigned),
                             APFloat::rmNearestTiesToEven);
  Value above =
      emit.compare(FloatPredicate::oge, value, emit.floatConstant(type, end));
  Value below =
      emit.compare(FloatPredicate::ole, value,
                   isSigned ? emit.floatConstant(type, -end) : emit.zero(type));
  Value result =
      emit.createNamed(isSigned ? "fptosi" : "fptoui", call.getType(), value);
  result = emit.select(isNaN(emit, value), 0, result);
  return emit.select(above, highest, emit.select(below, ~highest, result));
}

static Rewrite expandHalfBits(Emitter &emit, const Intrinsic &call) {
  Type half = emit.getF16Type();
  if (call.name == "convert.to.fp16")
    return emit.toBits(emit.create<LLVM::FPTruncOp>(half, call[0]));
  return emit.createNamed("fpext", call.getType(), emit.bitcast(call[0], half));
}

/// A device raises no exceptions and never leaves the default rounding mode.
static Rewrite expandConstrainedConversion(Emitter &emit,
                                           const Intrinsic &call) {
  StringRef instruction = call.name.rsplit('.').second;
  auto attribute =
      call.op->getAttrOfType<LLVM::RoundingModeAttr>("roundingmode");
  auto mode = attribute ? static_cast<llvm::RoundingMode>(attribute.getValue())
                        : llvm::RoundingMode::Dynamic;
  if (mode == llvm::RoundingMode::Dynamic ||
      mode == llvm::RoundingMode::NearestTiesToEven)
    return emit.createNamed(instruction, call.getType(), call[0]);

  FloatFormat format(call.getType());
  Value bits = instruction == "fptrunc"
                   ? narrowFloat(emit, emit.toBits(call[0]),
                                 FloatFormat(call[0].getType()), format, mode)
                   : integerToFloat(emit, call[0], instruction == "sitofp",
                                    format, mode);
  return emit.bitcast(bits, call.getType());
}

static Rewrite expandGetRounding(Emitter &emit, const Intrinsic &call) {
  return emit.constant(
      call.getType(),
      llvm::to_underlying(llvm::RoundingMode::NearestTiesToEven));
}

/// Mesa sees through a volatile variable, and LLVM may look past a strict sum.
static Rewrite expandArithmeticFence(Emitter &emit, const Intrinsic &call) {
  return emit.makeOpaque(getWidth(call[0]) > 64 ? call[0]
                                                : addSignedZero(emit, call[0]));
}

ArrayRef<Expansion> getFloatExpansions() {
  static constexpr Expansion kTable[] = {
      {"fabs sqrt fma fmuladd floor ceil trunc rint nearbyint round roundeven "
       "copysign minnum maxnum sin cos tan asin acos atan atan2 sinh cosh tanh "
       "exp exp2 exp10 log log2 log10 pow",
       turnCallIntoOp, isOwnOp},
      {"ldexp powi", expandExponent, hasNativeExponent},
      {"minimum maximum minimumnum maximumnum", expandMinimumMaximum},
      {"canonicalize", expandCanonicalize},
      {"is.fpclass", expandIsFPClass},
      {"frexp", expandFrexp},
      {"modf", expandModf},
      {"sincos", expandSincos},
      {"sincospi", expandSincosPi},
      {"lround llround lrint llrint", expandRoundToInteger},
      {"fptosi.sat fptoui.sat", expandSaturatingConversion},
      {"convert.to.fp16 convert.from.fp16", expandHalfBits},
      {"experimental.constrained.fpext experimental.constrained.fptrunc "
       "experimental.constrained.sitofp experimental.constrained.uitofp",
       expandConstrainedConversion},
      {"get.rounding", expandGetRounding},
      {"arithmetic.fence", expandArithmeticFence},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
