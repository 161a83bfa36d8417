//===- Arithmetic.cpp - The instructions on values that LLVM can compute --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Kernel/Builtins/Names.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv::to_llvm {

/// The instructions that are one LLVM op on the same operands.
static constexpr std::pair<Inst, StringLiteral> kOperations[] = {
    {Inst::IAdd, "add"},
    {Inst::ISub, "sub"},
    {Inst::IMul, "mul"},
    {Inst::UDiv, "udiv"},
    {Inst::SDiv, "sdiv"},
    {Inst::UMod, "urem"},
    {Inst::SRem, "srem"},
    {Inst::FAdd, "fadd"},
    {Inst::FSub, "fsub"},
    {Inst::FMul, "fmul"},
    {Inst::FDiv, "fdiv"},
    {Inst::FRem, "frem"},
    {Inst::FNegate, "fneg"},
    {Inst::FmaKHR, "intr.fma"},
    {Inst::BitwiseAnd, "and"},
    {Inst::BitwiseOr, "or"},
    {Inst::BitwiseXor, "xor"},
    {Inst::BitReverse, "intr.bitreverse"},
    {Inst::LogicalAnd, "and"},
    {Inst::LogicalOr, "or"},
    {Inst::VectorExtractDynamic, "extractelement"},
    {Inst::VectorInsertDynamic, "insertelement"}};

static constexpr std::pair<Inst, StringLiteral> kShifts[] = {
    {Inst::ShiftLeftLogical, "shl"},
    {Inst::ShiftRightLogical, "lshr"},
    {Inst::ShiftRightArithmetic, "ashr"}};

static constexpr std::pair<Inst, Predicate> kComparisons[] = {
    {Inst::IEqual, Predicate::eq},
    {Inst::INotEqual, Predicate::ne},
    {Inst::LogicalEqual, Predicate::eq},
    {Inst::LogicalNotEqual, Predicate::ne},
    {Inst::PtrEqual, Predicate::eq},
    {Inst::PtrNotEqual, Predicate::ne},
    {Inst::UGreaterThan, Predicate::ugt},
    {Inst::SGreaterThan, Predicate::sgt},
    {Inst::UGreaterThanEqual, Predicate::uge},
    {Inst::SGreaterThanEqual, Predicate::sge},
    {Inst::ULessThan, Predicate::ult},
    {Inst::SLessThan, Predicate::slt},
    {Inst::ULessThanEqual, Predicate::ule},
    {Inst::SLessThanEqual, Predicate::sle}};

static constexpr std::pair<Inst, FloatPredicate> kFloatComparisons[] = {
    {Inst::FOrdEqual, FloatPredicate::oeq},
    {Inst::FUnordEqual, FloatPredicate::ueq},
    {Inst::FOrdNotEqual, FloatPredicate::one},
    {Inst::FUnordNotEqual, FloatPredicate::une},
    {Inst::FOrdLessThan, FloatPredicate::olt},
    {Inst::FUnordLessThan, FloatPredicate::ult},
    {Inst::FOrdGreaterThan, FloatPredicate::ogt},
    {Inst::FUnordGreaterThan, FloatPredicate::ugt},
    {Inst::FOrdLessThanEqual, FloatPredicate::ole},
    {Inst::FUnordLessThanEqual, FloatPredicate::ule},
    {Inst::FOrdGreaterThanEqual, FloatPredicate::oge},
    {Inst::FUnordGreaterThanEqual, FloatPredicate::uge},
    {Inst::LessOrGreater, FloatPredicate::one},
    {Inst::Ordered, FloatPredicate::ord},
    {Inst::Unordered, FloatPredicate::uno}};

template <typename Table>
static auto *findRow(const Table &table, Inst inst) {
  auto *row =
      llvm::find_if(table, [&](auto &each) { return each.first == inst; });
  return row == std::end(table) ? nullptr : &row->second;
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

std::optional<Conversion> Conversion::get(Instruction &in) {
  static const Conversion kConversions[] = {
      {Inst::ConvertFToU, "fptoui", false, true},
      {Inst::ConvertFToS, "fptosi", false, false},
      {Inst::ConvertSToF, "sitofp", false, false},
      {Inst::ConvertUToF, "uitofp", true, false},
      {Inst::UConvert, "", true, true},
      {Inst::SConvert, "", false, false},
      {Inst::FConvert, "", false, false},
      {Inst::SatConvertSToU, "", false, true},
      {Inst::SatConvertUToS, "", true, false}};
  const Conversion *row =
      llvm::find_if(kConversions, [&](const Conversion &each) {
        return each.inst == in.inst;
      });
  if (row == std::end(kConversions))
    return std::nullopt;

  Conversion conversion = *row;
  bool toFloat = convertsToFloat(in.inst);
  if (alwaysSaturates(in.inst) ||
      (!toFloat && in.find(Decoration::SaturatedConversion)))
    conversion.suffixes = "_sat";
  DecorateAttr rounding = in.find(Decoration::FPRoundingMode);
  FPRoundingMode usual = toFloat ? FPRoundingMode::RTE : FPRoundingMode::RTZ;
  if (rounding && (toFloat || convertsFromFloatToInteger(in.inst)) &&
      rounding.getLiteral(0) != llvm::to_underlying(usual))
    conversion.suffixes += builtins::spell(
        builtins::kRoundingSuffixes, FPRoundingMode(rounding.getLiteral(0)));
  return conversion;
}

/// The format of an 8-bit float or a vector of them, or an empty string.
static StringRef getFloat8Name(Type type) {
  type = getElementTypeOrSelf(type);
  return !type.isFloat(8) ? "" : isa<Float8E5M2Type>(type) ? "E5M2" : "E4M3";
}

/// LLVM IR has these as calls that name both formats.
static Value convertFloat8(Instruction &in, const Conversion &conversion,
                           StringRef from, StringRef to) {
  bool narrows = !to.empty();
  if (in.inst != Inst::FConvert ||
      (narrows && (!from.empty() || !conversion.suffixes.empty())))
    return in.refuse("can only widen 8-bit floats, or round wider ones to the "
                     "nearest of them");
  Type other = getElementTypeOrSelf(narrows ? in[0].getType() : in.type);
  std::string wide =
      (other.isBF16() ? "BF" : "FP") + std::to_string(getWidth(other));
  bool clamps =
      narrows &&
      in.find(Decoration::SaturatedToLargestFloat8NormalConversionEXT);
  std::string name = (Twine("__builtin_spirv_") + (clamps ? "Clamp" : "") +
                      "Convert" + (narrows ? wide : from) + "To" +
                      (narrows ? to : wide) + (clamps ? "INTEL" : "EXT"))
                         .str();
  in.warnOfFallback(name);
  return in.call(name, in.type, {in[0]});
}

static Outcome convertNumber(Instruction &in, const Conversion &conversion) {
  Value value = in[0];
  StringRef from = getFloat8Name(in.operands[0].value.getType());
  StringRef to = getFloat8Name(in.op->getResult(0).getType());
  if (!from.empty() || !to.empty())
    return convertFloat8(in, conversion, from, to);
  if (in.inst == Inst::FConvert && getWidth(value) < getWidth(in.type))
    return in.createNamed("fpext", in.type, value);
  if (!conversion.suffixes.empty())
    return std::nullopt;
  if (!conversion.operation.empty())
    return in.createNamed(conversion.operation, in.type, value);
  if (in.inst != Inst::FConvert)
    return in.resize(value, getWidth(in.type), !conversion.fromUnsigned);
  if (getWidth(value) == getWidth(in.type))
    value =
        in.createNamed("fpext", withElement(in.type, in.getF32Type()), value);
  return in.createNamed("fptrunc", in.type, value);
}

//===----------------------------------------------------------------------===//
// Composites
//===----------------------------------------------------------------------===//

static Value extract(Instruction &in) {
  Value value = in[0];
  for (unsigned index = 1; index < in.size(); ++index) {
    if (isCooperativeMatrix(value.getType()))
      return in.refuse("must take the cooperative matrix out first");
    value = in.member(value, in.getLiteral(index));
  }
  return in.fitBools(value, in.type);
}

static Value insert(Instruction &in) {
  SmallVector<Value> path = {in[1]};
  for (unsigned index = 2; index < in.size(); ++index) {
    if (isCooperativeMatrix(path.back().getType()))
      return in.refuse("must take the cooperative matrix out first");
    if (index + 1 < in.size())
      path.push_back(in.member(path.back(), in.getLiteral(index)));
  }
  Value value = in[0];
  for (unsigned index = in.size() - 1; index >= 2; --index) {
    Value whole = path[index - 2];
    value = in.fitBools(value,
                        getMemberType(whole.getType(), in.getLiteral(index)));
    if (isa<VectorType>(whole.getType()))
      value = in.create<LLVM::InsertElementOp>(whole, value, in[index]);
    else
      value = in.create<LLVM::InsertValueOp>(
          whole, value, static_cast<int64_t>(in.getLiteral(index)));
  }
  return value;
}

static Value construct(Instruction &in) {
  SmallVector<Value> members;
  for (Value value : in.values)
    if (isa<VectorType>(in.type))
      llvm::append_range(members, in.lanes(value));
    else
      members.push_back(value);
  return in.composeFitted(in.type, members);
}

static Value shuffle(Instruction &in) {
  // An undefined lane is any value, where LLVM's would be poison.
  SmallVector<int32_t> mask;
  for (unsigned index = 2; index < in.size(); ++index)
    mask.push_back(std::max<int32_t>(in.getLiteral(index), 0));
  if (in[0].getType() == in[1].getType())
    return in.create<LLVM::ShuffleVectorOp>(in[0], in[1], mask);
  int32_t first = getLaneCount(in[0].getType());
  return in.compose(in.type, llvm::map_to_vector(mask, [&](int32_t lane) {
                      return lane < first ? in.member(in[0], lane)
                                          : in.member(in[1], lane - first);
                    }));
}

//===----------------------------------------------------------------------===//
// Formulas
//===----------------------------------------------------------------------===//

/// A remainder with the sign of the divisor.
static Value modulo(Instruction &in) {
  bool isFloat = in.inst == Inst::FMod;
  Value divisor = in[1], zero = in.zero(in.type);
  Value rest = in.createNamed(isFloat ? "frem" : "srem", in.type, in.values);
  auto isAbove = [&](Value lhs, Value rhs) {
    return isFloat ? in.compare(FloatPredicate::ogt, lhs, rhs)
                   : in.compare(Predicate::sgt, lhs, rhs);
  };
  Value divisorIsNegative = isAbove(zero, divisor);
  Value isPositive = isAbove(rest, zero), isNegative = isAbove(zero, rest);
  Value differs = in.select(divisorIsNegative, isPositive, isNegative);
  return in.select(
      differs,
      in.createNamed(isFloat ? "fadd" : "add", in.type, {rest, divisor}), rest);
}

static Value multiplyExtended(Instruction &in) {
  bool isSigned = in.inst == Inst::SMulExtended;
  unsigned width = getWidth(in[0]);
  Value lhs = in.resize(in[0], 2 * width, isSigned);
  Value product = in.mul(lhs, in.resize(in[1], 2 * width, isSigned));
  Value low = in.resize(product, width);
  return in.compose(in.type, {low, in.resize(in.lshr(product, width), width)});
}

static Value addWithCarry(Instruction &in) {
  bool adds = in.inst == Inst::IAddCarry;
  Value result = adds ? in.add(in[0], in[1]) : in.sub(in[0], in[1]);
  Value carry = adds ? in.ult(result, in[0]) : in.ult(in[0], in[1]);
  return in.compose(in.type, {result, in.resize(carry, getWidth(result))});
}

static Value accessBitField(Instruction &in) {
  unsigned width = getWidth(in.type);
  auto spread = [&](Value number) {
    return in.joinLanes(in.type, SmallVector<Value>(getLaneCount(in.type),
                                                    in.resize(number, width)));
  };
  Value offset = spread(in[in.size() - 2]), count = spread(in[in.size() - 1]);
  Value others = in.sub(in.constant(in.type, width), count);
  // With no bits, the shifts below are by the whole width.
  Value isEmpty = in.eq(count, 0);
  if (in.inst == Inst::BitFieldInsert) {
    Value mask = in.shl(in.lshr(in.constant(in.type, -1), others), offset);
    Value change = in.bitAnd(in.bitXor(in.shl(in[1], offset), in[0]), mask);
    return in.select(isEmpty, in[0], in.bitXor(in[0], change));
  }
  Value top = in.shl(in[0], in.sub(others, offset));
  return in.select(isEmpty, 0,
                   in.inst == Inst::BitFieldSExtract ? in.ashr(top, others)
                                                     : in.lshr(top, others));
}

static Value reduce(Instruction &in, StringRef operation, Value vector) {
  Value result;
  for (Value lane : in.lanes(vector))
    result = result ? in.createNamed(operation, in.type, {result, lane}) : lane;
  return result;
}

Outcome convertArithmetic(Instruction &in) {
  if (std::optional<Conversion> conversion = Conversion::get(in))
    return convertNumber(in, *conversion);
  bool isOnFloat8 = llvm::any_of(in.op->getOperandTypes(), [](Type type) {
    return !getFloat8Name(type).empty();
  });
  if (isOnFloat8 && !movesMembers(in.inst) && !movesLanes(in.inst))
    return in.refuse("cannot compute on 8-bit floats");

  if (const StringLiteral *name = findRow(kOperations, in.inst))
    return in.createNamed(*name, in.type, in.values);
  if (const StringLiteral *name = findRow(kShifts, in.inst))
    return in.createNamed(*name, in.type,
                          {in[0], in.resize(in[1], getWidth(in.type))});
  if (const Predicate *predicate = findRow(kComparisons, in.inst))
    return in.create<LLVM::ICmpOp>(*predicate, in[0], in[1]).getResult();
  if (const FloatPredicate *predicate = findRow(kFloatComparisons, in.inst))
    return in.compare(*predicate, in[0], in[1]);

  switch (in.inst) {
  case Inst::SNegate:
    return in.negate(in[0]);
  case Inst::Not:
  case Inst::LogicalNot:
    return in.bitNot(in[0]);
  case Inst::SMod:
  case Inst::FMod:
    return modulo(in);
  case Inst::VectorTimesScalar:
    return in.createNamed("fmul", in.type, {in[0], in.splat(in.type, in[1])});
  case Inst::Dot:
    // The builtins take four lanes at most.
    if (getLaneCount(in[0].getType()) <= 4 ||
        getElementTypeOrSelf(in[0]) != in.type)
      return std::nullopt;
    return reduce(in, "fadd",
                  in.createNamed("fmul", in[0].getType(), in.values));
  case Inst::Any:
    return reduce(in, "or", in[0]);
  case Inst::All:
    return reduce(in, "and", in[0]);
  case Inst::IAddCarry:
  case Inst::ISubBorrow:
    return addWithCarry(in);
  case Inst::UMulExtended:
  case Inst::SMulExtended:
    return multiplyExtended(in);
  case Inst::BitCount:
    return in.resize(in.intrinsic("ctpop", in[0]), getWidth(in.type));
  case Inst::BitFieldInsert:
  case Inst::BitFieldSExtract:
  case Inst::BitFieldUExtract:
    return accessBitField(in);
  case Inst::CompositeExtract:
    return extract(in);
  case Inst::CompositeInsert:
    return insert(in);
  case Inst::CompositeConstruct:
    return construct(in);
  case Inst::CompositeConstructReplicateEXT:
    return in.replicate(in.type, in[0]);
  case Inst::VectorShuffle:
    return shuffle(in);
  case Inst::AssumeTrueKHR:
    in.create<LLVM::AssumeOp>(in[0]);
    return Value();
  case Inst::ExpectKHR:
    return in.type.isInteger() ? in.intrinsic("expect", in.values) : in[0];
  case Inst::ArithmeticFenceEXT:
    return in
        .create<LLVM::CallIntrinsicOp>(
            in.type, in.getStringAttr("llvm.arithmetic.fence"), in.values)
        ->getResult(0);
  default:
    return std::nullopt;
  }
}

} // namespace mlir::spv::to_llvm
