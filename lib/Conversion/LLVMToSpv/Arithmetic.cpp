//===- Arithmetic.cpp - Arithmetic, comparisons, vectors and aggregates ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "SpvDialect/Kernel/IR/ABI.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

Inst from_llvm::getPlainInstruction(Operation *op) {
  static const llvm::StringMap<Inst> instructions = {
      {"add", Inst::IAdd},
      {"sub", Inst::ISub},
      {"mul", Inst::IMul},
      {"sdiv", Inst::SDiv},
      {"udiv", Inst::UDiv},
      {"srem", Inst::SRem},
      {"urem", Inst::UMod},
      {"and", Inst::BitwiseAnd},
      {"or", Inst::BitwiseOr},
      {"xor", Inst::BitwiseXor},
      {"shl", Inst::ShiftLeftLogical},
      {"lshr", Inst::ShiftRightLogical},
      {"ashr", Inst::ShiftRightArithmetic},
      {"fadd", Inst::FAdd},
      {"fsub", Inst::FSub},
      {"fmul", Inst::FMul},
      {"fdiv", Inst::FDiv},
      {"fneg", Inst::FNegate},
      // Unlike OpFRem, fmod must be exact.
      {"frem", Inst::CL_fmod},
      {"trunc", Inst::UConvert},
      {"zext", Inst::UConvert},
      {"sext", Inst::SConvert},
      {"fptrunc", Inst::FConvert},
      {"fpext", Inst::FConvert},
      {"fptosi", Inst::ConvertFToS},
      {"fptoui", Inst::ConvertFToU},
      {"sitofp", Inst::ConvertSToF},
      {"uitofp", Inst::ConvertUToF},
      {"ptrtoint", Inst::ConvertPtrToU},
      {"inttoptr", Inst::ConvertUToPtr},
      {"bitcast", Inst::Bitcast},
      {"intr.abs", Inst::CL_s_abs},
      {"intr.acos", Inst::CL_acos},
      {"intr.asin", Inst::CL_asin},
      {"intr.atan", Inst::CL_atan},
      {"intr.atan2", Inst::CL_atan2},
      {"intr.ceil", Inst::CL_ceil},
      {"intr.copysign", Inst::CL_copysign},
      {"intr.cos", Inst::CL_cos},
      {"intr.cosh", Inst::CL_cosh},
      {"intr.ctlz", Inst::CL_clz},
      {"intr.ctpop", Inst::CL_popcount},
      {"intr.cttz", Inst::CL_ctz},
      {"intr.exp", Inst::CL_exp},
      {"intr.exp10", Inst::CL_exp10},
      {"intr.exp2", Inst::CL_exp2},
      {"intr.fabs", Inst::CL_fabs},
      {"intr.floor", Inst::CL_floor},
      {"intr.fma", Inst::CL_fma},
      // OpenCL's mad may give anything at all.
      {"intr.fmuladd", Inst::CL_fma},
      {"intr.log", Inst::CL_log},
      {"intr.log10", Inst::CL_log10},
      {"intr.log2", Inst::CL_log2},
      {"intr.maxnum", Inst::CL_fmax},
      {"intr.minnum", Inst::CL_fmin},
      {"intr.nearbyint", Inst::CL_rint},
      {"intr.pow", Inst::CL_pow},
      {"intr.rint", Inst::CL_rint},
      {"intr.round", Inst::CL_round},
      {"intr.roundeven", Inst::CL_rint},
      {"intr.sadd.sat", Inst::CL_s_add_sat},
      {"intr.sin", Inst::CL_sin},
      {"intr.sinh", Inst::CL_sinh},
      {"intr.smax", Inst::CL_s_max},
      {"intr.smin", Inst::CL_s_min},
      {"intr.sqrt", Inst::CL_sqrt},
      {"intr.ssub.sat", Inst::CL_s_sub_sat},
      {"intr.tan", Inst::CL_tan},
      {"intr.tanh", Inst::CL_tanh},
      {"intr.trunc", Inst::CL_trunc},
      {"intr.uadd.sat", Inst::CL_u_add_sat},
      {"intr.umax", Inst::CL_u_max},
      {"intr.umin", Inst::CL_u_min},
      {"intr.usub.sat", Inst::CL_u_sub_sat},
  };
  StringRef name = op->getName().getStringRef();
  auto found = name.consume_front("llvm.") ? instructions.find(name)
                                           : instructions.end();
  return found == instructions.end() ? Inst::Nop : found->second;
}

static bool isBools(Type type) {
  return getElementTypeOrSelf(type).isInteger(1);
}

/// SPIR-V's bool is no number.
Value FunctionTranslator::translateOnBools(Operation *op, Type type) {
  Value first = get(op->getOperand(0));
  auto logical = [&](Inst inst) {
    return emit(inst, type, {first, get(op->getOperand(1))});
  };
  auto lowestBit = [&](Value integer) {
    Type from = integer.getType();
    Value bit = emit(Inst::BitwiseAnd, from, {integer, getInt(from, 1)});
    return emit(Inst::INotEqual, type, {bit, getInt(from, 0)});
  };
  Inst inst = getPlainInstruction(op);
  switch (inst) {
  case Inst::BitwiseAnd:
    return logical(Inst::LogicalAnd);
  case Inst::BitwiseOr:
    return logical(Inst::LogicalOr);
  case Inst::BitwiseXor:
    return matchPattern(op->getOperand(1), m_One())
               ? emit(Inst::LogicalNot, type, {first})
               : logical(Inst::LogicalNotEqual);
  case Inst::UConvert:
  case Inst::SConvert:
    if (isBools(type))
      return lowestBit(first);
    return emit(Inst::Select, type,
                {first, getInt(type, inst == Inst::SConvert ? -1 : 1),
                 getInt(type, 0)});
  case Inst::ConvertSToF:
  case Inst::ConvertUToF:
    return emit(Inst::Select, type,
                {first, getFloat(type, inst == Inst::ConvertSToF ? -1 : 1),
                 getFloat(type, 0)});
  case Inst::ConvertFToS:
  case Inst::ConvertFToU:
    return lowestBit(
        emit(inst, withElement(type, builder.getI32Type()), {first}));
  default:
    refuse() << "'" << op->getName() << "' on i1 is not legal yet";
    return nullptr;
  }
}

Value FunctionTranslator::translatePlain(Operation *op, Type type) {
  Inst inst = getPlainInstruction(op);
  if (inst == Inst::Nop) {
    refuse() << "'" << op->getName() << "' has no SPIR-V form";
    return nullptr;
  }
  Type from = op->getOperand(0).getType();
  if (inst == Inst::Bitcast && from == op->getResult(0).getType())
    return get(op->getOperand(0));
  if (isBools(type) || isBools(from))
    return translateOnBools(op, type);
  SmallVector<Operand, 3> operands;
  for (Value operand : op->getOperands())
    operands.emplace_back(get(operand));
  return emit(inst, type, operands);
}

namespace {
template <typename Predicate>
struct Comparison {
  Predicate predicate;
  Inst inst;
};
} // namespace

template <typename Predicate, size_t Size>
static Inst lookup(const Comparison<Predicate> (&table)[Size], Predicate key) {
  return llvm::find_if(table, [&](auto row) { return row.predicate == key; })
      ->inst;
}

Value FunctionTranslator::translateComparison(LLVM::ICmpOp compare, Type type) {
  using P = LLVM::ICmpPredicate;
  static constexpr Comparison<P> kComparisons[] = {
      {P::eq, Inst::IEqual},        {P::ne, Inst::INotEqual},
      {P::slt, Inst::SLessThan},    {P::sle, Inst::SLessThanEqual},
      {P::sgt, Inst::SGreaterThan}, {P::sge, Inst::SGreaterThanEqual},
      {P::ult, Inst::ULessThan},    {P::ule, Inst::ULessThanEqual},
      {P::ugt, Inst::UGreaterThan}, {P::uge, Inst::UGreaterThanEqual}};
  Inst inst = lookup(kComparisons, compare.getPredicate());
  if (isBools(compare.getLhs().getType())) {
    if (inst != Inst::IEqual && inst != Inst::INotEqual)
      refuse() << "an ordered comparison of i1 is not legal yet";
    inst = inst == Inst::IEqual ? Inst::LogicalEqual : Inst::LogicalNotEqual;
  }

  auto asNumber = [&](Value operand) {
    Value value = get(operand);
    return isa<PointerType>(value.getType())
               ? emit(Inst::ConvertPtrToU, module.getSizeType(), {value})
               : value;
  };
  return emit(inst, type,
              {asNumber(compare.getLhs()), asNumber(compare.getRhs())});
}

Value FunctionTranslator::translateComparison(LLVM::FCmpOp compare, Type type) {
  using P = LLVM::FCmpPredicate;
  static constexpr Comparison<P> kComparisons[] = {
      {P::oeq, Inst::FOrdEqual},         {P::one, Inst::FOrdNotEqual},
      {P::olt, Inst::FOrdLessThan},      {P::ole, Inst::FOrdLessThanEqual},
      {P::ogt, Inst::FOrdGreaterThan},   {P::oge, Inst::FOrdGreaterThanEqual},
      {P::ueq, Inst::FUnordEqual},       {P::une, Inst::FUnordNotEqual},
      {P::ult, Inst::FUnordLessThan},    {P::ule, Inst::FUnordLessThanEqual},
      {P::ugt, Inst::FUnordGreaterThan}, {P::uge, Inst::FUnordGreaterThanEqual},
      {P::ord, Inst::Ordered},           {P::uno, Inst::Unordered}};
  P predicate = compare.getPredicate();
  if (predicate == P::_false || predicate == P::_true)
    return getInt(type, predicate == P::_true);
  return emit(lookup(kComparisons, predicate), type,
              {get(compare.getLhs()), get(compare.getRhs())});
}

Value FunctionTranslator::splat(Value scalar, Type shape) {
  auto vector = dyn_cast<VectorType>(shape);
  if (!vector || isa<VectorType>(scalar.getType()))
    return scalar;
  return emit(Inst::CompositeConstruct, vector.clone(scalar.getType()),
              SmallVector<Operand>(vector.getNumElements(), scalar));
}

/// Before SPIR-V 1.4, OpSelect takes no aggregate, and a condition per lane.
Value FunctionTranslator::translateSelect(LLVM::SelectOp select, Type type) {
  Value condition = splat(get(select.getCondition()), type);
  Value ifTrue = get(select.getTrueValue(), type);
  Value ifFalse = get(select.getFalseValue(), type);
  if (isa<IntegerType, FloatType, VectorType, PointerType>(type))
    return emit(Inst::Select, type, {condition, ifTrue, ifFalse});
  if (module.shader && getDescriptorKind(select.getType()))
    refuse() << kChoiceOfHandles;
  return selectByBranch(condition, ifTrue, ifFalse);
}

/// Sign-extends or truncates.
Value FunctionTranslator::resize(Value integer, Type type) {
  return integer.getType() == type ? integer
                                   : emit(Inst::SConvert, type, {integer});
}

/// For an instruction whose exponents are i32, one for each lane.
Value FunctionTranslator::translatePower(Operation *op, Inst inst, Type type) {
  Value exponent = get(op->getOperand(1));
  Type given = exponent.getType();
  if (getElementTypeOrSelf(given).isInteger(64)) {
    // Only ldexp has these, and it saturates long before 32 bits.
    exponent =
        emit(Inst::CL_s_clamp, given,
             {exponent, getInt(given, INT32_MIN), getInt(given, INT32_MAX)});
  }
  exponent = resize(exponent, withElement(given, builder.getI32Type()));
  return emit(inst, type, {get(op->getOperand(0)), splat(exponent, type)});
}

/// A lane out of range gives poison in LLVM. In SPIR-V it is undefined
/// behaviour, and a driver may read or write the memory beside the vector.
Value FunctionTranslator::limitLane(Value position, int64_t count) {
  Value lane = get(position);
  Type type = lane.getType();
  APInt bound;
  if (Operation *op = position.getDefiningOp();
      isa_and_present<LLVM::AndOp, LLVM::URemOp>(op) &&
      matchPattern(op->getOperand(1), m_ConstantInt(&bound)) &&
      bound.ult(count + isa<LLVM::URemOp>(op)))
    return lane;
  if (llvm::isPowerOf2_64(count))
    return emit(Inst::BitwiseAnd, type, {lane, getInt(type, count - 1)});
  Value exists =
      emit(Inst::ULessThan, builder.getI1Type(), {lane, getInt(type, count)});
  return emit(Inst::Select, type, {exists, lane, getInt(type, 0)});
}

Value FunctionTranslator::translateLaneAccess(Operation *op, Type type) {
  Value vector = get(op->getOperand(0));
  Value inserted = op->getNumOperands() == 3 ? get(op->getOperand(1)) : Value();
  Value position = op->getOperands().back();
  int64_t count =
      cast<VectorType>(op->getOperand(0).getType()).getNumElements();
  APInt constant;
  if (!matchPattern(position, m_ConstantInt(&constant))) {
    Value lane = limitLane(position, count);
    return inserted
               ? emit(Inst::VectorInsertDynamic, type, {vector, inserted, lane})
               : emit(Inst::VectorExtractDynamic, type, {vector, lane});
  }

  if (constant.uge(count))
    return getConstant(UndefAttr::get(type));
  auto lane = static_cast<uint32_t>(constant.getZExtValue());
  return inserted ? emit(Inst::CompositeInsert, type, {inserted, vector, lane})
                  : emit(Inst::CompositeExtract, type, {vector, lane});
}

Value FunctionTranslator::translateShuffle(LLVM::ShuffleVectorOp shuffle,
                                           Type type) {
  SmallVector<Operand, 18> operands = {get(shuffle.getV1()),
                                       get(shuffle.getV2())};
  bool needsZeros =
      llvm::is_contained(shuffle.getMask(), -1) && needsZeroForUndefined(type);
  bool secondIsZero =
      isa_and_present<LLVM::UndefOp, LLVM::PoisonOp, LLVM::ZeroOp>(
          shuffle.getV2().getDefiningOp());
  // Both LLVM and SPIR-V write a lane that does not matter as -1.
  int64_t spare = needsZeros && secondIsZero
                      ? shuffle.getV1().getType().getNumElements()
                      : -1;
  for (int32_t lane : shuffle.getMask())
    operands.emplace_back(static_cast<uint32_t>(lane < 0 ? spare : lane));
  Value shuffled = emit(Inst::VectorShuffle, type, operands);
  if (!needsZeros || secondIsZero)
    return shuffled;

  operands = {shuffled, getConstant(getNull(type))};
  for (auto [position, lane] : llvm::enumerate(shuffle.getMask()))
    operands.emplace_back(
        static_cast<uint32_t>(lane < 0 ? shuffle.getMask().size() : position));
  return emit(Inst::VectorShuffle, type, operands);
}

/// Appends the indices of a member, and returns its type.
Type FunctionTranslator::appendPath(Type aggregate, ArrayRef<int64_t> path,
                                    SmallVectorImpl<Operand> &operands) {
  for (int64_t index : path) {
    operands.emplace_back(isa<LLVM::LLVMStructType>(aggregate)
                              ? types.getMemberIndex(aggregate, index)
                              : static_cast<uint32_t>(index));
    aggregate = getMemberType(aggregate, index);
  }
  return types.getValueType(aggregate);
}

Value FunctionTranslator::translateExtraction(LLVM::ExtractValueOp extract) {
  Value container = extract.getContainer();
  Value whole = get(container);
  // The pair that cmpxchg gives is two insertions, and is seldom used whole.
  if (container.getDefiningOp<LLVM::AtomicCmpXchgOp>()) {
    Operation *insertion = whole.getDefiningOp();
    if (extract.getPosition()[0] == 0)
      insertion = insertion->getOperand(1).getDefiningOp();
    return insertion->getOperand(0);
  }
  SmallVector<Operand> operands = {whole};
  Type type = appendPath(container.getType(), extract.getPosition(), operands);
  return emit(Inst::CompositeExtract, type, operands);
}

Value FunctionTranslator::translateInsertion(LLVM::InsertValueOp insert,
                                             Type type) {
  Value part = get(insert.getValue());
  SmallVector<Operand> operands = {part, get(insert.getContainer())};
  if (Type member =
          appendPath(insert.getType(), insert.getPosition(), operands))
    operands[0] = get(insert.getValue(), member);
  return emit(Inst::CompositeInsert, type, operands);
}
