//===- Conversions.cpp - The instruction cvt ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"

namespace mlir::spv::ptx {

using llvm::RoundingMode;

//===----------------------------------------------------------------------===//
// To integers
//===----------------------------------------------------------------------===//

Value clampInteger(Emitter &emit, Value value, bool isSigned, DataType range) {
  unsigned width = getWidth(value), kept = range.width - range.isSigned();
  if (isSigned && !range.isSigned())
    value = emit.pick(Predicate::sgt, value, 0);
  else if (isSigned && range.width < width)
    value =
        emit.pick(Predicate::sgt, value, ~APInt::getLowBitsSet(width, kept));
  if (kept < width - isSigned)
    value = emit.pick(withSign(Predicate::ult, isSigned), value,
                      APInt::getLowBitsSet(width, kept));
  return value;
}

static Results lowerBetweenIntegers(Emitter &emit, const Call &call) {
  Value value = call[0];
  if (call.has("sat"))
    value = clampInteger(emit, value, call.isSigned(1), call.types[0]);
  return emit.resize(value, call.types[0].width, call.isSigned(1));
}

static Results lowerPack(Emitter &emit, const Call &call) {
  DataType range = call.types[0];
  Value result = call.arguments.size() == 3 ? call[2] : emit.word(0);
  for (Value value : {call[0], call[1]}) {
    value = clampInteger(emit, value, /*isSigned=*/true, range);
    result = emit.bitOr(emit.shl(result, range.width),
                        extractField(emit, value, 0, range.width, false));
  }
  return result;
}

/// `.ftz` applies only to the operands and results that are f32.
static Value flushSingle(Emitter &emit, const Call &call, Value value) {
  return call.has("ftz") && value.getType().isF32()
             ? flushSubnormal(emit, value)
             : value;
}

/// The source, as a float or a double, rounded to a whole number if asked.
static Value getSource(Emitter &emit, const Call &call) {
  static constexpr std::pair<StringLiteral, StringLiteral> kRoundings[] = {
      {"rni", "rint"}, {"rzi", "trunc"}, {"rmi", "floor"}, {"rpi", "ceil"}};
  Value value = flushSingle(emit, call, call[0]);
  if (getWidth(value) < 32)
    value = convertFloat(emit, value, emit.getF32Type());
  for (auto [modifier, intrinsic] : kRoundings)
    if (call.has(modifier))
      return emit.intrinsic(intrinsic, value);
  return value;
}

static Results lowerFloatToInteger(Emitter &emit, const Call &call) {
  Value value = getSource(emit, call);
  StringAttr name = emit.getStringAttr(call.isSigned() ? "llvm.fptosi.sat"
                                                       : "llvm.fptoui.sat");
  Value result =
      emit.create<LLVM::CallIntrinsicOp>(call.resultTypes[0], name, value)
          .getResult(0);
  if (call.types[0].width != 64 && call.types[1].width != 64)
    return result;
  return emit.select(emit.compare(FloatPredicate::uno, value, value),
                     APInt::getSignMask(getWidth(result)), result);
}

//===----------------------------------------------------------------------===//
// To floats
//===----------------------------------------------------------------------===//

Value convertFloat(Emitter &emit, Value value, Type element) {
  Type type = withElement(value.getType(), element);
  if (type == value.getType())
    return value;
  return emit.createNamed(
      getWidth(type) > getWidth(value) ? "fpext" : "fptrunc", type, value);
}

static Results lowerIntegerToFloat(Emitter &emit, const Call &call) {
  Type type = call.resultTypes[0];
  FloatFormat format(type);
  Value result;
  if (call.has("rn") || getWidth(call[0]) <= format.fraction)
    result =
        emit.createNamed(call.isSigned(1) ? "sitofp" : "uitofp", type, call[0]);
  else
    result = emit.bitcast(integerToFloat(emit, call[0], call.isSigned(1),
                                         format, call.getRounding()),
                          type);
  return clampFloat(emit, call, result);
}

/// Limits the size of a float to `largest`, and keeps a NaN.
static Value limit(Emitter &emit, Value value, const APFloat &largest) {
  Value bound = emit.floatConstant(value.getType(), largest);
  Value isBeyond =
      emit.compare(FloatPredicate::ogt, emit.intrinsic("fabs", value), bound);
  return emit.select(isBeyond, emit.intrinsic("copysign", {bound, value}),
                     value);
}

/// Rounds a float or a double to `type` as the modifiers say.
static Value roundFloat(Emitter &emit, const Call &call, Value value,
                        Type type) {
  if (call.has("satfinite"))
    value =
        limit(emit, value,
              APFloat::getLargest(cast<FloatType>(type).getFloatSemantics()));
  RoundingMode mode = call.getRounding();
  if (mode == RoundingMode::NearestTiesToEven ||
      getWidth(type) >= getWidth(value))
    value = convertFloat(emit, value, type);
  else
    value = emit.bitcast(
        roundToNarrowFloat(emit, value, FloatFormat(type), mode), type);
  return clampFloat(emit, call, flushSingle(emit, call, value));
}

static Results lowerBetweenFloats(Emitter &emit, const Call &call) {
  return roundFloat(emit, call, getSource(emit, call), call.resultTypes[0]);
}

/// The first source goes to the upper half.
static Results lowerToHalves(Emitter &emit, const Call &call) {
  Type element = getElementTypeOrSelf(call.resultTypes[0]);
  return emit.joinLanes({roundFloat(emit, call, call[1], element),
                         roundFloat(emit, call, call[0], element)});
}

/// A tf32 is an f32 whose lowest bits are zero.
static Results lowerToTF32(Emitter &emit, const Call &call) {
  Value value = clampFloat(emit, call, call[0]);
  if (call.has("satfinite"))
    value = limit(emit, value, APFloat::getLargest(APFloat::FloatTF32()));
  constexpr int64_t kUnit = int64_t(1) << kBitsBeyondTF32;
  Value bits = emit.toBits(value);
  if (call.has("rna"))
    bits = emit.add(bits, kUnit / 2);
  else if (call.has("rn"))
    bits = emit.add(emit.add(bits, kUnit / 2 - 1),
                    extractField(emit, bits, kBitsBeyondTF32, 1, false));
  Value isNaN = emit.compare(FloatPredicate::uno, value, value);
  return emit.bitAnd(emit.select(isNaN, INT32_MAX, bits), -kUnit);
}

//===----------------------------------------------------------------------===//
// Floats of 8 bits or fewer
//===----------------------------------------------------------------------===//

namespace {
/// How a small float relates to f32.
struct SmallFormat {
  explicit SmallFormat(DataType type)
      : semantics(type.kind == DataType::E5M2   ? APFloat::Float8E5M2()
                  : type.kind == DataType::E4M3 ? APFloat::Float8E4M3FN()
                  : type.kind == DataType::E3M2 ? APFloat::Float6E3M2FN()
                  : type.kind == DataType::E2M3 ? APFloat::Float6E2M3FN()
                                                : APFloat::Float4E2M1FN()) {}

  /// The distance between two subnormals.
  double getUnit() const { return std::ldexp(1.0, leastExponent - fraction); }

  const llvm::fltSemantics &semantics;
  int signPosition = APFloat::semanticsSizeInBits(semantics) - 1;
  int fraction = APFloat::semanticsPrecision(semantics) - 1;
  int leastExponent = APFloat::semanticsMinExponent(semantics);
  /// The bits that the fraction of an f32 has more.
  int excess = 23 - fraction;
  /// The difference of the biases, in the place of the exponent of an f32.
  int64_t rebias = int64_t(126 + leastExponent) << 23;
};
} // namespace

Value extendSmallFloat(Emitter &emit, Value bits, DataType type) {
  SmallFormat format(type);
  Type single = emit.getF32Type();
  Value size = extractField(emit, bits, 0, format.signPosition, false);
  Value subnormal =
      emit.create<LLVM::FMulOp>(emit.create<LLVM::UIToFPOp>(single, size),
                                emit.floatConstant(single, format.getUnit()));
  Value result =
      emit.select(emit.ult(size, 1 << format.fraction), emit.toBits(subnormal),
                  emit.add(emit.shl(size, format.excess), format.rebias));
  // The codes above the largest number are an infinity, if any, and NaNs.
  APInt largest =
      APFloat::getLargest(format.semantics).bitcastToAPInt().zext(32);
  if (APFloat::semanticsHasNaN(format.semantics))
    result = emit.select(emit.ugt(size, largest), INT32_MAX, result);
  if (APFloat::semanticsHasInf(format.semantics))
    result = emit.select(emit.eq(size, largest + 1),
                         FloatFormat(single).getInfinity(), result);
  Value sign = emit.shl(emit.lshr(bits, format.signPosition), 31);
  return emit.bitcast(emit.bitOr(result, sign), single);
}

/// Rounds an f32 to nearest even, and saturates. A NaN gives all ones but for
/// the sign, which is a NaN, or the largest number of a format that has none.
static Value roundToSmallFloat(Emitter &emit, Value value, DataType type) {
  SmallFormat format(type);
  Type single = value.getType();
  auto getBits = [&](const auto &number) {
    return emit.toBits(emit.floatConstant(single, number));
  };
  Value bits = emit.toBits(value), magnitude = emit.bitAnd(bits, INT32_MAX);
  Value size = emit.pick(Predicate::ult, magnitude,
                         getBits(APFloat::getLargest(format.semantics)));

  Value normal = emit.add(size, (1 << (format.excess - 1)) - 1 - format.rebias);
  normal = emit.add(normal, extractField(emit, size, format.excess, 1, false));
  // The last bit of this sum is worth one unit, so the addition rounds.
  Value base = emit.floatConstant(single, std::ldexp(format.getUnit(), 23));
  Value sum = emit.create<LLVM::FAddOp>(emit.bitcast(size, single), base);
  Value result = emit.select(
      emit.ult(size, getBits(std::ldexp(1.0, format.leastExponent))),
      emit.sub(emit.toBits(sum), emit.toBits(base)),
      emit.lshr(normal, format.excess));
  result =
      emit.bitOr(result, emit.shl(emit.lshr(bits, 31), format.signPosition));
  return emit.select(emit.ugt(magnitude, FloatFormat(single).getInfinity()),
                     (1 << format.signPosition) - 1, result);
}

static Results lowerToSmallFloats(Emitter &emit, const Call &call) {
  SmallVector<Value> lanes = call.arguments.size() == 2
                                 ? SmallVector<Value>{call[1], call[0]}
                                 : emit.lanes(call[0]);
  DataType type = call.types[0];
  for (Value &lane : lanes) {
    lane = clampFloat(emit, call, convertFloat(emit, lane, emit.getF32Type()));
    lane = roundToSmallFloat(emit, lane, type);
  }
  return emit.resize(emit.bitOr(lanes[0], emit.shl(lanes[1], type.width)),
                     type.getTotalWidth());
}

static Results lowerFromSmallFloats(Emitter &emit, const Call &call) {
  DataType type = call.types[1];
  Value bits = emit.resize(call[0], 32);
  Value both = emit.joinLanes(
      {extendSmallFloat(emit, bits, type),
       extendSmallFloat(emit, emit.lshr(bits, type.width), type)});
  return clampFloat(emit, call, convertFloat(emit, both, emit.getF16Type()));
}

ArrayRef<Form> getConversionForms() {
  static constexpr Form kForms[] = {
      {"cvt", "sat?", "AnyInteger AnyInteger", "V=U", lowerBetweenIntegers},
      {"cvt.pack", "sat", "u16|s16 s32", "w=ww", lowerPack},
      {"cvt.pack", "sat", "u8|s8|u4|s4|u2|s2 s32 b32", "w=www", lowerPack},
      {"cvt", "ToWhole ftz? sat?", "AnyInteger Float", "V=U",
       lowerFloatToInteger},
      {"cvt", "Rounding ftz? sat?", "Float AnyInteger", "V=U",
       lowerIntegerToFloat},

      {"cvt", "ToWhole? sat?", "f16 f16", "V=U", lowerBetweenFloats},
      {"cvt", "ToWhole?", "bf16 bf16", "V=U", lowerBetweenFloats},
      {"cvt", "ToWhole? ftz? sat?", "f32 f32", "V=U", lowerBetweenFloats},
      {"cvt", "ToWhole? sat?", "f64 f64", "V=U", lowerBetweenFloats},
      {"cvt", "ftz? sat?", "f32|f64 f16|bf16|f32", "V=U", lowerBetweenFloats},
      {"cvt", "Rounding?", "f16|bf16 f16|bf16", "V=U", lowerBetweenFloats},
      {"cvt", "Rounding ftz? sat?", "f16|bf16|f32 f32|f64", "V=U",
       lowerBetweenFloats},
      {"cvt", "rn|rz relu? satfinite?", "f16|bf16 f32", "V=U",
       lowerBetweenFloats},
      {"cvt", "rn|rz relu? satfinite?", "f16x2|bf16x2 f32", "V=UU",
       lowerToHalves},
      {"cvt", "rna|rn|rz relu? satfinite?", "tf32 f32", "0=1", lowerToTF32},

      {"cvt", "rn satfinite relu?", "SmallFloats f32", "V=UU",
       lowerToSmallFloats},
      {"cvt", "rn satfinite relu?", "SmallFloats f16x2|bf16x2", "V=U",
       lowerToSmallFloats},
      {"cvt", "rn relu?", "f16x2 SmallFloats", "V=U", lowerFromSmallFloats},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
