//===- Calls.cpp - Calls of functions and of instructions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

Value FunctionTranslator::translateCall(LLVM::CallOp call) {
  FlatSymbolRefAttr name = call.getCalleeAttr();
  FunctionOp callee = name ? module.getFunction(name.getAttr()) : nullptr;
  if (!callee) {
    refuse() << "SPIR-V has no indirect calls";
    return nullptr;
  }
  SmallVector<Value> arguments;
  for (auto [argument, type] :
       llvm::zip(call.getArgOperands(), callee.getArgumentTypes()))
    arguments.push_back(get(argument, type));
  return FunctionCallOp::create(builder, callee.getResultTypes(), name,
                                arguments)
      .getResult();
}

Attribute FunctionTranslator::getModuleLevelId(Value value) {
  if (auto constant = value.getDefiningOp<ConstantOp>())
    return constant.getValue();
  if (auto reference = value.getDefiningOp<RefOp>())
    return reference.getTarget();
  return nullptr;
}

/// Argument `index` of `call`, in the form that the operand `info` takes.
std::optional<Operand> FunctionTranslator::getOperand(spvk::InstOp call,
                                                      unsigned index,
                                                      const OperandInfo &info,
                                                      bool isConstant) {
  Value argument = call.getArgs()[index];
  if (info.storage == Storage::Symbol) {
    auto address = stripCasts(argument).getDefiningOp<LLVM::AddressOfOp>();
    return address ? std::optional<Operand>(address.getGlobalNameAttr())
                   : std::nullopt;
  }

  Type pointee = call.getPointee(index);
  Value value = pointee ? getPointerTo(argument, types.getStorageType(pointee))
                        : get(argument);
  if (info.storage == Storage::Type)
    return Operand(value.getType());
  if (!isId(info.kind)) {
    std::optional<uint64_t> literal = getIntegerValue(value);
    return literal ? std::optional<Operand>(static_cast<uint32_t>(*literal))
                   : std::nullopt;
  }
  if (info.storage == Storage::Value && !isConstant)
    return Operand(value);
  Attribute id = getModuleLevelId(value);
  return id ? std::optional<Operand>(id) : std::nullopt;
}

/// The type of a pointer that an instruction derives from its first operand.
static Type derivePointerType(const InstInfo &info, PointerType guess,
                              ArrayRef<Operand> operands) {
  auto base = operands.empty() || !operands[0].value
                  ? nullptr
                  : dyn_cast<PointerType>(operands[0].value.getType());
  if (!base || info.inst == Inst::Bitcast)
    return guess;
  Type pointee = base.getPointeeType();
  if (info.inst == Inst::Load)
    return pointee;
  if (info.is(InstInfo::AccessChain))
    for (const Operand &index : operands.drop_front(info.operands.size() - 1))
      if (pointee)
        pointee =
            getElementType(pointee, getIntegerValue(index.value).value_or(0));
  return pointee ? getPointerType(pointee, guess.getStorageClass()) : guess;
}

/// The texel type of an image or sampled image, if it is a signed integer.
static Type getSignedTexel(const Operand &operand) {
  Type type = operand.value ? operand.value.getType() : nullptr;
  if (auto sampled = dyn_cast_or_null<SampledImageType>(type))
    type = sampled.getImageType();
  auto image = dyn_cast_or_null<ImageType>(type);
  return image && image.getSampledType().isSignedInteger()
             ? image.getSampledType()
             : nullptr;
}

/// LLVM's integers have no sign, so texels are cast on their way in and out.
Value FunctionTranslator::translateOnSignedImage(
    const InstInfo &info, Type type, MutableArrayRef<Operand> operands,
    Type texel) {
  if (info.inst == Inst::SampledImage)
    type =
        SampledImageType::get(type.getContext(), operands[0].value.getType());
  if (info.inst == Inst::ImageWrite && operands.size() > 2)
    operands[2] =
        emit(Inst::Bitcast, withElement(operands[2].value.getType(), texel),
             {operands[2]});
  if (!type || !getElementTypeOrSelf(type).isInteger() ||
      info.is(InstInfo::ImageQuery))
    return emit(info.inst, type, operands);
  return emit(Inst::Bitcast, type,
              {emit(info.inst, withElement(type, texel), operands)});
}

/// The two instructions for a vector's lanes also stand for a work-item's share
/// of a cooperative matrix, which only an access chain can index at run time.
Value FunctionTranslator::accessMatrixElement(ArrayRef<Operand> operands,
                                              Type type) {
  Value matrix = operands[0].value;
  bool inserts = operands.size() == 3;
  auto pointerTo = [](Type pointee) {
    return getPointerType(pointee, StorageClass::Function);
  };
  Value variable = emit(Inst::Variable, pointerTo(matrix.getType()),
                        {StorageClass::Function});
  emit(Inst::Store, nullptr, {variable, matrix});
  Value element = emit(Inst::AccessChain,
                       pointerTo(inserts ? operands[1].value.getType() : type),
                       {variable, operands.back()});
  if (inserts)
    emit(Inst::Store, nullptr, {element, operands[1]});
  return emit(Inst::Load, type, {inserts ? variable : element});
}

/// A kernel's image does not say whether its integer texels have a sign, so an
/// access does, unless it has already.
static void stateTexelSign(Inst inst, Type type, bool isSigned,
                           SmallVectorImpl<Operand> &operands) {
  bool writes = inst == Inst::ImageWrite;
  unsigned mask = writes ? 3 : 2;
  if ((!writes && inst != Inst::ImageRead &&
       inst != Inst::ImageSampleExplicitLod) ||
      operands.size() < mask ||
      !getElementTypeOrSelf(writes ? operands[2].value.getType() : type)
           .isInteger())
    return;
  if (operands.size() == mask)
    operands.emplace_back(ImageOperands::None);
  if (!(operands[mask].literal &
        llvm::to_underlying(ImageOperands::SignExtend |
                            ImageOperands::ZeroExtend)))
    operands[mask].literal |= llvm::to_underlying(
        isSigned ? ImageOperands::SignExtend : ImageOperands::ZeroExtend);
}

/// In a kernel only sampling takes a level of detail. Drops a level of 0 from a
/// read or a write, and fails on any other.
static LogicalResult dropImageLevel(Inst inst,
                                    SmallVectorImpl<Operand> &operands) {
  unsigned mask = inst == Inst::ImageWrite ? 3 : 2;
  if ((inst != Inst::ImageWrite && inst != Inst::ImageRead) ||
      operands.size() < mask + 2 ||
      !bitEnumContainsAny(ImageOperands(operands[mask].literal),
                          ImageOperands::Lod))
    return success();
  if (getKnown(operands[mask + 1]) != 0U)
    return failure();
  operands.erase(&operands[mask + 1]);
  operands[mask].literal ^= llvm::to_underlying(ImageOperands::Lod);
  if (operands[mask].literal == 0)
    operands.truncate(mask);
  return success();
}

Value FunctionTranslator::translateInstruction(spvk::InstOp call, Type type) {
  if (std::optional<Type> format = call.getFloat8())
    return translateFloat8Conversion(call, *format, type);
  const InstInfo &info = call.getInfo();
  bool isConstant = info.form == Form::Symbol;
  OperandCursor cursor(info.operands);
  SmallVector<Operand> operands;
  for (unsigned index = 0; index < call.getArgs().size(); ++index) {
    const OperandInfo *next = cursor.peek();
    if (!next) {
      refuse() << "too many arguments for " << info.name;
      return nullptr;
    }
    std::optional<Operand> operand = getOperand(call, index, *next, isConstant);
    if (!operand || !cursor.advance(operand->literal)) {
      refuse() << "the operand '" << next->name << "' of " << info.name
               << " must be a valid constant";
      return nullptr;
    }
    operands.push_back(*operand);
  }

  if (isConstant) {
    FlatSymbolRefAttr symbol = module.getSymbol(info.inst, type, operands);
    hasFailed |= !symbol;
    return symbol ? getReference(symbol, type) : nullptr;
  }
  if (auto pointer = dyn_cast_or_null<PointerType>(type))
    type = derivePointerType(info, pointer, operands);

  if (Type texel = operands.empty() ? nullptr : getSignedTexel(operands[0]))
    return translateOnSignedImage(info, type, operands, texel);
  if (!module.shader && failed(dropImageLevel(info.inst, operands)))
    refuse() << "a valid kernel reaches a mip level other than 0 only through "
                "a sampler; pass an image of that one level instead";
  if (!module.shader && module.options.version >= Version::V1_4)
    stateTexelSign(info.inst, type, call.getSignedTexels(), operands);

  if ((info.inst == Inst::VectorExtractDynamic ||
       info.inst == Inst::VectorInsertDynamic) &&
      operands.size() == info.operands.size() &&
      !isa<VectorType>(operands[0].value.getType()))
    return accessMatrixElement(operands, type);
  // A matrix keeps a format of floats whose scalars are emulated as integers.
  if (info.inst == Inst::CompositeConstruct && operands.size() == 1 &&
      isa<FloatType>(getScalarType(type)) &&
      isa<IntegerType>(operands[0].value.getType()))
    operands[0] = emit(Inst::Bitcast, getScalarType(type), {operands[0]});
  if (info.inst == Inst::CL_printf &&
      getStorageClass(operands[0].value.getType()) !=
          StorageClass::UniformConstant)
    refuse() << "the format of printf must be in address space 2 (constant)";
  return emit(info.inst, type, operands);
}

/// The default of a bool may be any integer.
Value FunctionTranslator::translateSpecConstant(spvk::SpecConstantOp op,
                                                Type type) {
  std::optional<uint64_t> id =
      op.getId() ? getIntegerValue(get(op.getId())) : std::nullopt;
  auto value =
      dyn_cast_or_null<TypedAttr>(getModuleLevelId(get(op.getDefaultValue())));
  if (isa_and_present<NullAttr>(value) && type.isIntOrFloat())
    value = builder.getZeroAttr(type);
  if (auto integer = dyn_cast_or_null<IntegerAttr>(value);
      integer && type.isInteger(1))
    value = builder.getBoolAttr(!integer.getValue().isZero());
  if ((op.getId() && !id) || !isa_and_present<IntegerAttr, FloatAttr>(value) ||
      value.getType() != type) {
    refuse() << "a specialization constant needs a constant id and a constant "
                "default of its own type";
    return nullptr;
  }
  FlatSymbolRefAttr symbol = module.getSpecConstant(id, value);
  hasFailed |= !symbol;
  return symbol ? getReference(symbol, type) : nullptr;
}

Value FunctionTranslator::translateFloat8Conversion(spvk::InstOp call,
                                                    Type format, Type type) {
  Value operand = get(call.getArgs()[0]);
  format = withElement(type, format);
  if (isa<FloatType>(getElementTypeOrSelf(type)))
    return emit(Inst::FConvert, type, {emit(Inst::Bitcast, format, {operand})});

  Value narrow = emit(Inst::FConvert, format, {operand});
  hasFailed |= failed(annotate(call, narrow));
  return emit(Inst::Bitcast, type, {narrow});
}

Value FunctionTranslator::translateBuiltIn(spvk::BuiltInOp op, Type type) {
  GlobalVariableOp variable = module.getBuiltInVariable(
      *getInfo(OperandKind::BuiltIn)
           .lookup(llvm::to_underlying(op.getVariable())),
      type);
  hasFailed |= !variable;
  if (!variable)
    return nullptr;
  return emit(
      Inst::Load, type,
      {getReference(FlatSymbolRefAttr::get(variable), variable.getType())});
}

Value FunctionTranslator::translatePick(spvk::PickBufferOp op) {
  Value buffers = get(op.getBuffers());
  Type array = cast<PointerType>(buffers.getType()).getPointeeType();
  if (!isa<ArrayType, RuntimeArrayType>(array)) {
    refuse() << "this picks from a variable that is no array of buffers";
    return nullptr;
  }
  return emit(
      Inst::AccessChain,
      getPointerType(getElementType(array, 0), StorageClass::StorageBuffer),
      {buffers, get(op.getIndex())});
}
