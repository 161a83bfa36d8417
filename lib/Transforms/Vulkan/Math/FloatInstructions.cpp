//===- FloatInstructions.cpp - Math, common and relational functions ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "NativeMath.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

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
  return withFlags(emit.intrinsic(call.name, call.getOperands()),
                   call.getFastmathFlags());
}

/// The library takes an exponent as an i32. Clamping a wider one changes
/// nothing, because every result has overflowed or underflowed by then.
static Value narrowExponent(Emitter &emit, Value exponent) {
  if (getWidth(exponent) > 32) {
    exponent = emit.pick(Predicate::slt, exponent, INT32_MAX);
    exponent = emit.pick(Predicate::sgt, exponent, INT32_MIN);
  }
  return emit.resize(exponent, 32, /*isSigned=*/true);
}

template <FastmathFlags AddedFlags = FastmathFlags::none>
static Rewrite expandToLibrary(Emitter &emit, const Instruction &call) {
  SmallVector<Value> operands(call.getOperands());
  if (isa<IntegerType>(getElementTypeOrSelf(operands.back().getType())))
    operands.back() = narrowExponent(emit, operands.back());
  bool isLooseRoot =
      call.name == "sqrt" && allowsError(call.op, kOpenCLRootError);
  return requestFunction(emit, isLooseRoot ? "closeSqrt" : call.name,
                         call.getType(), operands,
                         call.getFastmathFlags() | AddedFlags);
}

/// Allows the library to use the driver's own, less accurate instruction.
static constexpr auto expandToNative = expandToLibrary<FastmathFlags::afn>;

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
  Value dividend = call.isAnyOf({Inst::CL_half_recip, Inst::CL_native_recip})
                       ? emit.floatConstant(call.getType(), 1)
                       : call[0];
  auto division = emit.create<FDivOp>(dividend, call.getOperands().back());
  if (call.isAnyOf({Inst::CL_native_recip, Inst::CL_native_divide}))
    return withFlags(division, FastmathFlags::arcp);
  appendMetadata(division, "fpmath", emit.getF32FloatAttr(2.5));
  return division.getResult();
}

/// The remainder with the sign of the dividend, or for FMod of the divisor.
static Rewrite expandRemainder(Emitter &emit, const Instruction &call) {
  Value rest = emit.create<LLVM::FRemOp>(call[0], call[1]);
  if (call.inst != Inst::FMod)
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
      {type, call.inst == Inst::CL_frexp ? withIntegerWidth(type, 32) : type});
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
  bool isGamma = call.inst == Inst::CL_lgamma_r;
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
  bool isMax = call.inst == Inst::CL_maxmag;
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
  double factor = call.inst == Inst::CL_radians ? kDegree : 1 / kDegree;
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
  appendMetadata(ratio.getDefiningOp(), "fpmath",
                 emit.getF32FloatAttr(kDivisionError));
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
    return emit.compare(call.inst == Inst::Ordered     ? FloatPredicate::ord
                        : call.inst == Inst::Unordered ? FloatPredicate::uno
                                                       : FloatPredicate::one,
                        call[0], call[1]);
  if (call.inst == Inst::SignBitSet)
    return emit.isNegative(emit.toBits(call[0]));

  FloatFormat format(call[0].getType());
  Value size = getMagnitudeBits(emit, call[0]);
  if (call.inst == Inst::IsNormal)
    return emit.ult(emit.sub(size, format.getHiddenBit()),
                    format.getInfinity() - format.getHiddenBit());
  return emit.compare(call.inst == Inst::IsNan   ? Predicate::ugt
                      : call.inst == Inst::IsInf ? Predicate::eq
                                                 : Predicate::ult,
                      size, format.getInfinity());
}

ArrayRef<Rule> getFloatRules() {
  static constexpr Rule kTable[] = {
      {{Inst::CL_ceil, Inst::CL_fabs, Inst::CL_floor, Inst::CL_rint,
        Inst::CL_round, Inst::CL_trunc},
       "ff",
       expandToIntrinsic},
      {{Inst::CL_copysign}, "fff", expandToIntrinsic},
      {{Inst::CL_fmax, Inst::CL_fmax_common},
       "fff",
       expandToIntrinsic,
       "maxnum"},
      {{Inst::CL_fmin, Inst::CL_fmin_common},
       "fff",
       expandToIntrinsic,
       "minnum"},
      {{Inst::CL_fma}, "ffff", expandToIntrinsic},
      {{Inst::CL_mad}, "ffff", expandToIntrinsic, "fmuladd"},
      {{Inst::CL_acos,   Inst::CL_acosh,  Inst::CL_acospi, Inst::CL_asin,
        Inst::CL_asinh,  Inst::CL_asinpi, Inst::CL_atan,   Inst::CL_atanh,
        Inst::CL_atanpi, Inst::CL_cbrt,   Inst::CL_cos,    Inst::CL_cosh,
        Inst::CL_cospi,  Inst::CL_erf,    Inst::CL_erfc,   Inst::CL_exp,
        Inst::CL_exp2,   Inst::CL_exp10,  Inst::CL_expm1,  Inst::CL_lgamma,
        Inst::CL_log,    Inst::CL_log2,   Inst::CL_log10,  Inst::CL_log1p,
        Inst::CL_logb,   Inst::CL_rsqrt,  Inst::CL_sin,    Inst::CL_sinh,
        Inst::CL_sinpi,  Inst::CL_sqrt,   Inst::CL_tan,    Inst::CL_tanh,
        Inst::CL_tanpi,  Inst::CL_tgamma},
       "ff",
       expandToLibrary},
      {{Inst::CL_atan2, Inst::CL_atan2pi, Inst::CL_hypot, Inst::CL_pow,
        Inst::CL_powr, Inst::CL_remainder},
       "fff",
       expandToLibrary},
      {{Inst::CL_native_exp, Inst::CL_half_exp}, "ff", expandToNative, "exp"},
      {{Inst::CL_native_exp2, Inst::CL_half_exp2},
       "ff",
       expandToNative,
       "exp2"},
      {{Inst::CL_native_exp10, Inst::CL_half_exp10},
       "ff",
       expandToNative,
       "exp10"},
      {{Inst::CL_native_rsqrt, Inst::CL_half_rsqrt},
       "ff",
       expandToNative,
       "rsqrt"},
      {{Inst::CL_native_sqrt, Inst::CL_half_sqrt},
       "ff",
       expandToNative,
       "sqrt"},
      {{Inst::CL_native_cos}, "ff", expandToNative, "cos"},
      {{Inst::CL_native_sin}, "ff", expandToNative, "sin"},
      {{Inst::CL_native_tan}, "ff", expandToNative, "tan"},
      {{Inst::CL_native_log}, "ff", expandToNative, "log"},
      {{Inst::CL_native_log2}, "ff", expandToNative, "log2"},
      {{Inst::CL_native_log10}, "ff", expandToNative, "log10"},
      {{Inst::CL_native_powr}, "fff", expandToNative, "powr"},
      // For these, drivers' instructions miss even the half_ functions' bounds.
      {{Inst::CL_half_cos}, "ff", expandToLibrary, "cos"},
      {{Inst::CL_half_sin}, "ff", expandToLibrary, "sin"},
      {{Inst::CL_half_tan}, "ff", expandToLibrary, "tan"},
      {{Inst::CL_half_log}, "ff", expandToLibrary, "log"},
      {{Inst::CL_half_log2}, "ff", expandToLibrary, "log2"},
      {{Inst::CL_half_log10}, "ff", expandToLibrary, "log10"},
      {{Inst::CL_half_powr}, "fff", expandToLibrary, "powr"},
      {{Inst::CL_ldexp, Inst::CL_pown, Inst::CL_rootn}, "ffn", expandToLibrary},
      {{Inst::CL_ilogb}, "mf", expandIlogb},
      {{Inst::CL_half_recip, Inst::CL_native_recip}, "ff", expandFastDivision},
      {{Inst::CL_half_divide, Inst::CL_native_divide},
       "fff",
       expandFastDivision},
      {{Inst::CL_fmod, Inst::FRem, Inst::FMod}, "fff", expandRemainder},
      {{Inst::CL_frexp, Inst::CL_modf}, "ffp", expandFrexpOrModf},
      {{Inst::CL_sincos}, "ffp", expandSincos},
      {{Inst::CL_lgamma_r}, "ffp", expandWithInteger},
      {{Inst::CL_remquo}, "fffp", expandWithInteger},
      {{Inst::CL_fract}, "ffp", expandFract},
      {{Inst::CL_nan}, "fm", expandNan},
      {{Inst::CL_nextafter}, "fff", expandNextafter},
      {{Inst::CL_fdim}, "fff", expandFdim},
      {{Inst::CL_maxmag, Inst::CL_minmag}, "fff", expandByMagnitude},
      {{Inst::CL_fclamp}, "ffff", expandClamp},
      {{Inst::CL_degrees, Inst::CL_radians}, "ff", expandAngle},
      {{Inst::CL_mix}, "ffff", expandMix},
      {{Inst::CL_step}, "fff", expandStep},
      {{Inst::CL_smoothstep}, "ffff", expandSmoothstep},
      {{Inst::CL_sign}, "ff", expandSign},
      {{Inst::IsNan, Inst::IsInf, Inst::IsFinite, Inst::IsNormal,
        Inst::SignBitSet},
       "mf",
       expandRelation},
      {{Inst::Ordered, Inst::Unordered, Inst::LessOrGreater},
       "mff",
       expandRelation},
  };
  return kTable;
}

} // namespace mlir::spv::library
