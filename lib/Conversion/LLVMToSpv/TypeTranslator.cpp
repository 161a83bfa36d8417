//===- TypeTranslator.cpp - LLVM types as SPIR-V types --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TypeTranslator.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

/// From SPIR-V's universal limits.
static constexpr unsigned kMaxStructMembers = 16383;
static constexpr unsigned kMaxNesting = 255;

std::optional<StorageClass> from_llvm::getStorageClassOf(unsigned addressSpace,
                                                         bool isShader) {
  static constexpr std::pair<unsigned, StorageClass> kShaderSpaces[] = {
      {kPrivateSpace, StorageClass::Function},
      {kGlobalSpace, StorageClass::PhysicalStorageBuffer},
      {kLocalSpace, StorageClass::Workgroup},
      {kInvocationSpace, StorageClass::Private},
      {kStorageBufferSpace, StorageClass::StorageBuffer},
      {kUniformSpace, StorageClass::Uniform},
      {kPushConstantSpace, StorageClass::PushConstant}};
  if (isShader) {
    for (auto [space, storageClass] : kShaderSpaces)
      if (space == addressSpace)
        return storageClass;
    return std::nullopt;
  }

  // Global memory that is known to lie on the device, or on the host.
  constexpr unsigned kDeviceSpace = 5, kHostSpace = 6;
  switch (addressSpace) {
  case kPrivateSpace:
    return StorageClass::Function;
  case kGlobalSpace:
  case kDeviceSpace:
  case kHostSpace:
    return StorageClass::CrossWorkgroup;
  case kConstantSpace:
    return StorageClass::UniformConstant;
  case kLocalSpace:
    return StorageClass::Workgroup;
  case kGenericSpace:
    return StorageClass::Generic;
  default:
    return std::nullopt;
  }
}

TypedAttr from_llvm::getNull(Type type) {
  if (isa<ImageType, SamplerType, SampledImageType, PipeType, PipeStorageType>(
          type))
    return UndefAttr::get(type);
  return NullAttr::get(type);
}

/// The size of a number or vector that SPIR-V has, or 0 for any other type.
static uint64_t getNaturalSize(Type type) {
  uint64_t lanes = 1;
  if (auto vector = dyn_cast<VectorType>(type)) {
    lanes = vector.getNumElements();
    if (vector.isScalable() ||
        !llvm::is_contained({2U, 3U, 4U, 8U, 16U}, lanes))
      return 0;
    type = vector.getElementType();
  }
  if (!type.isIntOrFloat() || type.isBF16())
    return 0;
  unsigned width = type.getIntOrFloatBitWidth();
  if (!type.isInteger(1) && !type.isInteger(8) &&
      !llvm::is_contained({16U, 32U, 64U}, width))
    return 0;
  return llvm::PowerOf2Ceil(lanes) * llvm::divideCeil(width, 8);
}

static Type getBytes(MLIRContext *context, uint64_t count) {
  Type byte = IntegerType::get(context, 8);
  return count <= 1 ? byte : getArrayType(byte, count);
}

/// `!llvm.target<"spirv.NAME", types..., numbers...>` is OpTypeNAME with those
/// operands.
Type TypeTranslator::getHandleType(LLVM::LLVMTargetExtType handle) {
  MLIRContext *context = handle.getContext();
  StringRef name = handle.getExtTypeName();
  if (!name.consume_front("spirv."))
    return nullptr;
  bool isSampled = name == "SampledImage";
  bool isSigned = name == "SignedImage";
  if (isSampled || isSigned)
    name = "Image";
  const InstInfo *info =
      lookupInstruction(InstructionSet::Core, ("Type" + name).str());
  if (!info || info->form != Form::Type)
    return nullptr;

  SmallVector<Operand> operands;
  for (Type parameter : handle.getTypeParams()) {
    if (isa<LLVM::LLVMVoidType>(parameter))
      parameter = NoneType::get(context);
    if (!isa<NoneType, IntegerType, FloatType>(parameter))
      return nullptr;
    // Vulkan takes the sign of an image's texels from its type.
    if (isSigned && isShader && parameter.isInteger())
      parameter = IntegerType::get(context, parameter.getIntOrFloatBitWidth(),
                                   IntegerType::Signed);
    operands.emplace_back(parameter);
  }
  for (uint32_t number : handle.getIntParams()) {
    size_t slot = std::min(operands.size() + 1, info->operands.size());
    if (slot > 0 && isId(info->operands[slot - 1].kind))
      operands.emplace_back(
          IntegerAttr::get(IntegerType::get(context, 32), number));
    else
      operands.emplace_back(number);
  }

  // The caller reports the type, at a use.
  auto emitError = [&] {
    InFlightDiagnostic error = mlir::emitError(UnknownLoc::get(context));
    error.abandon();
    return error;
  };
  Type type = getType(emitError, context, info->inst, operands);
  return type && isSampled ? SampledImageType::get(context, type) : type;
}

uint64_t TypeTranslator::getChunkLength(LLVM::LLVMArrayType array) const {
  return array.getNumElements() > maxArrayLength ? maxArrayLength : 0;
}

TypeTranslator::Storage
TypeTranslator::computeArray(LLVM::LLVMArrayType array) {
  uint64_t length = array.getNumElements();
  if (length == 0)
    return {StructType::get(array.getContext(), {})};

  Storage storage = getStorage(array.getElementType());
  ++storage.depth;
  uint64_t chunk = getChunkLength(array);
  if (!chunk) {
    storage.type = getArrayType(storage.type, length);
    return storage;
  }
  SmallVector<Type> parts = {
      getArrayType(getArrayType(storage.type, chunk), length / chunk)};
  if (length % chunk)
    parts.push_back(getArrayType(storage.type, length % chunk));
  storage.type = StructType::get(array.getContext(), parts);
  return storage;
}

TypeTranslator::Storage
TypeTranslator::computeStruct(LLVM::LLVMStructType record) {
  MLIRContext *context = record.getContext();
  Storage result;
  SmallVector<Type> members, padded;
  SmallVector<unsigned> indices;
  bool isNatural = !record.isPacked();
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset, uint64_t alignment) {
    isNatural &= offset == llvm::alignTo(end, alignment);
    if (offset > end)
      padded.push_back(getBytes(context, offset - end));
  };
  for (auto [index, type] : llvm::enumerate(record.getBody())) {
    Storage member = getStorage(type);
    uint64_t offset = layout.getOffset(record, index);
    padTo(offset, member.alignment);
    end = offset + layout.getSize(type);
    indices.push_back(padded.size());
    padded.push_back(member.type);
    members.push_back(member.type);
    result.alignment = std::max(result.alignment, member.alignment);
    result.depth = std::max(result.depth, member.depth + 1);
    result.holdsBool |= member.holdsBool;
  }
  padTo(layout.getSize(record), result.alignment);

  if ((isNatural ? members : padded).size() > kMaxStructMembers)
    exceededLimit = "a struct has at most 16383 members";
  if (isNatural || isShader) {
    result.type = StructType::get(context, members);
    return result;
  }
  if (padded.size() != members.size())
    memberIndices[record] = std::move(indices);
  result.alignment = 1;
  result.type = StructType::get(
      context, padded, {},
      AnnotationsAttr::getOrNull(context, {},
                                 DecorateAttr::get(context, Decoration::CPacked,
                                                   ArrayRef<Operand>())));
  return result;
}

TypeTranslator::Storage TypeTranslator::computeStorage(Type type) {
  MLIRContext *context = type.getContext();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return computeArray(array);
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
      record && !record.isOpaque())
    return computeStruct(record);

  uint64_t size = layout.getSize(type);
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    if (auto storageClass = getStorageClassOf(pointer.getAddressSpace()))
      return {getPointerType(getBytes(context, 1), *storageClass), size};
  if (auto handle = dyn_cast<LLVM::LLVMTargetExtType>(type))
    if (Type translated = getHandleType(handle))
      return {translated, std::max<uint64_t>(size, 1)};

  uint64_t naturalSize = getNaturalSize(type);
  bool isBool = getElementTypeOrSelf(type).isInteger(1);
  if (naturalSize && (isBool || naturalSize == size))
    return {type, std::max<uint64_t>(size, 1), 0, isBool};
  return {getBytes(context, size)};
}

TypeTranslator::Storage TypeTranslator::getStorage(Type type) {
  if (auto found = storages.find(type); found != storages.end())
    return found->second;

  Storage storage = {getBytes(type.getContext(), 1), 1, kMaxNesting + 1};
  if (openAggregates <= kMaxNesting) {
    ++openAggregates;
    storage = computeStorage(type);
    --openAggregates;
  }
  if (storage.depth > kMaxNesting)
    exceededLimit = "aggregates nest at most 255 deep";
  storage.isSource = isIndexable(type) || storage.type == type;
  if (storage.isSource && !declarations)
    declarationSources.try_emplace(storage.type, type);
  return storages[type] = storage;
}

Type TypeTranslator::getStorageType(Type type) {
  Storage storage = getStorage(type);
  if (storage.isSource && declarations)
    functionSources.try_emplace(storage.type, type);
  return storage.type;
}

Type TypeTranslator::getSourceType(Type storageType) const {
  Type declared = declarations->declarationSources.lookup(storageType);
  return declared ? declared : functionSources.lookup(storageType);
}

void TypeTranslator::startFunction(const TypeTranslator &declarations) {
  this->declarations = &declarations;
  functionSources.clear();
}

Type TypeTranslator::getValueType(Type type) {
  if (type.isSignlessInteger(32) || isa<Float32Type>(type))
    return type;
  if (isa<IntegerType, FloatType, VectorType>(type))
    return getNaturalSize(type) ? type : nullptr;
  Type storage = getStorageType(type);
  if (isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
    return storage;
  // Any other type that is stored as bytes is one that SPIR-V lacks.
  return isa<IntegerType, ArrayType>(storage) ? nullptr : storage;
}

bool TypeTranslator::isIndexable(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements() > 0;
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return !record.isOpaque();
  return isa<VectorType>(type) && getNaturalSize(type) == layout.getSize(type);
}

unsigned TypeTranslator::getMemberIndex(Type structType, unsigned member) {
  getStorage(structType);
  auto found = memberIndices.find(structType);
  return found == memberIndices.end() ? member : found->second[member];
}
