//===- FloatInstructions.cpp - Math, common and relational functions ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv::library {

using LLVM::FAddOp;
using LLVM::FastmathFlags;
using LLVM::FDivOp;
using LLVM::FMulOp;
using LLVM::FSubOp;

static Value withFlags(Value result, FastmathFlags flags) {
  result.getDefiningOp()->setAttr(
      "fastmathFlags",
      LLVM::FastmathFlagsAttr::get(result.getContext(), flags));
  return result;
}

static Rewrite expandToIntrinsic(Emitter &emit, const Instruction &call) {
  StringRef name = llvm::StringSwitch<StringRef>(call.name)
                       .StartsWith("fmax", "maxnum")
                       .StartsWith("fmin", "minnum")
                       .Case("mad", "fmuladd")
                       .Default(call.name);
  return withFlags(emit.intrinsic(name, call.getOperands()),
                   call.getFastmathFlags());
}

/// The library's integers are i32, at whose ends all results have saturated.
static Value narrowExponent(Emitter &emit, Value exponent) {
  if (getWidth(exponent) > 32) {
    exponent = emit.pick(Predicate::slt, exponent, INT32_MAX);
    exponent = emit.pick(Predicate::sgt, exponent, INT32_MIN);
  }
  return emit.resize(exponent, 32, /*isSigned=*/true);
}

static Rewrite expandToLibrary(Emitter &emit, const Instruction &call) {
  StringRef name = call.name;
  FastmathFlags flags = call.getFastmathFlags();
  // The other native instructions miss even the bounds of the half_ functions.
  if (name.consume_front("native_") ||
      (name.consume_front("half_") &&
       (name.starts_with("exp") || name.ends_with("sqrt"))))
    flags = flags | FastmathFlags::afn;
  SmallVector<Value> operands(call.getOperands());
  if (isa<IntegerType>(getElementTypeOrSelf(operands.back().getType())))
    operands.back() = narrowExponent(emit, operands.back());
  return requestFunction(emit, name, call.getType(), operands, flags);
}

static Value requestInteger(Emitter &emit, StringRef name,
                            ValueRange operands) {
  return requestFunction(emit, name,
                         withIntegerWidth(operands[0].getType(), 32), operands);
}

static Rewrite expandIlogb(Emitter &emit, const Instruction &call) {
  return emit.resize(requestInteger(emit, "ilogb", call[0]),
                     getWidth(call.getType()), /*isSigned=*/true);
}

static Rewrite expandFastDivision(Emitter &emit, const Instruction &call) {
  Value dividend = call.name.ends_with("recip")
                       ? emit.floatConstant(call.getType(), 1)
                       : call[0];
  auto division = emit.create<FDivOp>(dividend, call.getOperands().back());
  if (call.name.starts_with("native_"))
    return withFlags(division, FastmathFlags::arcp);
  appendMetadata(division, "fpmath", emit.getF32FloatAttr(2.5));
  return division.getResult();
}

/// The remainder with the sign of the dividend, or for FMod of the divisor.
static Rewrite expandRemainder(Emitter &emit, const Instruction &call) {
  Value rest = emit.create<LLVM::FRemOp>(call[0], call[1]);
  if (call.name != "FMod")
    return rest;
  Value wraps = emit.bitAnd(
      emit.isNegative(emit.bitXor(emit.toBits(rest), emit.toBits(call[1]))),
      emit.compare(FloatPredicate::one, rest, emit.zero(call.getType())));
  Value wrapped = emit.create<FAddOp>(rest, call[1]);
  return emit.select(wraps, wrapped, rest);
}

//===----------------------------------------------------------------------===//
// Functions with a second result
//===----------------------------------------------------------------------===//

static void storeSecondResult(Emitter &emit, const Instruction &call,
                              Value value) {
  emit.create<LLVM::StoreOp>(value, call.getOperands().back());
}

static Rewrite expandFrexpOrModf(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  auto pair = LLVM::LLVMStructType::getLiteral(
      type.getContext(),
      {type, call.name == "frexp" ? withIntegerWidth(type, 32) : type});
  Value both = emit.create<LLVM::CallIntrinsicOp>(
                       pair, emit.getStringAttr("llvm." + call.name), call[0])
                   .getResult(0);
  storeSecondResult(emit, call, emit.member(both, 1));
  return emit.member(both, 0);
}

static Rewrite expandSincos(Emitter &emit, const Instruction &call) {
  auto request = [&](StringRef name) {
    return requestFunction(emit, name, call.getType(), call[0],
                           call.getFastmathFlags());
  };
  storeSecondResult(emit, call, request("cos"));
  return request("sin");
}

static Rewrite expandWithInteger(Emitter &emit, const Instruction &call) {
  bool isGamma = call.name == "lgamma_r";
  ValueRange operands = call.getOperands().drop_back();
  storeSecondResult(
      emit, call,
      requestInteger(emit, isGamma ? "signOfGamma" : "remquo", operands));
  return requestFunction(emit, isGamma ? "lgamma" : "remainder", call.getType(),
                         operands);
}

Value getMagnitudeBits(Emitter &emit, Value value) {
  return emit.bitAnd(emit.toBits(value),
                     ~FloatFormat(value.getType()).getSignBit());
}

static Rewrite expandFract(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  Value whole = emit.intrinsic("floor", call[0]);
  storeSecondResult(emit, call, whole);

  Value rest = emit.create<FSubOp>(call[0], whole);
  Value one = emit.floatConstant(type, 1);
  Value belowOne = emit.bitcast(emit.sub(emit.toBits(one), 1), type);
  rest =
      emit.select(emit.compare(FloatPredicate::oge, rest, one), belowOne, rest);
  Value size = getMagnitudeBits(emit, call[0]);
  Value keepsSign = emit.bitOr(emit.eq(size, 0),
                               emit.eq(size, FloatFormat(type).getInfinity()));
  return emit.select(
      keepsSign, emit.intrinsic("copysign", {emit.zero(type), call[0]}), rest);
}

//===----------------------------------------------------------------------===//
// Formulas
//===----------------------------------------------------------------------===//

static Value getNaN(Emitter &emit, Type type) {
  return emit.floatConstant(type, APFloat::getQNaN(APFloat::IEEEdouble()));
}

static Rewrite expandNan(Emitter &emit, const Instruction &call) {
  return getNaN(emit, call.getType());
}

/// Works on the bits, so that denormals survive on any device.
static Rewrite expandNextafter(Emitter &emit, const Instruction &call) {
  FloatFormat format(call.getType());
  Value from = emit.toBits(call[0]), to = emit.toBits(call[1]);
  Value fromSize = getMagnitudeBits(emit, call[0]);
  Value toSize = getMagnitudeBits(emit, call[1]);
  Value shrinks = emit.bitOr(emit.isNegative(emit.bitXor(from, to)),
                             emit.ult(toSize, fromSize));
  Value next = emit.select(shrinks, emit.sub(from, 1), emit.add(from, 1));
  next = emit.select(emit.eq(fromSize, 0),
                     emit.bitOr(emit.bitAnd(to, format.getSignBit()), 1), next);
  Value larger = emit.pick(Predicate::ugt, fromSize, toSize);
  next =
      emit.select(emit.bitOr(emit.eq(from, to), emit.eq(larger, 0)), to, next);
  return emit.select(emit.ugt(larger, format.getInfinity()),
                     getNaN(emit, call.getType()),
                     emit.bitcast(next, call.getType()));
}

static Rewrite expandFdim(Emitter &emit, const Instruction &call) {
  Value difference = emit.create<FSubOp>(call[0], call[1]);
  return emit.select(emit.compare(FloatPredicate::ole, call[0], call[1]),
                     emit.zero(call.getType()), difference);
}

static Rewrite expandByMagnitude(Emitter &emit, const Instruction &call) {
  bool isMax = call.name == "maxmag";
  FloatPredicate wins = isMax ? FloatPredicate::ogt : FloatPredicate::olt;
  Value first = emit.intrinsic("fabs", call[0]);
  Value second = emit.intrinsic("fabs", call[1]);
  Value result =
      emit.intrinsic(isMax ? "maxnum" : "minnum", call.getOperands());
  result = emit.select(emit.compare(wins, second, first), call[1], result);
  return emit.select(emit.compare(wins, first, second), call[0], result);
}

static Value clamp(Emitter &emit, Value x, Value low, Value high) {
  return emit.intrinsic("minnum", {emit.intrinsic("maxnum", {x, low}), high});
}

static Rewrite expandClamp(Emitter &emit, const Instruction &call) {
  return clamp(emit, call[0], call[1], call[2]);
}

static Rewrite expandAngle(Emitter &emit, const Instruction &call) {
  constexpr double kDegree = llvm::numbers::pi / 180;
  double factor = call.name == "radians" ? kDegree : 1 / kDegree;
  return emit
      .create<FMulOp>(call[0], emit.floatConstant(call.getType(), factor))
      .getResult();
}

static Rewrite expandMix(Emitter &emit, const Instruction &call) {
  return emit.intrinsic(
      "fmuladd", {emit.create<FSubOp>(call[1], call[0]), call[2], call[0]});
}

static Rewrite expandStep(Emitter &emit, const Instruction &call) {
  return emit.select(emit.compare(FloatPredicate::olt, call[1], call[0]),
                     emit.zero(call.getType()),
                     emit.floatConstant(call.getType(), 1));
}

static Rewrite expandSmoothstep(Emitter &emit, const Instruction &call) {
  auto number = [&](double value) {
    return emit.floatConstant(call.getType(), value);
  };
  Value distance = emit.create<FSubOp>(call[2], call[0]);
  Value ratio =
      emit.create<FDivOp>(distance, emit.create<FSubOp>(call[1], call[0]));
  Value zero = number(0);
  Value t =
      clamp(emit, withFlags(ratio, call.getFastmathFlags()), zero, number(1));
  Value factor = emit.intrinsic("fmuladd", {t, number(-2), number(3)});
  return emit.create<FMulOp>(emit.create<FMulOp>(t, t), factor).getResult();
}

static Rewrite expandSign(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  Value size = getMagnitudeBits(emit, call[0]);
  Value unit =
      emit.intrinsic("copysign", {emit.floatConstant(type, 1), call[0]});
  unit = emit.select(emit.eq(size, 0), call[0], unit);
  return emit.select(emit.ugt(size, FloatFormat(type).getInfinity()),
                     emit.zero(type), unit);
}

static Rewrite expandRelation(Emitter &emit, const Instruction &call) {
  if (getWidth(call.getType()) != 1)
    return refuseOperands(call);
  if (call.op->getNumOperands() == 2)
    return emit.compare(call.name == "Ordered"     ? FloatPredicate::ord
                        : call.name == "Unordered" ? FloatPredicate::uno
                                                   : FloatPredicate::one,
                        call[0], call[1]);
  if (call.name == "SignBitSet")
    return emit.isNegative(emit.toBits(call[0]));

  FloatFormat format(call[0].getType());
  Value size = getMagnitudeBits(emit, call[0]);
  if (call.name == "IsNormal")
    return emit.ult(emit.sub(size, format.getHiddenBit()),
                    format.getInfinity() - format.getHiddenBit());
  return emit.compare(call.name == "IsNan"   ? Predicate::ugt
                      : call.name == "IsInf" ? Predicate::eq
                                             : Predicate::ult,
                      size, format.getInfinity());
}

ArrayRef<Rule> getFloatRules() {
  static constexpr Rule kTable[] = {
      {"ceil fabs floor rint round trunc", "ff", expandToIntrinsic},
      {"copysign fmax fmin fmax_common fmin_common", "fff", expandToIntrinsic},
      {"fma mad", "ffff", expandToIntrinsic},
      {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh "
       "cospi erf erfc exp exp2 exp10 expm1 lgamma log log2 log10 log1p logb "
       "rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma half_cos half_exp "
       "half_exp2 half_exp10 half_log half_log2 half_log10 half_rsqrt half_sin "
       "half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 "
       "native_log native_log2 native_log10 native_rsqrt native_sin "
       "native_sqrt native_tan",
       "ff", expandToLibrary},
      {"atan2 atan2pi hypot pow powr remainder half_powr native_powr", "fff",
       expandToLibrary},
      {"ldexp pown rootn", "ffn", expandToLibrary},
      {"ilogb", "mf", expandIlogb},
      {"half_recip native_recip", "ff", expandFastDivision},
      {"half_divide native_divide", "fff", expandFastDivision},
      {"fmod FRem FMod", "fff", expandRemainder},
      {"frexp modf", "ffp", expandFrexpOrModf},
      {"sincos", "ffp", expandSincos},
      {"lgamma_r", "ffp", expandWithInteger},
      {"remquo", "fffp", expandWithInteger},
      {"fract", "ffp", expandFract},
      {"nan", "fm", expandNan},
      {"nextafter", "fff", expandNextafter},
      {"fdim", "fff", expandFdim},
      {"maxmag minmag", "fff", expandByMagnitude},
      {"fclamp", "ffff", expandClamp},
      {"degrees radians", "ff", expandAngle},
      {"mix", "ffff", expandMix},
      {"step", "fff", expandStep},
      {"smoothstep", "ffff", expandSmoothstep},
      {"sign", "ff", expandSign},
      {"IsNan IsInf IsFinite IsNormal SignBitSet", "mf", expandRelation},
      {"Ordered Unordered LessOrGreater", "mff", expandRelation},
  };
  return kTable;
}

} // namespace mlir::spv::library
