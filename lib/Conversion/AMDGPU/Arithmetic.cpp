//===- Arithmetic.cpp - AMDGPU's intrinsics on numbers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// Marks a result that the hardware only approximates, too.
static Value approximate(Value value) {
  value.getDefiningOp()->setAttr(
      "fastmathFlags", LLVM::FastmathFlagsAttr::get(value.getContext(),
                                                    LLVM::FastmathFlags::afn));
  return value;
}

static Value divide(Emitter &emit, Value lhs, Value rhs) {
  return approximate(emit.create<LLVM::FDivOp>(lhs, rhs));
}

static Value invert(Emitter &emit, Value value) {
  return divide(emit, emit.floatConstant(value.getType(), 1.0), value);
}

/// The intrinsic of LLVM with the same name, which for `log` is `log2`.
static Rewrite lowerFunction(Call &call) {
  StringRef name = call.has("log") ? "log2" : call.name.split('.').second;
  return approximate(call.emit.intrinsic(name, call[0]));
}

/// The angle counts whole turns.
static Rewrite lowerTurns(Call &call) {
  Emitter &emit = call.emit;
  Value part =
      emit.create<LLVM::FSubOp>(call[0], emit.intrinsic("roundeven", call[0]));
  Value angle = emit.create<LLVM::FMulOp>(
      part, emit.floatConstant(call.getType(), 2 * llvm::numbers::pi));
  return approximate(emit.intrinsic(call.name.split('.').second, angle));
}

static Rewrite lowerFraction(Call &call) {
  Emitter &emit = call.emit;
  Value rest =
      emit.create<LLVM::FSubOp>(call[0], emit.intrinsic("floor", call[0]));
  APFloat belowOne(cast<FloatType>(call.getType()).getFloatSemantics(), 1);
  belowOne.next(/*nextDown=*/true);
  Value most = emit.floatConstant(call.getType(), belowOne);
  return emit.select(emit.compare(FloatPredicate::ogt, rest, most), most, rest);
}

static Value isInClass(Emitter &emit, Value value, llvm::FPClassTest test) {
  return emit.create<LLVM::IsFPClass>(emit.getI1Type(), value, test);
}

static Rewrite lowerFrexp(Call &call) {
  Emitter &emit = call.emit;
  Type pair = LLVM::LLVMStructType::getLiteral(
      emit.getContext(), {call[0].getType(), emit.getI32Type()});
  Value parts = emit.createNamed("intr.frexp", pair, call[0]);
  if (call.has("mant"))
    return emit.member(parts, 0);
  return emit.resize(emit.select(isInClass(emit, call[0], llvm::fcFinite),
                                 emit.member(parts, 1), 0),
                     getWidth(call.getType()), /*isSigned=*/true);
}

/// The bits of the mask are those of `llvm.is.fpclass`, but need not be
/// constant.
static Rewrite lowerClass(Call &call) {
  Emitter &emit = call.emit;
  if (std::optional<APInt> mask = getConstant(call[1]))
    return isInClass(
        emit, call[0],
        llvm::FPClassTest(mask->getZExtValue() & unsigned(llvm::fcAllFlags)));
  Value own = emit.word(0);
  for (unsigned bit = 1; bit < llvm::fcAllFlags; bit *= 2)
    own =
        emit.select(isInClass(emit, call[0], llvm::FPClassTest(bit)), bit, own);
  return emit.ne(emit.bitAnd(own, call[1]), 0);
}

/// With a NaN among them, the result is the least of the three.
static Rewrite lowerMedian(Call &call) {
  Emitter &emit = call.emit;
  Value low = emit.intrinsic("minnum", {call[0], call[1]});
  Value high = emit.intrinsic("maxnum", {call[0], call[1]});
  Value median = emit.intrinsic(
      "maxnum", {low, emit.intrinsic("minnum", {high, call[2]})});
  Value hasNaN =
      emit.bitOr(emit.compare(FloatPredicate::uno, call[0], call[1]),
                 emit.compare(FloatPredicate::uno, call[2], call[2]));
  return emit.select(hasNaN, emit.intrinsic("minnum", {low, call[2]}), median);
}

/// Zero times anything is zero, even times an infinity or a NaN.
static Rewrite lowerLegacyProduct(Call &call) {
  Emitter &emit = call.emit;
  Value zero = emit.zero(call.getType());
  Value isZero = emit.bitOr(emit.compare(FloatPredicate::oeq, call[0], zero),
                            emit.compare(FloatPredicate::oeq, call[1], zero));
  Value lhs = emit.select(isZero, zero, call[0]),
        rhs = emit.select(isZero, zero, call[1]);
  return call.has("fma") ? emit.intrinsic("fma", {lhs, rhs, call[2]})
                         : emit.create<LLVM::FMulOp>(lhs, rhs);
}

static Value clamp(Emitter &emit, Value value, double low, double high) {
  Type type = value.getType();
  value = emit.intrinsic("maxnum", {value, emit.floatConstant(type, low)});
  return emit.intrinsic("minnum", {value, emit.floatConstant(type, high)});
}

/// Rounds to nearest, and steps back where that went away from zero.
static Value truncateToHalf(Emitter &emit, Value value) {
  Value half = emit.create<LLVM::FPTruncOp>(emit.getF16Type(), value);
  Value back = emit.create<LLVM::FPExtOp>(value.getType(), half);
  Value isFurther =
      emit.compare(FloatPredicate::ogt, emit.intrinsic("fabs", back),
                   emit.intrinsic("fabs", value));
  return emit.bitcast(emit.sub(emit.toBits(half), emit.resize(isFurther, 16)),
                      half.getType());
}

/// Converts two numbers to 16 bits each.
static Rewrite lowerPack(Call &call) {
  Emitter &emit = call.emit;
  bool isSigned = call.has("i16");
  auto convert = [&](Value value) {
    if (call.has("pkrtz"))
      return truncateToHalf(emit, value);
    int64_t most = isSigned ? INT16_MAX : UINT16_MAX;
    if (call.has("pknorm")) {
      Value zero = emit.zero(value.getType());
      value = emit.select(emit.compare(FloatPredicate::uno, value, value), zero,
                          clamp(emit, value, isSigned ? -1 : 0, 1));
      value = emit.create<LLVM::FMulOp>(
          value, emit.floatConstant(value.getType(), most));
      value = emit.create<LLVM::FPToSIOp>(emit.getI32Type(),
                                          emit.intrinsic("roundeven", value));
    } else {
      value = emit.pick(withSign(Predicate::ult, isSigned), value, most);
      if (isSigned)
        value = emit.pick(Predicate::sgt, value, INT16_MIN);
    }
    return emit.resize(value, 16);
  };
  return emit.compose(call.getType(), {convert(call[0]), convert(call[1])});
}

/// The operands are two pairs of 16-bit floats, the addend, and for a result of
/// 32 bits whether to clamp it from 0 to 1.
static Rewrite lowerFloatDot(Call &call) {
  Emitter &emit = call.emit;
  Type narrow = call.has("bf16") ? emit.getBF16Type() : emit.getF16Type();
  auto widen = [&](Value value) -> Value {
    return getWidth(value) == 32
               ? value
               : emit.create<LLVM::FPExtOp>(emit.getF32Type(),
                                            emit.bitcast(value, narrow));
  };
  Value sum = widen(call[2]);
  for (unsigned lane : {0, 1})
    sum = emit.intrinsic("fmuladd", {widen(emit.member(call[0], lane)),
                                     widen(emit.member(call[1], lane)), sum});
  if (getWidth(call.getType()) == 32)
    return call.getImmediate(3) ? clamp(emit, sum, 0, 1) : sum;
  return emit.bitcast(emit.create<LLVM::FPTruncOp>(narrow, sum),
                      call.getType());
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// Field `index` of those with `width` bits, extended to the word's type.
static Value getField(Emitter &emit, Value word, unsigned index, unsigned width,
                      bool isSigned = false) {
  Value top = emit.shl(word, 32 - (index + 1) * width);
  return isSigned ? emit.ashr(top, 32 - width) : emit.lshr(top, 32 - width);
}

/// The operands are two words, the addend, and whether to saturate. `sudot` has
/// a sign before each word.
static Rewrite lowerIntegerDot(Call &call) {
  Emitter &emit = call.emit;
  bool isMixed = call.name.contains("sudot");
  bool isSigned = !call.name.contains(".udot");
  unsigned count = call.name.back() - '0', last = call.getOperands().size() - 1;
  bool saturates = call.getImmediate(last);
  unsigned width = saturates ? 64 : 32;
  auto getFactor = [&](unsigned side, unsigned index) {
    bool hasSign = isMixed ? call.getImmediate(2 * side) : isSigned;
    Value word =
        emit.bitcast(call[isMixed ? 2 * side + 1 : side], emit.getI32Type());
    return emit.resize(getField(emit, word, index, 32 / count, hasSign), width,
                       hasSign);
  };
  Value sum = emit.resize(call[last - 1], width, isSigned);
  for (unsigned index : llvm::seq(count))
    sum = emit.add(sum, emit.mul(getFactor(0, index), getFactor(1, index)));
  if (saturates)
    sum = emit.pick(Predicate::slt,
                    emit.pick(Predicate::sgt, sum, isSigned ? INT32_MIN : 0),
                    isSigned ? int64_t(INT32_MAX) : int64_t(UINT32_MAX));
  return emit.resize(sum, 32);
}

static Rewrite lowerProduct24(Call &call) {
  Emitter &emit = call.emit;
  bool isSigned = call.has("i24"), isHigh = call.has("mulhi");
  unsigned width = isHigh ? 64 : getWidth(call.getType());
  auto get = [&](Value word) {
    return emit.resize(getField(emit, word, 0, 24, isSigned), width, isSigned);
  };
  Value product = emit.mul(get(call[0]), get(call[1]));
  return isHigh ? emit.resize(emit.lshr(product, 32), 32) : product;
}

/// The operands are the value, the offset and the width. A field that passes
/// the top of the value ends there.
static Rewrite lowerBitField(Call &call) {
  Emitter &emit = call.emit;
  unsigned bits = getWidth(call[0]);
  Value offset = emit.bitAnd(emit.resize(call[1], bits), bits - 1);
  Value width = emit.bitAnd(emit.resize(call[2], bits), bits - 1);
  Value unused = emit.bitAnd(emit.negate(width), bits - 1);
  auto shift = [&](Value value, Value count) {
    return call.has("sbfe") ? emit.ashr(value, count) : emit.lshr(value, count);
  };
  return emit.select(emit.eq(width, 0), 0,
                     shift(emit.shl(shift(call[0], offset), unused), unused));
}

/// Each byte of the selector names a byte of the two words, the sign of one of
/// their halves, zero or 255.
static Rewrite lowerPermute(Call &call) {
  Emitter &emit = call.emit;
  auto pickByte = [&](Value index) {
    Value word = emit.select(emit.ugt(index, 3), call[0], call[1]);
    return emit.bitAnd(emit.lshr(word, emit.mul(emit.bitAnd(index, 3), 8)),
                       255);
  };
  Value result = emit.word(0);
  for (unsigned index : llvm::seq(4U)) {
    Value code = getField(emit, call[2], index, 8);
    Value top = pickByte(emit.add(emit.mul(emit.bitAnd(code, 3), 2), 1));
    Value isFull =
        emit.select(emit.ult(code, 12), emit.ugt(top, 127), emit.ugt(code, 12));
    Value byte = emit.select(emit.ult(code, 8), pickByte(code),
                             emit.select(isFull, emit.word(255), 0));
    result = emit.bitOr(result, emit.shl(byte, 8 * index));
  }
  return result;
}

/// Sums absolute differences. `msad` skips the fields where the second is zero.
static Rewrite lowerDifferences(Call &call) {
  Emitter &emit = call.emit;
  unsigned width = call.has("u16") ? 16 : 8;
  Value sum = emit.word(0);
  for (unsigned index : llvm::seq(32 / width)) {
    Value lhs = getField(emit, call[0], index, width),
          rhs = getField(emit, call[1], index, width);
    Value step = emit.intrinsic("abs", emit.sub(lhs, rhs));
    sum = emit.add(sum, call.has("msad") ? emit.select(emit.eq(rhs, 0), 0, step)
                                         : step);
  }
  return emit.add(emit.shl(sum, call.has("hi") ? 16 : 0), call[2]);
}

/// Averages bytes. The lowest bit of the third operand's byte rounds up.
static Rewrite lowerAverage(Call &call) {
  Emitter &emit = call.emit;
  Value result = emit.word(0);
  for (unsigned index : llvm::seq(4U)) {
    Value sum = emit.add(emit.add(getField(emit, call[0], index, 8),
                                  getField(emit, call[1], index, 8)),
                         emit.bitAnd(emit.lshr(call[2], 8 * index), 1));
    result = emit.bitOr(result, emit.shl(emit.lshr(sum, 1), 8 * index));
  }
  return result;
}

/// The last operand is a truth table, in which the first counts most.
static Rewrite lowerTruthTable(Call &call) {
  Emitter &emit = call.emit;
  Value result = emit.zero(call.getType());
  for (unsigned row : llvm::seq(8U)) {
    if (!(call.getImmediate(3) >> row & 1))
      continue;
    Value term = emit.constant(call.getType(), -1);
    for (unsigned input : llvm::seq(3U))
      term = emit.bitAnd(
          row & 4 >> input ? call[input] : emit.bitNot(call[input]), term);
    result = emit.bitOr(term, result);
  }
  return result;
}

/// The number of bits that repeat the sign, or -1 if all do.
static Rewrite lowerSignBits(Call &call) {
  Emitter &emit = call.emit;
  Value rest = emit.bitXor(call[0], emit.ashr(call[0], getWidth(call[0]) - 1));
  return emit.select(emit.eq(rest, 0), -1, emit.intrinsic("ctlz", rest));
}

/// LLVM's verifier lets these take vectors, but its back end does not.
template <Rewrite (*Lower)(Call &)>
static Rewrite onScalars(Call &call) {
  if (isa<VectorType>(call[0].getType()) || isa<VectorType>(call.getType()))
    return call.refuse() << "takes no vectors";
  return Lower(call);
}

static constexpr Rule kRules[] = {
    {"sqrt", lowerFunction},
    {"exp2", lowerFunction},
    {"log", lowerFunction},
    {"tanh", lowerFunction},
    {"sin", lowerTurns},
    {"cos", lowerTurns},
    {"rcp", [](Call &call) -> Rewrite { return invert(call.emit, call[0]); }},
    {"rsq",
     [](Call &call) -> Rewrite {
       return invert(call.emit,
                     approximate(call.emit.intrinsic("sqrt", call[0])));
     }},
    {"fdiv.fast",
     [](Call &call) -> Rewrite { return divide(call.emit, call[0], call[1]); }},
    {"fmad.ftz",
     [](Call &call) -> Rewrite {
       return call.emit.intrinsic("fmuladd", call.getOperands());
     }},
    {"fmul.legacy", lowerLegacyProduct},
    {"fma.legacy", lowerLegacyProduct},
    {"fract", onScalars<lowerFraction>},
    {"frexp.*", onScalars<lowerFrexp>},
    {"class", onScalars<lowerClass>},
    {"fmed3", lowerMedian},
    {"cvt.pkrtz", lowerPack},
    {"cvt.pknorm.*", lowerPack},
    {"cvt.pk.i16", lowerPack},
    {"cvt.pk.u16", lowerPack},
    {"fdot2*", lowerFloatDot},

    {"sdot*", lowerIntegerDot},
    {"udot*", lowerIntegerDot},
    {"sudot*", lowerIntegerDot},
    {"mul.*", onScalars<lowerProduct24>},
    {"mulhi.*", lowerProduct24},
    {"ubfe", onScalars<lowerBitField>},
    {"sbfe", onScalars<lowerBitField>},
    {"sffbh", lowerSignBits},
    {"perm", lowerPermute},
    {"alignbyte",
     [](Call &call) -> Rewrite {
       return call.emit.intrinsic(
           "fshr", {call[0], call[1], call.emit.shl(call[2], 3)});
     }},
    {"sad.*", lowerDifferences},
    {"msad.u8", lowerDifferences},
    {"lerp", lowerAverage},
    {"bitop3", lowerTruthTable},
};

ArrayRef<Rule> amdgpu::getArithmeticRules() { return kRules; }
