//===- SpirvNames.cpp - __spirv_* functions and llvm.spv.* intrinsics -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `__spirv_NAME` calls any instruction by its Khronos name, with the operands
// as arguments. What the grammar does not say, and a C signature cannot, is
// here: which integers stand for bools, and what pointers point to.
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

/// Whether `inst` combines bools, alone or across a group.
static bool isLogical(Inst inst) {
  return isBetween(inst, Inst::LogicalEqual, Inst::LogicalNot) ||
         isBetween(inst, Inst::GroupNonUniformLogicalAnd,
                   Inst::GroupNonUniformLogicalXor) ||
         isBetween(inst, Inst::GroupLogicalAndKHR, Inst::GroupLogicalXorKHR);
}

static bool givesBool(Inst inst) {
  return isLogical(inst) || comparesOrder(inst) || comparesEquality(inst) ||
         isBetween(inst, Inst::Any, Inst::Unordered) ||
         isBetween(inst, Inst::GroupNonUniformElect,
                   Inst::GroupNonUniformAny) ||
         isOneOf(inst,
                 {Inst::GroupAll, Inst::GroupAny, Inst::SubgroupAllEqualKHR,
                  Inst::GroupNonUniformInverseBallot,
                  Inst::GroupNonUniformBallotBitExtract,
                  Inst::AtomicFlagTestAndSet, Inst::IsValidReserveId,
                  Inst::IsValidEvent, Inst::IsHelperInvocationEXT,
                  Inst::IsNodePayloadValidAMDX});
}

static bool takesBool(const InstInfo &info, unsigned operand) {
  if (operand >= info.operands.size())
    return false;
  StringRef name = info.operands[operand].name;
  if (isLogical(info.inst))
    return name == "value" || name == "x" || name.starts_with("operand");
  return name == "predicate" || name == "condition" || info.inst == Inst::Any ||
         info.inst == Inst::All;
}

static bool movesBits(const InstInfo &info) {
  return info.is(InstInfo::Atomic) || movesMembers(info.inst) ||
         movesLanes(info.inst) ||
         isOneOf(info.inst,
                 {Inst::Load, Inst::Store, Inst::Bitcast, Inst::CopyObject,
                  Inst::SpecConstant, Inst::SpecConstantComposite});
}

static void requirePointees(BuiltinCall &call, const InstInfo &info) {
  MLIRContext *context = call.getContext();
  if (isAtomicOnFlag(info.inst)) {
    call.requirePointee(0, call.getI32Type());
  } else if (info.inst == Inst::Store) {
    call.requirePointee(0, call.getBitsType(call[1].getType()));
  } else if (info.inst == Inst::Load || info.is(InstInfo::Atomic)) {
    call.requirePointee(
        0, call.getBitsType(call.resultType ? call.resultType
                                            : call.arguments.back().getType()));
  } else if (info.inst == Inst::GroupWaitEvents) {
    call.requirePointee(
        2, LLVM::LLVMTargetExtType::get(context, "spirv.Event", {}, {}));
  } else {
    // Where the element's size matters, only the mangled name has it.
    bool mustAgree =
        isBetween(info.inst, Inst::PtrEqual, Inst::PtrDiff) ||
        isOneOf(info.inst, {Inst::PtrAccessChain, Inst::PtrCastToGeneric,
                            Inst::PtrCastToCrossWorkgroupALTERA});
    for (unsigned index = 0; index < call.size(); ++index) {
      Type pointee =
          call.signature.getSourceType(index).getNumericType(context);
      if (pointee || mustAgree)
        call.requirePointee(index, pointee ? pointee : call.getI8Type());
    }
  }
}

static std::optional<LLVM::AtomicBinOp> getFloatAtomic(Inst inst) {
  switch (inst) {
  case Inst::AtomicFAddEXT:
    return LLVM::AtomicBinOp::fadd;
  case Inst::AtomicFMinEXT:
    return LLVM::AtomicBinOp::fmin;
  case Inst::AtomicFMaxEXT:
    return LLVM::AtomicBinOp::fmax;
  default:
    return std::nullopt;
  }
}

/// Group instructions exchange only numbers, so an address travels as one.
static Value emitExchange(BuiltinCall &call, Inst inst, Type type) {
  Value &value = call.arguments[1];
  Type given = value.getType(), scalar = getElementTypeOrSelf(given);
  if (scalar.isIntOrFloat())
    return call.emit(inst, type, call.arguments);
  if (!isa<LLVM::LLVMPointerType>(scalar)) {
    call.refuse() << "takes numbers, pointers and vectors of them, not "
                  << given;
    return nullptr;
  }
  Type bits = withElement(given, call.environment.sizeType);
  value = call.create<LLVM::PtrToIntOp>(bits, value);
  if (type != given)
    return call.emit(inst, type, call.arguments);
  return call.create<LLVM::IntToPtrOp>(type,
                                       call.emit(inst, bits, call.arguments));
}

/// Whether `info` hands its second operand from one invocation to another.
static bool exchangesValue(const InstInfo &info) {
  return info.is(InstInfo::Group) && info.operands.size() > 1 &&
         info.operands[1].name == "value";
}

static Value lowerCore(BuiltinCall &call, const InstInfo &info,
                       ConversionModes modes) {
  Inst inst = info.inst;
  if (call.size() == 1 && (isBetween(inst, Inst::ConvertFToU, Inst::FConvert) ||
                           alwaysSaturates(inst)))
    return emitConversion(call, inst, modes);
  if (auto operation = getFloatAtomic(inst); operation &&
                                             call.signature.matches("spwwf") &&
                                             call.isEmulated(call.resultType))
    return emitFloatAtomic(call, *operation, call[0], call[3]);
  // Comparing addresses needs neither SPIR-V 1.4 nor one pointee.
  if ((inst == Inst::PtrEqual || inst == Inst::PtrNotEqual) &&
      call.signature.matches("wpp") && call[0].getType() == call[1].getType())
    return call.fromBool(call.create<LLVM::ICmpOp>(
                             inst == Inst::PtrEqual ? LLVM::ICmpPredicate::eq
                                                    : LLVM::ICmpPredicate::ne,
                             call[0], call[1]),
                         call.resultType);

  for (auto [index, argument] : llvm::enumerate(call.arguments))
    if (takesBool(info, index) &&
        isa<IntegerType>(getElementTypeOrSelf(argument)))
      argument = call.isNonZero(argument);

  // A void instruction may be declared with a result, which is then unused.
  Type type = info.is(InstInfo::HasType) ? call.resultType : nullptr;
  bool isBool =
      type && givesBool(inst) && isa<IntegerType>(getElementTypeOrSelf(type));
  if (isBool)
    type = withElement(type, call.getI1Type());
  if (exchangesValue(info)) {
    Value result = emitExchange(call, inst, type);
    return result && isBool ? call.fromBool(result, call.resultType) : result;
  }
  Value result = movesBits(info) ? call.emitOnBits(inst, type, call.arguments)
                                 : call.emit(inst, type, call.arguments);
  requirePointees(call, info);
  return isBool ? call.fromBool(result, call.resultType) : result;
}

/// Whether a call can stand for `info`, and gives it enough operands.
static bool isCallable(const InstInfo &info, const Signature &signature) {
  if (info.inst == Inst::SpecConstant)
    return signature.matches("?wX");
  bool isConstant = info.inst == Inst::SpecConstantComposite ||
                    info.inst == Inst::ConstantSampler ||
                    info.inst == Inst::ConstantPipeStorage;
  if ((info.form != Form::Local && !isConstant) ||
      info.is(InstInfo::Terminator))
    return false;
  auto isRequired = [](const OperandInfo &operand) {
    return operand.quantifier == Quantifier::One;
  };
  return signature.getNumParameters() >=
             llvm::count_if(info.operands, isRequired) &&
         !(info.isTyped() &&
           isa<LLVM::LLVMVoidType>(signature.getType().getReturnType()));
}

/// Takes what follows "__builtin_spirv_", such as "ConvertE4M3ToFP16EXT". LLVM
/// has no 8-bit floats, so their side of the call is i8.
static Lowering findFloat8Conversion(StringRef name,
                                     const Signature &signature) {
  bool clamps = name.consume_front("Clamp");
  if (!name.consume_front("Convert") ||
      !(name.consume_back("EXT") || name.consume_back("INTEL")))
    return nullptr;
  auto [from, to] = name.split("To");
  bool widens = from == "E4M3" || from == "E5M2";
  StringRef format = widens ? from : to;
  if ((format != "E4M3" && format != "E5M2") ||
      !signature.matches(widens ? "fm" : "mf"))
    return nullptr;

  return [=](BuiltinCall &call) {
    Value result = call.emit(Inst::FConvert, call.resultType, call[0]);
    call.setFloat8Format(format == "E4M3"
                             ? Type(call.getType<Float8E4M3FNType>())
                             : call.getType<Float8E5M2Type>());
    if (clamps && !widens)
      call.decorate(Decoration::SaturatedToLargestFloat8NormalConversionEXT);
    return result;
  };
}

Lowering builtins::findSpirvName(const Signature &signature) {
  StringRef name = signature.getName();
  if (name.consume_front("__builtin_spirv_"))
    return findFloat8Conversion(name, signature);
  if (!name.consume_front("__spirv_"))
    return nullptr;
  if (name.consume_front("BuiltIn"))
    return findVariable(name, signature);
  if (Lowering found = findIntelSubgroup(signature))
    return found;

  // "_R" starts the name of the result's type, which only tells overloads
  // apart.
  if (name.consume_front("ocl_")) {
    const InstInfo *info =
        lookupInstruction(InstructionSet::OpenCL, name.split("_R").first);
    if (!info || !isCallable(*info, signature))
      return nullptr;
    return [=](BuiltinCall &call) {
      return emitExtended(call, info->inst, call.arguments);
    };
  }

  StringRef stem = name.split('_').first;
  const InstInfo *info = lookupInstruction(
      InstructionSet::Core,
      stem == "ConstantComposite" ? "CompositeConstruct" : stem);
  if (!info)
    return findVariable(name, signature);
  if (!isCallable(*info, signature))
    return nullptr;
  StringRef suffixes =
      name.substr(std::min(name.find("_sat"), name.find("_rt")));
  ConversionModes modes = ConversionModes::consume(suffixes);
  return [=](BuiltinCall &call) { return lowerCore(call, *info, modes); };
}

//===----------------------------------------------------------------------===//
// llvm.spv.*
//===----------------------------------------------------------------------===//

namespace {
/// An intrinsic that is an OpenCL builtin under another name.
struct Synonym {
  StringLiteral intrinsic;
  StringLiteral builtin;
  bool isUnsigned = false;
};
} // namespace

static constexpr Synonym kSynonyms[] = {
    {"cross", "cross"},
    {"degrees", "degrees"},
    {"distance", "distance"},
    {"fdot", "dot"},
    {"generic.cast.to.ptr.explicit", "to_global"},
    {"isinf", "isinf"},
    {"isnan", "isnan"},
    {"length", "length"},
    {"lerp", "mix"},
    {"nclamp", "clamp"},
    {"normalize", "normalize"},
    {"radians", "radians"},
    {"rsqrt", "rsqrt"},
    {"sclamp", "clamp"},
    {"sdot", "dot"},
    {"smoothstep", "smoothstep"},
    {"step", "step"},
    {"uclamp", "clamp", true},
    {"udot", "dot", true},
    {"wave.all", "sub_group_non_uniform_all"},
    {"wave.any", "sub_group_non_uniform_any"},
    {"wave.ballot", "sub_group_ballot"},
    {"wave.get.lane.count", "get_sub_group_size"},
    {"wave.is.first.lane", "sub_group_elect"},
    {"wave.readlane", "sub_group_shuffle"},
    {"wave.reduce.max", "sub_group_non_uniform_reduce_max"},
    {"wave.reduce.min", "sub_group_non_uniform_reduce_min"},
    {"wave.reduce.sum", "sub_group_non_uniform_reduce_add"},
    {"wave.reduce.umax", "sub_group_non_uniform_reduce_max", true},
    {"wave.reduce.umin", "sub_group_non_uniform_reduce_min", true},
};

static Value lowerAnyOrAll(BuiltinCall &call, Inst inst) {
  Value lanes = call.isNonZero(call[0]);
  return isa<VectorType>(lanes.getType())
             ? call.emit(inst, call.resultType, lanes)
             : lanes;
}

static Value lowerFraction(BuiltinCall &call, Inst) {
  return call.create<LLVM::FSubOp>(call[0],
                                   call.create<LLVM::FFloorOp>(call[0]));
}

static Value lowerSaturate(BuiltinCall &call, Inst inst) {
  Type type = call.resultType;
  return call.emit(
      inst, type,
      {call[0], call.floatConstant(type, 0), call.floatConstant(type, 1)});
}

static Value lowerGroupSync(BuiltinCall &call, Inst inst) {
  MemorySemantics semantics = MemorySemantics::SequentiallyConsistent |
                              MemorySemantics::WorkgroupMemory;
  Value scope = call.word(Scope::Workgroup);
  return call.emit(inst, nullptr, {scope, scope, call.word(semantics)});
}

static Value lowerCountBits(BuiltinCall &call, Inst inst) {
  Value scope = call.word(Scope::Subgroup);
  Value ballot =
      call.emit(Inst::GroupNonUniformBallot,
                VectorType::get(4, call.getI32Type()), {scope, call[0]});
  return call.emit(inst, call.resultType,
                   {scope, call.word(GroupOperation::Reduce), ballot});
}

static Value lowerPackedDot(BuiltinCall &call, Inst inst) {
  Value format = call.word(PackedVectorFormat::PackedVectorFormat4x8Bit);
  Value dot = call.emit(inst, call.resultType, {call[1], call[2], format});
  return call.create<LLVM::AddOp>(call[0], dot);
}

static constexpr Builtin kIntrinsics[] = {
    {"all", "wX", lowerAnyOrAll, Inst::All},
    {"any", "wX", lowerAnyOrAll, Inst::Any},
    {"dot4add.i8packed", "iiii", lowerPackedDot, Inst::SDot},
    {"dot4add.u8packed", "iiii", lowerPackedDot, Inst::UDot},
    {"frac", "ff", lowerFraction},
    {"group.memory.barrier.with.group.sync", "v", lowerGroupSync,
     Inst::ControlBarrier},
    {"saturate", "ff", lowerSaturate, Inst::CL_fclamp},
    {"wave.active.countbits", "ww", lowerCountBits,
     Inst::GroupNonUniformBallotBitCount},
};

Lowering builtins::findIntrinsic(StringRef name,
                                 std::optional<Signature> &signature) {
  for (const Synonym &row : kSynonyms) {
    if (row.intrinsic != name)
      continue;
    signature = Signature(row.builtin, signature->getType());
    if (row.isUnsigned)
      signature->setUnsigned();
    return findOpenCLBuiltin(*signature);
  }
  if (Lowering found = findInTable(kIntrinsics, name, *signature))
    return found;
  return findVariable(name, *signature);
}
