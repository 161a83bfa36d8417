//===- Math.cpp - Math, integer, geometric and relational builtins --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

using LLVM::FCmpPredicate;
using LLVM::ICmpPredicate;

//===----------------------------------------------------------------------===//
// OpenCL.std
//===----------------------------------------------------------------------===//

/// The neighbour of a 16-bit float, which computing in float would skip.
static Value emitNarrowNextAfter(BuiltinCall &call, Value from, Value to) {
  Type type = from.getType();
  Type bitsType = call.getBitsType(type);
  auto compare = [&](FCmpPredicate predicate, Value lhs, Value rhs) {
    return call.create<LLVM::FCmpOp>(predicate, lhs, rhs);
  };
  auto select = [&](Value condition, Value ifTrue, Value ifFalse) -> Value {
    return call.create<LLVM::SelectOp>(condition, ifTrue, ifFalse);
  };
  Value zero = call.zero(type);
  Value one = call.constant(bitsType, 1);
  Value shrinks =
      call.create<LLVM::XOrOp>(compare(FCmpPredicate::olt, from, to),
                               compare(FCmpPredicate::ogt, from, zero));
  Value stepped = call.create<LLVM::AddOp>(
      call.bitcast(from, bitsType),
      select(shrinks, call.constant(bitsType, -1), one));
  Value smallest = call.create<LLVM::CopySignOp>(call.bitcast(one, type), to);
  Value next = select(compare(FCmpPredicate::oeq, from, zero), smallest,
                      call.bitcast(stepped, type));
  next = select(compare(FCmpPredicate::oeq, from, to), to, next);
  return select(compare(FCmpPredicate::uno, from, to),
                call.create<LLVM::FAddOp>(from, to), next);
}

/// Emits an instruction that stores a second result through its last operand.
/// PoCL 7.1 crashes if that is workgroup memory and the call is not inlined
/// into the kernel, so the result passes through a private variable.
static Value emitWithOutput(BuiltinCall &call, Inst inst, Type type,
                            SmallVector<Value> operands, Type pointee) {
  Value output = operands.back();
  bool mayBeLocal = isPointer(output) && (getSpace(output) == kLocalSpace ||
                                          getSpace(output) == kGenericSpace);
  if (mayBeLocal)
    operands.back() = call.allocate(pointee);
  Value result = call.emit(inst, type, operands);
  call.requirePointee(operands.size() - 1, pointee);
  if (mayBeLocal)
    call.create<LLVM::StoreOp>(
        call.create<LLVM::LoadOp>(pointee, operands.back()), output);
  return result;
}

/// Emits fract, modf or sincos, which store a second result.
static Value emitWithFloatOutput(BuiltinCall &call, Inst inst, Value operand,
                                 Value output) {
  Type type = operand.getType();
  if (!call.isEmulated(type))
    return emitWithOutput(call, inst, type, {operand, output}, type);

  Type wide = withElement(type, call.getF32Type());
  Value temporary = call.allocate(wide);
  Value result = call.emit(inst, type, {operand, temporary});
  call.requirePointee(1, wide);
  Value second = call.create<LLVM::LoadOp>(wide, temporary);
  call.create<LLVM::StoreOp>(call.create<LLVM::FPTruncOp>(type, second),
                             output);
  if (inst != Inst::CL_fract)
    return result;

  // A fraction must stay below one, to which it may have been rounded.
  Value one = call.floatConstant(type, 1);
  Value isOne = call.create<LLVM::FCmpOp>(FCmpPredicate::oeq, result, one);
  return call.create<LLVM::SelectOp>(
      isOne, emitNarrowNextAfter(call, one, call.zero(type)), result);
}

/// Programs often keep halves in an array of short, which by itself has less
/// alignment than vloada_half and vstorea_half take for granted.
static void alignVariable(Value pointer, uint64_t alignment) {
  while (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(
      pointer.getDefiningOp()))
    pointer = pointer.getDefiningOp()->getOperand(0);
  auto variable = pointer.getDefiningOp<LLVM::AllocaOp>();
  if (variable && variable.getAlignment().value_or(alignment) < alignment)
    variable.setAlignment(alignment);
}

/// Emits one of the vload and vstore instructions.
static Value emitVectorAccess(BuiltinCall &call, Inst inst,
                              ArrayRef<Value> operands) {
  bool isLoad = isVectorLoad(inst);
  Type pointee = call.getF16Type();
  Value result;
  if (accessesHalves(inst)) {
    if (accessesAlignedHalves(inst) && operands.size() > (isLoad ? 1 : 2))
      alignVariable(operands[isLoad ? 1 : 2],
                    2 * llvm::PowerOf2Ceil(getLaneCount(
                            isLoad ? call.resultType : operands[0].getType())));
    result = call.emit(inst, call.resultType, operands);
  } else {
    result = call.emitOnBits(inst, call.resultType, operands);
    pointee = call.getBitsType(
        getElementTypeOrSelf(isLoad ? call.resultType : operands[0].getType()));
  }
  call.requirePointee(isLoad ? 1 : 2, pointee);
  return result;
}

static Value emitPrintf(BuiltinCall &call, ArrayRef<Value> operands) {
  Value result = call.emit(Inst::CL_printf, call.getI32Type(), operands);
  for (unsigned index = 0; index < operands.size(); ++index)
    call.requirePointee(index, call.getI8Type());
  return result;
}

Value builtins::emitExtended(BuiltinCall &call, Inst inst,
                             ArrayRef<Value> operands) {
  Type type = call.resultType;
  if (isVectorAccess(inst))
    return emitVectorAccess(call, inst, operands);

  bool isEmulated = type && call.isEmulated(type);
  switch (inst) {
  case Inst::CL_printf:
    return emitPrintf(call, operands);
  case Inst::CL_prefetch: {
    call.emit(inst, nullptr,
              {operands[0],
               call.resize(operands[1], getWidth(call.environment.sizeType))});
    Type pointee =
        call.signature.getSourceType(0).getNumericType(call.getContext());
    call.requirePointee(0, pointee ? pointee : call.getI8Type());
    return nullptr;
  }
  case Inst::CL_fract:
  case Inst::CL_modf:
  case Inst::CL_sincos:
    return emitWithFloatOutput(call, inst, operands[0], operands[1]);
  case Inst::CL_frexp:
  case Inst::CL_lgamma_r:
  case Inst::CL_remquo:
    return emitWithOutput(call, inst, type, llvm::to_vector(operands),
                          withElement(type, call.getI32Type()));
  case Inst::CL_select:
  case Inst::CL_bitselect:
  case Inst::CL_shuffle:
  case Inst::CL_shuffle2:
    return call.emitOnBits(inst, type, operands);
  case Inst::CL_nan:
    if (isEmulated)
      return call.floatConstant(type, std::numeric_limits<double>::quiet_NaN());
    break;
  case Inst::CL_nextafter:
    if (isEmulated)
      return emitNarrowNextAfter(call, operands[0], operands[1]);
    break;
  case Inst::CL_fma:
    // Computing it in float would round twice.
    if (isEmulated)
      return call.create<LLVM::FMAOp>(operands[0], operands[1], operands[2]);
    break;
  default:
    break;
  }
  return call.emit(inst, type, operands);
}

static Value lowerExtended(BuiltinCall &call, Inst inst) {
  return emitExtended(call, inst, call.arguments);
}

/// For the overloads that take a scalar in place of a vector.
static Value lowerSplatted(BuiltinCall &call, Inst inst) {
  for (Value &argument : call.arguments)
    argument = call.broadcast(argument, call.resultType);
  return lowerExtended(call, inst);
}

namespace {
/// Builtins that are the OpenCL.std instruction of the same name.
struct Namesakes {
  StringLiteral shape;
  StringLiteral names;
};
} // namespace

static constexpr Namesakes kNamesakes[] = {
    {"ff",
     "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh "
     "cospi degrees erf erfc exp exp2 exp10 expm1 fabs fast_normalize floor "
     "lgamma log log2 log10 log1p logb normalize radians rint round rsqrt sign "
     "sin sinh sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_exp "
     "half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt "
     "half_sin half_sqrt half_tan native_cos native_exp native_exp2 "
     "native_exp10 native_log native_log2 native_log10 native_recip "
     "native_rsqrt native_sin native_sqrt native_tan"},
    {"fff", "atan2 atan2pi copysign cross fdim fmod hypot maxmag minmag "
            "nextafter pow powr remainder half_divide half_powr native_divide "
            "native_powr"},
    {"ffff", "fma mad"},
    {"ffp", "fract frexp lgamma_r modf sincos"},
    {"fffp", "remquo"},
    {"mf", "ilogb"},
    {"fm", "nan"},
    {"sf", "length fast_length"},
    {"sff", "distance fast_distance"},
    {"ii", "clz ctz popcount"},
    {"iii", "rotate"},
    {"xxxx", "bitselect"},
    {"xxxm", "select"},
    {"xXm", "shuffle"},
    {"xXXm", "shuffle2"},
    {"vpw", "prefetch"},
    {"wp", "printf"},
};

//===----------------------------------------------------------------------===//
// Core instructions
//===----------------------------------------------------------------------===//

template <FCmpPredicate Predicate>
static Value lowerComparison(BuiltinCall &call, Inst) {
  return call.fromBool(call.create<LLVM::FCmpOp>(Predicate, call[0], call[1]),
                       call.resultType);
}

static Value lowerClassification(BuiltinCall &call, Inst inst) {
  Type bools = withElement(call.resultType, call.getI1Type());
  // What is subnormal in half is normal in float.
  Value holds =
      inst == Inst::IsNormal && call.isEmulated(call[0].getType())
          ? call.create<LLVM::IsFPClass>(bools, call[0], llvm::fcNormal)
          : call.emit(inst, bools, call[0]);
  return call.fromBool(holds, call.resultType);
}

static Value lowerAnyOrAll(BuiltinCall &call, Inst inst) {
  Value signs = call.create<LLVM::ICmpOp>(ICmpPredicate::slt, call[0],
                                          call.zero(call[0].getType()));
  if (isa<VectorType>(signs.getType()))
    signs = call.emit(inst, call.getI1Type(), signs);
  return call.fromBool(signs, call.resultType);
}

static Value lowerFloatDot(BuiltinCall &call, Inst inst) {
  if (!isa<VectorType>(call[0].getType()))
    return call.create<LLVM::FMulOp>(call[0], call[1]);
  return call.emit(inst, call.resultType, call.arguments);
}

/// Emits a dot product, with a saturating sum if the call has an addend.
static Value emitIntegerDot(BuiltinCall &call, bool firstUnsigned,
                            bool secondUnsigned) {
  bool accumulates = call.size() == 3;
  Inst inst = accumulates ? Inst::SUDotAccSat : Inst::SUDot;
  if (firstUnsigned && secondUnsigned)
    inst = accumulates ? Inst::UDotAccSat : Inst::UDot;
  else if (!firstUnsigned && !secondUnsigned)
    inst = accumulates ? Inst::SDotAccSat : Inst::SDot;
  else if (firstUnsigned)
    std::swap(call.arguments[0], call.arguments[1]);
  if (!isa<VectorType>(call[0].getType()))
    call.arguments.push_back(
        call.word(PackedVectorFormat::PackedVectorFormat4x8Bit));
  return call.emit(inst, call.resultType, call.arguments);
}

static Value lowerIntegerDot(BuiltinCall &call, Inst) {
  return emitIntegerDot(call, call.signature.isUnsigned(0),
                        call.signature.isUnsigned(1));
}

static Value lowerReversal(BuiltinCall &call, Inst) {
  return call.create<LLVM::BitReverseOp>(call[0]);
}

static Value lowerMathInstruction(BuiltinCall &call, Inst inst) {
  if (getInfo(inst).set == InstructionSet::OpenCL)
    return lowerSplatted(call, inst);
  switch (inst) {
  case Inst::Dot:
    return lowerFloatDot(call, inst);
  case Inst::Any:
  case Inst::All:
    return lowerAnyOrAll(call, inst);
  case Inst::IsFinite:
  case Inst::IsInf:
  case Inst::IsNan:
  case Inst::IsNormal:
  case Inst::SignBitSet:
    return lowerClassification(call, inst);
  default:
    return call.emit(inst, call.resultType, call.arguments);
  }
}

static constexpr Builtin kOtherMath[] = {
    {"bit_reverse", "ii", lowerReversal},

    {"dot", "wii", lowerIntegerDot},
    {"dot_acc_sat", "wiiw", lowerIntegerDot},

    {"isequal", "mff", lowerComparison<FCmpPredicate::oeq>},
    {"isnotequal", "mff", lowerComparison<FCmpPredicate::une>},
    {"isgreater", "mff", lowerComparison<FCmpPredicate::ogt>},
    {"isgreaterequal", "mff", lowerComparison<FCmpPredicate::oge>},
    {"isless", "mff", lowerComparison<FCmpPredicate::olt>},
    {"islessequal", "mff", lowerComparison<FCmpPredicate::ole>},
    {"islessgreater", "mff", lowerComparison<FCmpPredicate::one>},
    {"isordered", "mff", lowerComparison<FCmpPredicate::ord>},
    {"isunordered", "mff", lowerComparison<FCmpPredicate::uno>},
};

/// Takes what follows "clock_read_".
static Lowering findClock(StringRef name, const Signature &signature) {
  name.consume_front("hilo_");
  std::optional<Scope> scope = consumeSpelling(kClockScopes, name);
  if (!scope || !name.empty() || !signature.matches("I"))
    return nullptr;
  return [=](BuiltinCall &call) {
    return call.emit(Inst::ReadClockKHR, call.resultType, call.word(*scope));
  };
}

/// Takes dot_4x8packed_us_int and the like.
static Lowering findPackedDot(const Signature &signature) {
  StringRef signs = signature.getName();
  if (!(signs.consume_front("dot_4x8packed_") && signature.matches("iii")) &&
      !(signs.consume_front("dot_acc_sat_4x8packed_") &&
        signature.matches("iiii")))
    return nullptr;
  if (!llvm::is_contained({"uu_uint", "ss_int", "us_int", "su_int"}, signs))
    return nullptr;
  return [=](BuiltinCall &call) {
    return emitIntegerDot(call, signs[0] == 'u', signs[1] == 'u');
  };
}

Lowering builtins::findMath(const Signature &signature) {
  StringRef name = signature.getName();
  if (name.consume_front("clock_read_"))
    return findClock(name, signature);
  if (Lowering found =
          findInFamily(Family::Math, name, signature, lowerMathInstruction))
    return found;
  if (Lowering found = findInTable(kOtherMath, name, signature))
    return found;
  const InstInfo *info = lookupInstruction(InstructionSet::OpenCL, name);
  if (!info)
    return findPackedDot(signature);
  for (const Namesakes &row : kNamesakes)
    if (signature.matches(row.shape) &&
        llvm::is_contained(llvm::split(row.names, ' '), name))
      return [=](BuiltinCall &call) { return lowerExtended(call, info->inst); };
  return nullptr;
}
