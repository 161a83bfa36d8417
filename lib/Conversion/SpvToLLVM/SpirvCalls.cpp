//===- SpirvCalls.cpp - Calls, and those that are named after SPIR-V ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `__spirv_NAME` takes an instruction's operands in order, with literals as
// `int`. LLVM's SPIR-V back end, the Khronos translator and our own lowering
// all read this form.
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"
#include "SpvDialect/Kernel/Builtins/Variables.h"

namespace mlir::spv::to_llvm {

Value CallEmitter::call(LLVM::LLVMFuncOp callee, ValueRange arguments) {
  auto made = create<LLVM::CallOp>(callee, arguments);
  made.setCConv(callee.getCConv());
  made.setArgAttrsAttr(callee.getArgAttrsAttr());
  made.setResAttrsAttr(callee.getResAttrsAttr());
  return made.getResult();
}

Value CallEmitter::callSymbol(StringRef symbol, Type result,
                              ArrayRef<Argument> arguments) {
  auto values = llvm::map_to_vector(
      arguments, [](const Argument &argument) { return argument.value; });
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(ValueRange(values).getTypes()));
  if (LLVM::LLVMFuncOp callee =
          module.declareBuiltin(symbol, type, arguments, isPure, op->getLoc()))
    return call(callee, values);
  return result ? poison(result) : nullptr;
}

void CallEmitter::warnOfFallback(StringRef name) {
  if (module.form != BuiltinForm::Spirv && module.reported.insert(name).second)
    mlir::emitWarning(op->getLoc(),
                      "OpenCL C has no builtin for this, so the back "
                      "end must provide '")
        << name << "'";
}

Value CallEmitter::toGeneric(Value pointer) {
  unsigned space = getAddressSpace(pointer).value_or(kGenericSpace);
  if (space == kGenericSpace || space == kConstantSpace)
    return pointer;
  return createNamed("addrspacecast",
                     getType<LLVM::LLVMPointerType>(kGenericSpace), pointer);
}

Value callWithMemoryResult(Instruction &in, const Twine &name,
                           ArrayRef<Argument> arguments) {
  std::string symbol = mangle(name.str(), arguments);
  Value result = in.function.allocate(in.type, in.op);
  SmallVector<Argument> all = {result};
  llvm::append_range(all, arguments);
  in.callSymbol(symbol, nullptr, all);
  if (in.module.hasFailed())
    return nullptr;
  LLVM::LLVMFuncOp callee = in.module.findBuiltin(symbol);
  callee.setArgAttr(0, LLVM::LLVMDialect::getStructRetAttrName(),
                    TypeAttr::get(in.type));
  cast<LLVM::CallOp>(in.getInsertionBlock()->back())
      .setArgAttrsAttr(callee.getArgAttrsAttr());
  return in.create<LLVM::LoadOp>(in.type, result,
                                 in.module.layout.getAlignment(in.type));
}

Value readBuiltIn(FunctionConverter &function, CallEmitter &emit,
                  Operation *variable) {
  using builtins::Shape;
  ModuleConverter &module = function.module;
  StringRef name = stringifyBuiltIn(static_cast<BuiltIn>(
      findDecoration(getAnnotations(variable), Decoration::BuiltIn)
          .getLiteral(0)));
  Type type = module.getPointee(getResultType(variable));
  if (auto stated = variable->getAttrOfType<TypeAttr>("data_type"))
    type = stated.getValue();
  if (type)
    type = module.convertType(type, variable->getLoc());
  if (module.hasFailed())
    return nullptr;

  emit.isPure = true;
  std::string callee = ("__spirv_BuiltIn" + name).str();
  const builtins::Variable *row = builtins::lookupVariable(name);
  if (!row && type) {
    emit.warnOfFallback(callee);
    return emit.call(callee, type, {});
  }
  bool isSpirv = module.form == BuiltinForm::Spirv;
  Shape shape = row ? row->shape : Shape::Word;
  bool hasAxes = shape == Shape::Ids || shape == Shape::Sizes;
  uint64_t lanes = hasAxes ? 3 : shape == Shape::Mask ? 4 : 0;
  if (!type || getMemberCount(type) != lanes ||
      isa<LLVM::LLVMStructType>(type) ||
      !(lanes ? getMemberType(type, 0) : type).isInteger()) {
    module.refuse(variable->getLoc())
        << "the built-in variable " << name << " has the wrong type";
    return nullptr;
  }

  Type result =
      hasAxes || shape == Shape::Index ? module.sizeType : emit.getInt(32);
  if (shape == Shape::Mask)
    result = VectorType::get(lanes, result);
  auto read = [&](ArrayRef<Argument> arguments) {
    Value value =
        emit.call(isSpirv ? callee : row->function.str(), result, arguments);
    function.reads.insert(value.getDefiningOp());
    value = emit.resize(value, getWidth(lanes ? getMemberType(type, 0) : type));
    function.reads.insert(value.getDefiningOp());
    return value;
  };
  if (!hasAxes) {
    Value value = read({});
    return value.getType() == type ? value
                                   : emit.compose(type, emit.lanes(value));
  }
  SmallVector<Value> axes;
  for (unsigned axis = 0; axis < lanes; ++axis)
    axes.push_back(read({Argument(emit.word(axis), !isSpirv)}));
  return emit.compose(type, axes);
}

/// Whether the numbers that an instruction computes on have no sign.
static bool isUnsigned(Inst inst) {
  using I = Inst;
  return isUnsignedMath(inst) ||
         isBetween(inst, I::GroupNonUniformBallot,
                   I::GroupNonUniformBallotFindMSB) ||
         isBetween(inst, I::SubgroupBlockReadINTEL,
                   I::SubgroupImageMediaBlockWriteINTEL) ||
         isBetween(inst, I::SubgroupBlockPrefetchINTEL,
                   I::Subgroup2DBlockStoreINTEL) ||
         isOneOf(inst,
                 {I::AtomicUMin, I::AtomicUMax, I::GroupUMin, I::GroupUMax,
                  I::GroupNonUniformUMin, I::GroupNonUniformUMax,
                  I::GroupUMinNonUniformAMD, I::GroupUMaxNonUniformAMD, I::UDot,
                  I::UDotAccSat, I::SubgroupBallotKHR,
                  I::ReadPipeBlockingALTERA, I::WritePipeBlockingALTERA,
                  I::SubgroupAvcSicSetBlockBasedRawSkipSadINTEL});
}

/// Whether operand `index`, which is called `name`, has no sign.
static bool isUnsigned(Instruction &in, unsigned index, StringRef name) {
  if (in.operands[index].isLiteral() ||
      in.operands[index].kind != OperandKind::IdRef || name == "coordinate")
    return false;
  if (std::optional<Conversion> conversion = Conversion::get(in))
    return conversion->fromUnsigned;
  if (isOneOf(in.inst, {Inst::SUDot, Inst::SUDotAccSat}))
    return index == 1;
  return isUnsigned(in.inst) ||
         llvm::is_contained({"id", "invocation_id", "mask", "delta", "lo",
                             "shuffle_mask", "offset", "num_elements", "stride",
                             "local_id", "cluster_size"},
                            name);
}

/// Whether the operands leave the type of the result open.
static bool namesResult(Instruction &in) {
  return in.type &&
         (isCooperativeMatrix(in.type) || Conversion::get(in) ||
          isVectorLoad(in.inst) || in.info.is(InstInfo::IntegerDot) ||
          isBetween(in.inst, Inst::ImageSampleImplicitLod, Inst::ImageFetch) ||
          isOneOf(in.inst, {Inst::ImageRead, Inst::ImageQuerySize,
                            Inst::ImageQuerySizeLod, Inst::ReadClockKHR,
                            Inst::SubgroupBlockReadINTEL,
                            Inst::SubgroupImageBlockReadINTEL,
                            Inst::SubgroupImageMediaBlockReadINTEL}));
}

static bool hasUnsignedResult(Instruction &in) {
  if (std::optional<Conversion> conversion = Conversion::get(in))
    return conversion->toUnsigned;
  for (const Operand &operand : in.operands)
    if (operand.kind == OperandKind::ImageOperands)
      return operand.literal & llvm::to_underlying(ImageOperands::ZeroExtend);
  return isOneOf(in.inst, {Inst::UDot, Inst::UDotAccSat});
}

static std::string getSuffixes(Instruction &in) {
  if (in.inst == Inst::GenericCastToPtrExplicit) {
    auto storage = static_cast<StorageClass>(in.getLiteral(1));
    return storage == StorageClass::CrossWorkgroup ? "_ToGlobal"
           : storage == StorageClass::Workgroup    ? "_ToLocal"
                                                   : "_ToPrivate";
  }
  if (in.inst == Inst::BuildNDRange)
    return "_" +
           std::to_string(
               std::max<uint64_t>(getMemberCount(in[0].getType()), 1)) +
           "D";
  std::optional<Conversion> conversion = Conversion::get(in);
  StringRef suffixes = conversion ? StringRef(conversion->suffixes) : "";
  if (alwaysSaturates(in.inst))
    suffixes.consume_front("_sat");
  return suffixes.str();
}

/// Operand `index` as an argument, or nothing after an error.
static std::optional<Argument> getArgument(Instruction &in, unsigned index,
                                           StringRef name) {
  const Operand &operand = in.operands[index];
  Value value = in[index];
  if (auto type = dyn_cast_if_present<TypeAttr>(operand.attribute)) {
    // A type travels as a value of it.
    if (Type converted =
            in.module.convertType(type.getValue(), in.op->getLoc()))
      value = in.poison(converted);
  } else if (isa_and_present<FlatSymbolRefAttr>(operand.attribute)) {
    value = in.function.getId(operand.attribute, in.op);
  }
  if (!value) {
    in.refuse("has an operand that LLVM IR cannot pass");
    return std::nullopt;
  }
  if (in.module.form != BuiltinForm::Spirv && operand.value &&
      isa<SampledImageType>(operand.value.getType())) {
    // OpenCL C's form is a struct of the image and the sampler.
    SmallVector<Value> parts = in.members(value);
    auto image = cast<LLVM::LLVMTargetExtType>(parts[0].getType());
    in.warnOfFallback("__spirv_SampledImage");
    value = in.call("__spirv_SampledImage",
                    in.getType<LLVM::LLVMTargetExtType>("spirv.SampledImage",
                                                        image.getTypeParams(),
                                                        image.getIntParams()),
                    {parts[0], parts[1]});
  }

  Argument argument(value, isUnsigned(in, index, name));
  if (operand.value && getAddressSpace(value)) {
    argument.pointee = in.getPointee(index);
    if (argument.pointee && isAggregate(argument.pointee))
      argument.pointee = nullptr;
    if (isVectorLoad(in.inst) || in.inst == Inst::CL_prefetch ||
        in.inst == Inst::SubgroupBlockReadINTEL)
      argument.qualifiers = "K";
  }
  return argument;
}

/// The image of an access to integer texels that does not state their sign, or
/// null. The name of a call always states one.
static Value findImageOfUnknownSign(Instruction &in) {
  if (!llvm::is_contained(
          {Inst::ImageRead, Inst::ImageWrite, Inst::ImageSampleExplicitLod},
          in.inst) ||
      !getElementTypeOrSelf(in.type ? in.type : in[2].getType()).isInteger() ||
      llvm::any_of(in.operands, [](const Operand &operand) {
        return operand.kind == OperandKind::ImageOperands &&
               bitEnumContainsAny(ImageOperands(operand.literal),
                                  ImageOperands::SignExtend |
                                      ImageOperands::ZeroExtend);
      }))
    return nullptr;
  if (in.inst != Inst::ImageSampleExplicitLod)
    return in[0];
  Operation *pair =
      in.operands[0].value ? in.operands[0].value.getDefiningOp() : nullptr;
  const InstInfo *info = pair ? getInfo(pair) : nullptr;
  return info && info->inst == Inst::SampledImage && pair->getNumOperands() == 2
             ? in.function.get(pair->getOperand(0))
             : Value();
}

Value callByInstructionName(Instruction &in) {
  bool isOpenCL = in.info.set == InstructionSet::OpenCL;
  if ((!isOpenCL && in.info.set != InstructionSet::Core) ||
      in.info.is(InstInfo::Terminator) || in.inst == Inst::AsmCallINTEL)
    return in.refuse("has no form in LLVM IR for OpenCL");

  SmallVector<Argument> arguments;
  OperandCursor cursor(in.info.operands);
  for (unsigned index = 0; index < in.size(); ++index) {
    std::optional<Argument> argument =
        getArgument(in, index, cursor.peek()->name);
    if (!argument)
      return nullptr;
    arguments.push_back(*argument);
    cursor.advance(in.getLiteral(index));
  }

  std::string name =
      ((isOpenCL ? "__spirv_ocl_" : "__spirv_") + in.info.name).str();
  in.warnOfFallback(name);
  std::string suffixes = getSuffixes(in);
  if (in.inst == Inst::BuildNDRange)
    return callWithMemoryResult(in, name + suffixes, arguments);
  auto call = [&](bool isUnsigned) {
    if (in.inst == Inst::ImageWrite)
      arguments[2].isUnsigned = isUnsigned;
    LLVM::LLVMFuncOp known =
        in.module.findBuiltin(mangle(name + suffixes, arguments));
    std::string result;
    if (namesResult(in) || (known && in.type &&
                            known.getFunctionType().getReturnType() != in.type))
      result = "_R" + getTypeName(in.type, isUnsigned, /*isSpirv=*/true);
    return in.call(name + result + suffixes, in.type, arguments);
  };
  Value image = in.module.form == BuiltinForm::Spirv
                    ? findImageOfUnknownSign(in)
                    : Value();
  if (!image)
    return call(hasUnsignedResult(in));
  return accessByChannelType(
      in, in.call("__spirv_ImageQueryFormat", in.getInt(32), {image}), in.type,
      call);
}

} // namespace mlir::spv::to_llvm
