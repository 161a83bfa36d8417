//===- Floats.cpp - Float arithmetic and comparisons ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

namespace mlir::spv::ptx {

using LLVM::FastmathFlags;
using llvm::RoundingMode;

//===----------------------------------------------------------------------===//
// Modifiers
//===----------------------------------------------------------------------===//

static std::optional<APFloat> getFloatConstant(Value value) {
  auto number = dyn_cast_or_null<FloatAttr>(getScalarAttribute(value));
  return number ? std::optional(number.getValue()) : std::nullopt;
}

/// Whether `value` is plainly no subnormal. Calls are lowered last to first, so
/// one that gives an operand is still there.
static bool isFlushed(Value value) {
  if (std::optional<APFloat> known = getFloatConstant(value))
    return !known->isDenormal();
  auto call = value.getDefiningOp<LLVM::CallIntrinsicOp>();
  return call && call.getIntrin().starts_with("llvm.nvvm.") &&
         call.getIntrin().contains(".ftz") && value.getType().isF32();
}

Value flushSubnormal(Emitter &emit, Value value) {
  if (isFlushed(value))
    return value;
  Type type = value.getType();
  FloatFormat format(type);
  Value least = emit.floatConstant(type, std::ldexp(1.0, 1 - format.bias));
  Value isTiny =
      emit.compare(FloatPredicate::olt, emit.intrinsic("fabs", value), least);
  Value sign = emit.bitAnd(emit.toBits(value), format.getSignBit());
  return emit.select(isTiny, emit.bitcast(sign, type), value);
}

static Value flushIfAsked(Emitter &emit, const Call &call, Value value) {
  return call.has("ftz") ? flushSubnormal(emit, value) : value;
}

static SmallVector<Value> getInputs(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs;
  for (Value argument : call.arguments)
    if (argument)
      inputs.push_back(flushIfAsked(emit, call, argument));
  return inputs;
}

/// `result`, or PTX's canonical NaN if `lhs` or `rhs` is a NaN.
static Value passNaN(Emitter &emit, Value lhs, Value rhs, Value result) {
  Value bits = emit.select(emit.compare(FloatPredicate::uno, lhs, rhs),
                           APInt::getSignedMaxValue(getWidth(result)),
                           emit.toBits(result));
  return emit.bitcast(bits, result.getType());
}

Value clampFloat(Emitter &emit, const Call &call, Value value) {
  if (!call.has("sat") && !call.has("relu"))
    return value;
  Value zero = emit.zero(value.getType());
  Value result =
      emit.select(emit.compare(FloatPredicate::ogt, value, zero), value, zero);
  if (call.has("relu"))
    return passNaN(emit, value, value, result);
  Value one = emit.floatConstant(value.getType(), 1.0);
  return emit.select(emit.compare(FloatPredicate::ogt, value, one), one,
                     result);
}

static Value finish(Emitter &emit, const Call &call, Value result) {
  return clampFloat(emit, call, flushIfAsked(emit, call, result));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// SPIR-V only rounds arithmetic to nearest, so this calls the device library.
/// It uses OCML's names, because a module that links libdevice defines
/// `__nv_fadd_rz` and its kin by the very instructions that are lowered here.
static Value roundDirected(Emitter &emit, const Call &call, StringRef name,
                           ValueRange operands) {
  StringRef mode = call.has("rz") ? "rtz" : call.has("rp") ? "rtp" : "rtn";
  return emit.mapLanes(
      operands[0].getType(), operands, [&](Type type, ValueRange lane) {
        StringAttr symbol = emit.getStringAttr("__ocml_" + name + "_" + mode +
                                               "_f" + Twine(getWidth(type)));
        SymbolTable &symbols = call.helpers->getSymbols();
        if (!symbols.lookup(symbol)) {
          OpBuilder builder(emit.getContext());
          symbols.insert(LLVM::LLVMFuncOp::create(
              builder, symbols.getOp()->getLoc(), symbol,
              LLVM::LLVMFunctionType::get(type,
                                          llvm::to_vector(lane.getTypes()))));
        }
        return emit.create<LLVM::CallOp>(type, symbol, lane).getResult();
      });
}

static bool isDirected(const Call &call) {
  return call.getRounding() != RoundingMode::NearestTiesToEven;
}

/// Without a rounding modifier, products and sums may be fused.
template <typename Op>
static Results lowerBinary(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs = getInputs(emit, call);
  if (inputs.size() == 1)
    inputs.insert(inputs.begin(), emit.floatConstant(call[0].getType(), 1.0));
  if (isDirected(call))
    return finish(
        emit, call,
        roundDirected(emit, call, Op::getOperationName().take_back(3), inputs));
  FastmathFlags flags =
      call.has("rn") ? FastmathFlags::none : FastmathFlags::contract;
  return finish(emit, call, emit.create<Op>(inputs[0], inputs[1], flags));
}

Value fuseMultiplyAdd(Emitter &emit, const Call &call, ValueRange operands) {
  if (isDirected(call))
    return roundDirected(emit, call, "fma", operands);
  // CUDA's headers add, subtract and multiply bfloats through `fma`, which is
  // much longer to emulate than those.
  auto equals = [](Value value, double number) {
    std::optional<APFloat> known = getFloatConstant(value);
    return known && known->isExactlyValue(number);
  };
  if (equals(operands[1], 1.0))
    return emit.create<LLVM::FAddOp>(operands[0], operands[2]);
  if (equals(operands[1], -1.0))
    return emit.create<LLVM::FSubOp>(operands[2], operands[0]);
  if (equals(operands[2], -0.0))
    return emit.create<LLVM::FMulOp>(operands[0], operands[1]);
  return emit.intrinsic("fma", operands);
}

static Results lowerFma(Emitter &emit, const Call &call) {
  return finish(emit, call, fuseMultiplyAdd(emit, call, getInputs(emit, call)));
}

static Results lowerSqrt(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs = getInputs(emit, call);
  return isDirected(call) ? roundDirected(emit, call, "sqrt", inputs)
                          : emit.intrinsic("sqrt", inputs);
}

static Results lowerAbs(Emitter &emit, const Call &call) {
  return emit.intrinsic("fabs", getInputs(emit, call));
}

static Results lowerNeg(Emitter &emit, const Call &call) {
  return emit.createNamed("fneg", call[0].getType(), getInputs(emit, call));
}

static Results lowerCopySign(Emitter &emit, const Call &call) {
  return emit.intrinsic("copysign", {call[1], call[0]});
}

static Results lowerMinMax(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs = getInputs(emit, call);
  if (call.has("abs"))
    for (Value &input : inputs)
      input = emit.intrinsic("fabs", input);
  Type type = call[0].getType();
  // These put -0 before +0, as `minnum` and `maxnum` need not.
  StringAttr name = emit.getStringAttr("llvm." + call.form->name + "imumnum");
  Value result = inputs[0];
  for (Value next : llvm::drop_begin(inputs)) {
    Value picked =
        emit.create<LLVM::CallIntrinsicOp>(type, name, ValueRange{result, next})
            .getResult(0);
    result = call.has("NaN") ? passNaN(emit, result, next, picked) : picked;
  }
  if (!call.has("xorsign"))
    return result;
  Value signs = emit.bitXor(emit.toBits(call[0]), emit.toBits(call[1]));
  Value withSign =
      emit.intrinsic("copysign", {result, emit.bitcast(signs, type)});
  return passNaN(emit, result, result, withSign);
}

//===----------------------------------------------------------------------===//
// Approximations
//===----------------------------------------------------------------------===//

/// Computes halves and bfloats in float. Doubles have no native instructions.
template <Inst Native, Inst Accurate = Native>
static Results lowerApproximation(Emitter &emit, const Call &call) {
  Value input = flushIfAsked(emit, call, call[0]);
  Type element = getElementTypeOrSelf(input);
  if (element.isF64())
    return emit.instruction(Accurate, element, input);
  input = convertFloat(emit, input, emit.getF32Type());
  Value result = emit.instruction(Native, input.getType(), input);
  // The other functions take no normal number to a subnormal one.
  bool mayBeTiny =
      Native == Inst::CL_native_exp2 || Native == Inst::CL_native_recip;
  result = convertFloat(emit, result, element);
  return mayBeTiny ? flushIfAsked(emit, call, result) : result;
}

/// `rcp` and `rsqrt` on the upper words of doubles.
static Results lowerCoarseDouble(Emitter &emit, const Call &call) {
  Type type = call[0].getType();
  auto keepUpperWord = [&](Value value) {
    Value bits = emit.bitAnd(emit.toBits(value), APInt::getHighBitsSet(64, 32));
    return flushSubnormal(emit, emit.bitcast(bits, type));
  };
  Value input = keepUpperWord(call[0]);
  Value result =
      call.form->name == "rsqrt"
          ? emit.instruction(Inst::CL_rsqrt, type, input)
          : emit.create<LLVM::FDivOp>(emit.floatConstant(type, 1.0), input);
  return keepUpperWord(passNaN(emit, call[0], result, result));
}

/// The reciprocal of a huge divisor is flushed, so the quotient is then zero.
static Results lowerApproximateDivision(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs = getInputs(emit, call);
  Value inverse =
      flushSubnormal(emit, emit.instruction(Inst::CL_native_recip,
                                            emit.getF32Type(), inputs[1]));
  return finish(emit, call, emit.create<LLVM::FMulOp>(inputs[0], inverse));
}

static Results lowerFullDivision(Emitter &emit, const Call &call) {
  SmallVector<Value> inputs = getInputs(emit, call);
  auto division = emit.create<LLVM::FDivOp>(inputs[0], inputs[1]);
  appendMetadata(division, "fpmath", emit.getF32FloatAttr(2.5));
  return finish(emit, call, division);
}

//===----------------------------------------------------------------------===//
// Comparisons
//===----------------------------------------------------------------------===//

Value compare(Emitter &emit, const Call &call, Value lhs, Value rhs,
              bool isSigned) {
  using F = FloatPredicate;
  using I = Predicate;
  static constexpr struct {
    StringLiteral name;
    F onFloats;
    I onIntegers = I::eq;
  } kComparisons[] = {
      {"eq", F::oeq, I::eq},  {"ne", F::one, I::ne},  {"lt", F::olt, I::ult},
      {"le", F::ole, I::ule}, {"gt", F::ogt, I::ugt}, {"ge", F::oge, I::uge},
      {"lo", {}, I::ult},     {"ls", {}, I::ule},     {"hi", {}, I::ugt},
      {"hs", {}, I::uge},     {"equ", F::ueq},        {"neu", F::une},
      {"ltu", F::ult},        {"leu", F::ule},        {"gtu", F::ugt},
      {"geu", F::uge},        {"num", F::ord},        {"nan", F::uno}};
  const auto &row = *llvm::find_if(
      kComparisons, [&](const auto &each) { return call.has(each.name); });
  if (isa<IntegerType>(lhs.getType()))
    return emit.compare(withSign(row.onIntegers, isSigned), lhs, rhs);
  return emit.compare(row.onFloats, flushIfAsked(emit, call, lhs),
                      flushIfAsked(emit, call, rhs));
}

Value combine(Emitter &emit, const Call &call, Value lhs, Value rhs) {
  return call.has("and")   ? emit.bitAnd(lhs, rhs)
         : call.has("or")  ? emit.bitOr(lhs, rhs)
         : call.has("xor") ? emit.bitXor(lhs, rhs)
                           : lhs;
}

/// `setp` gives the outcome and its opposite, or that of each of two lanes.
/// `set` gives all ones or 1.0 in each lane where the outcome is true.
static Results lowerComparison(Emitter &emit, const Call &call) {
  if (bool(call[2]) != (call.has("and") || call.has("or") || call.has("xor")))
    return call.refuse() << "it takes a last predicate just if it has '.and', "
                            "'.or' or '.xor'";
  SmallVector<Value> outcomes = emit.lanes(
      compare(emit, call, call[0], call[1], call.types.back().isSigned()));
  bool givesPredicates = call.types.size() == 1;
  if (givesPredicates && outcomes.size() == 1)
    outcomes.push_back(emit.bitNot(outcomes[0]));
  for (Value &outcome : outcomes)
    outcome = combine(emit, call, outcome, call[2]);
  if (givesPredicates)
    return outcomes;

  DataType result = call.types[0];
  unsigned width = result.getTotalWidth() / outcomes.size();
  Type lane = getType(emit, {result.kind, width});
  Value truth = result.isInteger() ? emit.constant(lane, -1)
                                   : emit.toBits(emit.floatConstant(lane, 1.0));
  for (Value &outcome : outcomes)
    outcome = emit.select(outcome, truth, 0);
  return pack(emit, outcomes);
}

static Results lowerSelect(Emitter &emit, const Call &call) {
  return emit.select(call[2], call[0], call[1]);
}

static Results lowerSelectBySign(Emitter &emit, const Call &call) {
  Value value = flushIfAsked(emit, call, call[2]);
  Value takesFirst = call.isSigned(1)
                         ? emit.compare(Predicate::sge, value, 0)
                         : emit.compare(FloatPredicate::oge, value,
                                        emit.zero(value.getType()));
  return emit.select(takesFirst, call[0], call[1]);
}

static Results lowerTest(Emitter &emit, const Call &call) {
  using namespace llvm;
  // PTX counts the zeros as normal.
  FPClassTest classes = call.has("finite")       ? fcFinite
                        : call.has("infinite")   ? fcInf
                        : call.has("number")     ? ~fcNan
                        : call.has("notanumber") ? fcNan
                        : call.has("normal")     ? fcNormal | fcZero
                                                 : fcSubnormal;
  return emit.create<LLVM::IsFPClass>(emit.getI1Type(), call[0], classes)
      .getResult();
}

ArrayRef<Form> getFloatForms() {
  constexpr auto lowerAdd = lowerBinary<LLVM::FAddOp>;
  constexpr auto lowerSub = lowerBinary<LLVM::FSubOp>;
  constexpr auto lowerMul = lowerBinary<LLVM::FMulOp>;
  constexpr auto lowerDiv = lowerBinary<LLVM::FDivOp>;
  static constexpr Form kForms[] = {
      {"add", "Rounding? ftz? sat?", "f32|f32x2", "0=00", lowerAdd},
      {"add", "Rounding?", "f64", "0=00", lowerAdd},
      {"add", "rn? ftz? sat?", "Half|BFloat", "0=00", lowerAdd},
      {"sub", "Rounding? ftz? sat?", "f32|f32x2", "0=00", lowerSub},
      {"sub", "Rounding?", "f64", "0=00", lowerSub},
      {"sub", "rn? ftz? sat?", "Half|BFloat", "0=00", lowerSub},
      {"mul", "Rounding? ftz? sat?", "f32|f32x2", "0=00", lowerMul},
      {"mul", "Rounding?", "f64", "0=00", lowerMul},
      {"mul", "rn? ftz? sat?", "Half|BFloat", "0=00", lowerMul},
      {"fma", "Rounding ftz? sat?", "f32|f32x2", "0=000", lowerFma},
      {"fma", "Rounding", "f64", "0=000", lowerFma},
      {"fma", "rn ftz? sat|relu?", "Half|BFloat", "0=000", lowerFma},
      {"mad", "Rounding ftz? sat?", "f32", "0=000", lowerFma},
      {"mad", "Rounding", "f64", "0=000", lowerFma},
      {"div", "Rounding ftz?", "f32", "0=00", lowerDiv},
      {"div", "Rounding", "f64", "0=00", lowerDiv},
      {"rcp", "Rounding ftz?", "f32", "0=0", lowerDiv},
      {"rcp", "Rounding", "f64", "0=0", lowerDiv},
      {"sqrt", "Rounding ftz?", "f32", "0=0", lowerSqrt},
      {"sqrt", "Rounding", "f64", "0=0", lowerSqrt},
      {"abs", "ftz?", "Float|f16x2|bf16x2", "0=0", lowerAbs},
      {"neg", "ftz?", "Float|f16x2|bf16x2", "0=0", lowerNeg},
      {"copysign", "", "f32|f64", "0=00", lowerCopySign},
      {"min", "ftz? NaN? abs?", "f32", "0=00?0", lowerMinMax},
      {"min", "ftz? NaN?", "Half|BFloat|f64", "0=00", lowerMinMax},
      {"min", "ftz? NaN? xorsign abs", "Half|BFloat|f32", "0=00", lowerMinMax},
      {"max", "ftz? NaN? abs?", "f32", "0=00?0", lowerMinMax},
      {"max", "ftz? NaN?", "Half|BFloat|f64", "0=00", lowerMinMax},
      {"max", "ftz? NaN? xorsign abs", "Half|BFloat|f32", "0=00", lowerMinMax},

      {"div", "approx ftz?", "f32", "0=00", lowerApproximateDivision},
      {"div", "full ftz?", "f32", "0=00", lowerFullDivision},
      {"rcp", "approx ftz?", "f32", "0=0",
       lowerApproximation<Inst::CL_native_recip>},
      {"rcp", "approx ftz", "f64", "0=0", lowerCoarseDouble},
      {"sqrt", "approx ftz?", "f32", "0=0",
       lowerApproximation<Inst::CL_native_sqrt>},
      {"rsqrt", "approx ftz", "f64", "0=0", lowerCoarseDouble},
      {"rsqrt", "approx ftz?", "f32|f64", "0=0",
       lowerApproximation<Inst::CL_native_rsqrt, Inst::CL_rsqrt>},
      {"sin", "approx ftz?", "f32", "0=0",
       lowerApproximation<Inst::CL_native_sin>},
      {"cos", "approx ftz?", "f32", "0=0",
       lowerApproximation<Inst::CL_native_cos>},
      {"lg2", "approx ftz?", "f32", "0=0",
       lowerApproximation<Inst::CL_native_log2>},
      {"ex2", "approx ftz?", "Half|BFloat|f32", "0=0",
       lowerApproximation<Inst::CL_native_exp2>},
      {"tanh", "approx", "Half|BFloat|f32", "0=0",
       lowerApproximation<Inst::CL_tanh>},

      {"setp", "eq|ne Logic?", "Bits", "p|p=00?p", lowerComparison},
      {"setp", "Order Logic?", "Signed", "p|p=00?p", lowerComparison},
      {"setp", "UnsignedOrder Logic?", "Unsigned", "p|p=00?p", lowerComparison},
      {"setp", "FloatOrder Logic? ftz?", "Float|f16x2|bf16x2", "p|p=00?p",
       lowerComparison},
      {"set", "eq|ne Logic?", "Outcome Bits", "0=11?p", lowerComparison},
      {"set", "Order Logic?", "Outcome Signed", "0=11?p", lowerComparison},
      {"set", "UnsignedOrder Logic?", "Outcome Unsigned", "0=11?p",
       lowerComparison},
      {"set", "FloatOrder Logic? ftz?", "Outcome Float", "0=11?p",
       lowerComparison},
      {"set", "FloatOrder Logic? ftz?", "Word|f16x2 f16x2", "0=11?p",
       lowerComparison},
      {"set", "FloatOrder Logic?", "Word|bf16x2 bf16x2", "0=11?p",
       lowerComparison},
      {"selp", "", "Scalar", "0=00p", lowerSelect},
      {"slct", "", "Scalar s32", "0=001", lowerSelectBySign},
      {"slct", "ftz?", "Scalar f32", "0=001", lowerSelectBySign},
      {"testp", "finite|infinite|number|notanumber|normal|subnormal", "f32|f64",
       "p=0", lowerTest},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
