//===- Math.cpp - The libraries' functions on floats ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LibraryCall.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"

namespace mlir::spv::libraries {

using llvm::RoundingMode;

static Value lowerToOpenCL(LibraryCall &call) {
  return call.callOpenCL(call.name, call.type, call.arguments);
}

static Value lowerToIntrinsic(LibraryCall &call) {
  return call.withFlags(call.intrinsic(call.name, call.arguments));
}

static Value lowerToOwn(LibraryCall &call) {
  return call.callOwn(call.name, call.type, call.arguments);
}

/// Calls an intrinsic for which the LLVM dialect has no op.
static Value callIntrinsic(LibraryCall &call, const Twine &name, Type type,
                           ValueRange operands) {
  return call
      .create<LLVM::CallIntrinsicOp>(type, call.getStringAttr("llvm." + name),
                                     operands)
      .getResult(0);
}

static Value lowerToIntrinsicCall(LibraryCall &call) {
  return callIntrinsic(call, call.name, call.type, call.arguments);
}

static Value isNaN(Emitter &emit, Value value) {
  return emit.compare(FloatPredicate::uno, value, value);
}

static Value isInClass(Emitter &emit, Value value, llvm::FPClassTest test) {
  return emit.create<LLVM::IsFPClass>(withIntegerWidth(value.getType(), 1),
                                      value, test);
}

//===----------------------------------------------------------------------===//
// Short formulas
//===----------------------------------------------------------------------===//

/// C's `scalbln` takes a long, far beyond where every result has overflowed.
static Value lowerWithExponent(LibraryCall &call) {
  Value exponent = call[1];
  if (getWidth(exponent) > 32) {
    exponent = call.pick(Predicate::slt, exponent, INT32_MAX);
    exponent = call.pick(Predicate::sgt, exponent, INT32_MIN);
  }
  return call.callOpenCL(
      call.name, call.type,
      {call[0], call.resize(exponent, 32, /*isSigned=*/true)});
}

/// OpenCL has its `native_` functions only for float.
static Value lowerToNative(LibraryCall &call) {
  if (getWidth(call.type) <= 32)
    return lowerToOpenCL(call);
  if (call.name != "native_recip")
    return call.callOpenCL(call.name.split('_').second, call.type,
                           call.arguments);
  return call.withFlags(
      call.create<LLVM::FDivOp>(call.floatConstant(call.type, 1), call[0]));
}

/// A divisor beyond 2^126 counts as infinite, so that the quotient is zero, or
/// NaN if the dividend is infinite.
static Value lowerFastDivision(LibraryCall &call) {
  if (!call.type.isF32())
    return nullptr;
  Value isHuge =
      call.compare(FloatPredicate::ogt, call.intrinsic("fabs", call[1]),
                   call.floatConstant(call.type, 0x1p126));
  Value infinity = call.intrinsic(
      "copysign", {call.floatConstant(call.type, HUGE_VAL), call[1]});
  return call.callOpenCL("native_divide", call.type,
                         {call[0], call.select(isHuge, infinity, call[1])});
}

static Value lowerSaturation(LibraryCall &call) {
  Value zero = call.zero(call.type), one = call.floatConstant(call.type, 1);
  Value low = call.select(call.compare(FloatPredicate::ogt, call[0], zero),
                          call[0], zero);
  return call.select(call.compare(FloatPredicate::olt, low, one), low, one);
}

static Value lowerNaN(LibraryCall &call) {
  return call.floatConstant(call.type, APFloat::getQNaN(APFloat::IEEEdouble()));
}

/// The reciprocal of a double's upper word, in the upper word.
static Value lowerUpperReciprocal(LibraryCall &call) {
  auto keepUpper = [&](Value value) {
    return call.bitcast(call.bitAnd(call.toBits(value), -(int64_t(1) << 32)),
                        call.type);
  };
  return keepUpper(call.create<LLVM::FDivOp>(call.floatConstant(call.type, 1),
                                             keepUpper(call[0])));
}

/// Works on the bits, since the neighbour of a half is not that of its float.
static Value stepToward(LibraryCall &call, Value from, Value to) {
  if (getWidth(from) > 16)
    return call.callOpenCL("nextafter", call.type, {from, to});
  Value zero = call.zero(call.type), bits = call.toBits(from);
  Value shrinks = call.bitXor(call.compare(FloatPredicate::olt, from, to),
                              call.compare(FloatPredicate::ogt, from, zero));
  Value next = call.select(shrinks, call.sub(bits, 1), call.add(bits, 1));
  Value smallest = call.bitOr(
      call.bitAnd(call.toBits(to), FloatFormat(call.type).getSignBit()), 1);
  next = call.select(call.compare(FloatPredicate::oeq, from, zero), smallest,
                     next);
  Value result = call.select(call.compare(FloatPredicate::one, from, to),
                             call.bitcast(next, call.type), to);
  return call.select(isNaN(call, from), from, result);
}

static Value lowerNeighbour(LibraryCall &call) {
  if (call.name == "nextafter")
    return stepToward(call, call[0], call[1]);
  double end = call.name == "succ" ? HUGE_VAL : -HUGE_VAL;
  return stepToward(call, call[0], call.floatConstant(call.type, end));
}

/// The length of the vector in an array, or its reciprocal.
static Value lowerArrayNorm(LibraryCall &call) {
  Value count = call.resize(call[0], 32, /*isSigned=*/true);
  Value zero = call.zero(call.type);
  auto addElement = [&](MutableArrayRef<Value> state) {
    Value element = call.create<LLVM::LoadOp>(
        call.type, call.elementAddress(call[1], call.type, state[0]));
    state[1] = call.callOpenCL("hypot", call.type, {state[1], element});
    state[0] = call.add(state[0], 1);
    return call.eq(state[0], count);
  };
  Value length = call.ifThen(call.compare(Predicate::sgt, count, 0), zero, [&] {
    return SmallVector<Value>{
        call.repeatUntil({call.word(0), zero}, addElement)[1]};
  })[0];
  if (call.name == "norm")
    return length;
  return call.create<LLVM::FDivOp>(call.floatConstant(call.type, 1), length);
}

//===----------------------------------------------------------------------===//
// Classes and exponents
//===----------------------------------------------------------------------===//

template <llvm::FPClassTest Test>
static Value lowerClassTest(LibraryCall &call) {
  return call.fromBool(isInClass(call, call[0], Test));
}

static Value lowerSignBit(LibraryCall &call) {
  return call.fromBool(call.isNegative(call.toBits(call[0])));
}

static Value lowerClassNumber(LibraryCall &call) {
  // OCML numbers the classes in this order.
  static constexpr llvm::FPClassTest kClasses[] = {
      llvm::fcNan, llvm::fcInf, llvm::fcZero, llvm::fcSubnormal,
      llvm::fcNormal};
  Value result = call.zero(call.type);
  for (int64_t number = 1; number < int64_t(std::size(kClasses)); ++number)
    result =
        call.select(isInClass(call, call[0], kClasses[number]), number, result);
  return result;
}

/// Calls `frexp` or `modf`, whose second result has the type `second`.
static SmallVector<Value> split(LibraryCall &call, StringRef name,
                                Type second) {
  Type pair = LLVM::LLVMStructType::getLiteral(call.getContext(),
                                               {call[0].getType(), second});
  return call.members(callIntrinsic(call, name, pair, call[0]));
}

/// OpenCL leaves the results for zero and NaN to the device.
static Value lowerExponent(LibraryCall &call) {
  Value result =
      call.sub(split(call, "frexp", withIntegerWidth(call.type, 32))[1], 1);
  result =
      call.select(isInClass(call, call[0], llvm::fcZero), INT32_MIN, result);
  result =
      call.select(isInClass(call, call[0], llvm::fcInf), INT32_MAX, result);
  return call.select(isInClass(call, call[0], llvm::fcNan),
                     call.library == kOCML ? INT32_MAX : INT32_MIN, result);
}

//===----------------------------------------------------------------------===//
// Functions with a second result
//===----------------------------------------------------------------------===//

// These store that result themselves. OpenCL's instructions could not take the
// pointer, whose address space may be a vendor's.

static Value lowerSplit(LibraryCall &call) {
  SmallVector<Value> parts =
      split(call, call.name,
            call.name == "modf" ? call.type : withIntegerWidth(call.type, 32));
  call.create<LLVM::StoreOp>(parts[1], call[1]);
  return parts[0];
}

static Value lowerFraction(LibraryCall &call) {
  Value whole = call.intrinsic("floor", call[0]);
  call.create<LLVM::StoreOp>(whole, call[1]);
  Value one = call.floatConstant(call.type, 1);
  Value rest = call.withFlags(call.create<LLVM::FSubOp>(call[0], whole));
  rest =
      call.select(call.compare(FloatPredicate::oge, rest, one),
                  call.bitcast(call.sub(call.toBits(one), 1), call.type), rest);
  return call.select(
      isInClass(call, call[0], llvm::fcInf | llvm::fcZero),
      call.intrinsic("copysign", {call.zero(call.type), call[0]}), rest);
}

/// The name of the call is that of its sine. OCML returns the sine, and the
/// other libraries store it.
static Value lowerSineAndCosine(LibraryCall &call) {
  std::string cosine = call.name.str();
  cosine.replace(cosine.find("sin"), 3, "cos");
  Type type = call[0].getType();
  Value sine = call.callOpenCL(call.name, type, call[0]);
  if (!call.type)
    call.create<LLVM::StoreOp>(sine, call[1]);
  call.create<LLVM::StoreOp>(call.callOpenCL(cosine, type, call[0]),
                             call.arguments.back());
  return sine;
}

static Value lowerWithInteger(LibraryCall &call) {
  bool isGamma = call.name == "lgamma_r";
  ArrayRef<Value> operands = ArrayRef(call.arguments).drop_back();
  call.create<LLVM::StoreOp>(call.callOwn(isGamma ? "signOfGamma" : "quotient",
                                          withIntegerWidth(call.type, 32),
                                          operands),
                             call.arguments.back());
  return call.callOpenCL(isGamma ? "lgamma" : "remainder", call.type, operands);
}

//===----------------------------------------------------------------------===//
// Rounding modes and conversions
//===----------------------------------------------------------------------===//

static Value narrow(LibraryCall &call, Value value, RoundingMode mode) {
  if (value.getType() == call.type)
    return value;
  if (getWidth(value) < getWidth(call.type))
    return nullptr;
  if (mode == RoundingMode::NearestTiesToEven)
    return call.create<LLVM::FPTruncOp>(call.type, value);
  return call.bitcast(narrowFloat(call, call.toBits(value),
                                  FloatFormat(value.getType()),
                                  FloatFormat(call.type), mode),
                      call.type);
}

/// Arithmetic that rounds once, in the call's mode, and fuses with nothing.
static Value lowerRounded(LibraryCall &call) {
  SmallVector<Value> operands = call.arguments;
  if (call.name == "fdiv" && operands.size() == 1)
    operands.insert(operands.begin(), call.floatConstant(call.type, 1));
  if (call.rounding == RoundingMode::NearestTiesToEven && call.name != "rsqrt")
    return operands.size() == 2
               ? call.createNamed(call.name, call.type, operands)
               : call.intrinsic(call.name, operands);

  // Rounding twice in one direction is the same as rounding once.
  Type wide = getWidth(call.type) == 16
                  ? withElement(call.type, call.getF32Type())
                  : call.type;
  operands.push_back(call.word(llvm::to_underlying(call.rounding)));
  return narrow(call,
                call.callOwn(("rounded_" + call.name).str(), wide, operands),
                call.rounding);
}

static Value lowerNarrowing(LibraryCall &call) {
  return narrow(call, call[0], call.rounding);
}

template <RoundingMode Mode>
static Value lowerNarrowingIn(LibraryCall &call) {
  return narrow(call, call[0], Mode);
}

/// Saturates, as NVIDIA's conversions do. They give zero for a NaN, but only
/// the top bit where either type has 64 bits.
static Value convertWhole(LibraryCall &call, Value whole, bool isSigned) {
  Value result = callIntrinsic(call, isSigned ? "fptosi.sat" : "fptoui.sat",
                               call.type, whole);
  if (getWidth(whole) < 64 && getWidth(call.type) < 64)
    return result;
  return call.select(isNaN(call, call[0]),
                     APInt::getSignMask(getWidth(call.type)), result);
}

template <bool IsSigned>
static Value lowerToInteger(LibraryCall &call) {
  if (call.rounding == RoundingMode::TowardZero)
    return convertWhole(call, call[0], IsSigned);
  StringRef round = call.rounding == RoundingMode::TowardPositive   ? "ceil"
                    : call.rounding == RoundingMode::TowardNegative ? "floor"
                                                                    : "rint";
  return convertWhole(call, call.intrinsic(round, call[0]), IsSigned);
}

static Value lowerToNearestInteger(LibraryCall &call) {
  return convertWhole(call, call.intrinsic(call.name, call[0]),
                      /*isSigned=*/true);
}

template <bool IsSigned>
static Value lowerToFloat(LibraryCall &call) {
  if (call.rounding == RoundingMode::NearestTiesToEven)
    return call.createNamed(IsSigned ? "sitofp" : "uitofp", call.type, call[0]);
  return call.bitcast(integerToFloat(call, call[0], IsSigned,
                                     FloatFormat(call.type), call.rounding),
                      call.type);
}

static Value reinterpret(LibraryCall &call, Value value, Type type) {
  return getWidth(value) == getWidth(type) ? call.bitcast(value, type)
                                           : nullptr;
}

static Value lowerBitcast(LibraryCall &call) {
  return reinterpret(call, call[0], call.type);
}

static Value lowerToHalfBits(LibraryCall &call) {
  if (getWidth(call[0]) == 16)
    return nullptr;
  return reinterpret(call,
                     call.create<LLVM::FPTruncOp>(call.getF16Type(), call[0]),
                     call.type);
}

static Value lowerFromHalfBits(LibraryCall &call) {
  if (getWidth(call.type) == 16)
    return nullptr;
  return call.create<LLVM::FPExtOp>(
      call.type, call.bitcast(call.resize(call[0], 16), call.getF16Type()));
}

template <int Shift>
static Value lowerWordOfDouble(LibraryCall &call) {
  return call.resize(call.lshr(call.resize(call.toBits(call[0]), 64), Shift),
                     32);
}

static Value lowerDoubleOfWords(LibraryCall &call) {
  Value high = call.shl(call.resize(call[0], 64), 32);
  return reinterpret(call, call.bitOr(high, call.resize(call[1], 64)),
                     call.type);
}

ArrayRef<Functions> getMathFunctions() {
  static constexpr Functions kTable[] = {
      {kAllMath,
       "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh "
       "cospi erf erfc exp exp10 exp2 expm1 lgamma log log10 log1p log2 logb "
       "rsqrt sin sinh sinpi tan tanh tanpi tgamma",
       "ff", lowerToOpenCL},
      {kAllMath, "atan2 atan2pi fdim fmod hypot pow powr remainder", "fff",
       lowerToOpenCL},
      {kOCML, "maxmag minmag", "fff", lowerToOpenCL},
      {kAllMath, "ceil fabs floor rint round roundeven sqrt trunc", "ff",
       lowerToIntrinsic},
      {kAllMath, "nearbyint", "ff", lowerToIntrinsic, "rint"},
      {kAllMath, "copysign", "fff", lowerToIntrinsic},
      {kAllMath, "fmax", "fff", lowerToIntrinsic, "maxnum"},
      {kAllMath, "fmin", "fff", lowerToIntrinsic, "minnum"},
      {kOCML, "max", "fff", lowerToIntrinsic, "maxnum"},
      {kOCML, "min", "fff", lowerToIntrinsic, "minnum"},
      {kC, "fmaximum", "fff", lowerToIntrinsic, "maximum"},
      {kC, "fminimum", "fff", lowerToIntrinsic, "minimum"},
      {kC, "fmaximum_num", "fff", lowerToIntrinsicCall, "maximumnum"},
      {kC, "fminimum_num", "fff", lowerToIntrinsicCall, "minimumnum"},
      {kAllMath, "fma", "ffff", lowerToIntrinsic},
      {kOCML, "fmuladd mad", "ffff", lowerToIntrinsic, "fmuladd"},
      {kAllMath, "ldexp scalbn scalbln", "ffm", lowerWithExponent, "ldexp"},
      {kAllMath, "powi pown", "ffm", lowerWithExponent, "pown"},
      {kAllMath, "rootn", "ffm", lowerWithExponent},
      {kAllMath, "nextafter", "fff", lowerNeighbour},
      {kOCML, "pred succ", "ff", lowerNeighbour},
      {kAllMath, "nan", "f?", lowerNaN},
      {kLibdevice, "saturate", "ff", lowerSaturation},
      {kLibdevice, "rcp64h", "ff", lowerUpperReciprocal},

      // Approximations.
      {kOCML,
       "native_cos native_exp native_exp10 native_exp2 native_log native_log10 "
       "native_log2 native_recip native_rsqrt native_sin native_sqrt",
       "ff", lowerToNative},
      {kLibdevice, "fast_cos", "ff", lowerToNative, "native_cos"},
      {kLibdevice, "fast_exp", "ff", lowerToNative, "native_exp"},
      {kLibdevice, "fast_exp10", "ff", lowerToNative, "native_exp10"},
      {kLibdevice, "fast_log", "ff", lowerToNative, "native_log"},
      {kLibdevice, "fast_log10", "ff", lowerToNative, "native_log10"},
      {kLibdevice, "fast_log2", "ff", lowerToNative, "native_log2"},
      {kLibdevice, "fast_pow", "fff", lowerToNative, "native_powr"},
      {kLibdevice, "fast_sin", "ff", lowerToNative, "native_sin"},
      {kLibdevice, "fast_tan", "ff", lowerToNative, "native_tan"},
      {kLibdevice, "fast_tanh", "ff", lowerToOpenCL, "tanh"},
      {kLibdevice, "fast_fdivide", "fff", lowerFastDivision},

      // What OpenCL lacks.
      {kAllMath, "j0 j1 y0 y1", "ff", lowerToOwn},
      {kLibdevice, "jn yn", "fwf", lowerToOwn},
      {kVendorMath, "erfcinv erfcx erfinv rcbrt", "ff", lowerToOwn},
      {kVendorMath, "cyl_bessel_i0 i0", "ff", lowerToOwn, "i0"},
      {kVendorMath, "cyl_bessel_i1 i1", "ff", lowerToOwn, "i1"},
      {kVendorMath, "normcdf ncdf", "ff", lowerToOwn, "normcdf"},
      {kVendorMath, "normcdfinv ncdfinv", "ff", lowerToOwn, "normcdfinv"},
      {kVendorMath, "rhypot scalb", "fff", lowerToOwn},
      {kVendorMath, "norm3d len3", "ffff", lowerToOwn, "norm3d"},
      {kVendorMath, "norm4d len4", "fffff", lowerToOwn, "norm4d"},
      {kVendorMath, "rnorm3d rlen3", "ffff", lowerToOwn, "rnorm3d"},
      {kVendorMath, "rnorm4d rlen4", "fffff", lowerToOwn, "rnorm4d"},
      {kLibdevice, "norm rnorm", "fwp", lowerArrayNorm},

      // Classes and exponents.
      {kVendorMath, "finite isfinite isfinited", "mf",
       lowerClassTest<llvm::fcFinite>},
      {kVendorMath, "isinf isinfd", "mf", lowerClassTest<llvm::fcInf>},
      {kVendorMath, "isnan isnand", "mf", lowerClassTest<llvm::fcNan>},
      {kOCML, "isnormal", "mf", lowerClassTest<llvm::fcNormal>},
      {kVendorMath, "signbit signbitd", "mf", lowerSignBit},
      {kOCML, "fpclassify", "mf", lowerClassNumber},
      {kAllMath, "ilogb", "mf", lowerExponent},

      // Second results.
      {kAllMath, "frexp modf", "ffp", lowerSplit},
      {kOCML, "fract", "ffp", lowerFraction},
      {kAllMath, "lgamma_r", "ffp", lowerWithInteger},
      {kAllMath, "remquo", "fffp", lowerWithInteger},
      {kC | kLibdevice, "sincos", "vfpp", lowerSineAndCosine, "sin"},
      {kLibdevice, "sincospi", "vfpp", lowerSineAndCosine, "sinpi"},
      {kLibdevice, "fast_sincos", "vfpp", lowerSineAndCosine, "native_sin"},
      {kOCML, "sincos", "ffp", lowerSineAndCosine, "sin"},
      {kOCML, "sincospi", "ffp", lowerSineAndCosine, "sinpi"},

      // Arithmetic in a rounding mode.
      {kVendorMath, "add_ fadd_ dadd_", "fff", lowerRounded, "fadd"},
      {kVendorMath, "sub_ fsub_ dsub_", "fff", lowerRounded, "fsub"},
      {kVendorMath, "mul_ fmul_ dmul_", "fff", lowerRounded, "fmul"},
      {kVendorMath, "div_ fdiv_ ddiv_", "fff", lowerRounded, "fdiv"},
      {kLibdevice, "frcp_ drcp_", "ff", lowerRounded, "fdiv"},
      {kVendorMath, "sqrt_ fsqrt_ dsqrt_", "ff", lowerRounded, "sqrt"},
      {kLibdevice, "frsqrt_", "ff", lowerRounded, "rsqrt"},
      {kVendorMath, "fma_ fmaf_ fmaf_ieee_", "ffff", lowerRounded, "fma"},

      // Conversions.
      {kLibdevice, "float2int_ float2ll_ double2int_ double2ll_", "wf",
       lowerToInteger<true>},
      {kLibdevice, "float2uint_ float2ull_ double2uint_ double2ull_", "wf",
       lowerToInteger<false>},
      {kC | kLibdevice, "lrint llrint", "wf", lowerToNearestInteger, "rint"},
      {kC | kLibdevice, "lround llround", "wf", lowerToNearestInteger, "round"},
      {kLibdevice, "int2float_ int2double_ ll2float_ ll2double_", "fw",
       lowerToFloat<true>},
      {kLibdevice, "uint2float_ uint2double_ ull2float_ ull2double_", "fw",
       lowerToFloat<false>},
      {kLibdevice, "double2float_", "FF", lowerNarrowing},
      {kOCML, "cvtrtn_f16 cvtrtn_f32", "FF",
       lowerNarrowingIn<RoundingMode::TowardNegative>},
      {kOCML, "cvtrtp_f16 cvtrtp_f32", "FF",
       lowerNarrowingIn<RoundingMode::TowardPositive>},
      {kOCML, "cvtrtz_f16 cvtrtz_f32", "FF",
       lowerNarrowingIn<RoundingMode::TowardZero>},
      {kLibdevice, "float2half_", "wf", lowerToHalfBits},
      {kLibdevice, "half2float", "fw", lowerFromHalfBits},
      {kLibdevice,
       "float_as_int float_as_uint int_as_float uint_as_float "
       "double_as_longlong longlong_as_double",
       "XX", lowerBitcast},
      {kLibdevice, "double2hiint", "wf", lowerWordOfDouble<32>},
      {kLibdevice, "double2loint", "wf", lowerWordOfDouble<0>},
      {kLibdevice, "hiloint2double", "fww", lowerDoubleOfWords},
  };
  return kTable;
}

} // namespace mlir::spv::libraries
