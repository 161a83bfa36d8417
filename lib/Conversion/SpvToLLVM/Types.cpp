//===- Types.cpp - Converts types -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL lays types out as LLVM does for a SPIR triple, so a layout that the
// module states is only checked.
//
//===----------------------------------------------------------------------===//

#include "ModuleConverter.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::spv::to_llvm {

/// As deep as the deserializer reads.
static constexpr unsigned kMaxNesting = 512;

static constexpr std::pair<StorageClass, unsigned> kAddressSpaces[] = {
    {StorageClass::Function, kPrivateSpace},
    // A function reads the built-in variables into variables of its own.
    {StorageClass::Input, kPrivateSpace},
    {StorageClass::CodeSectionINTEL, kPrivateSpace},
    {StorageClass::CrossWorkgroup, kGlobalSpace},
    {StorageClass::DeviceOnlyALTERA, kGlobalSpace},
    {StorageClass::HostOnlyALTERA, kGlobalSpace},
    {StorageClass::UniformConstant, kConstantSpace},
    {StorageClass::Workgroup, kLocalSpace},
    {StorageClass::Generic, kGenericSpace}};

bool isCooperativeMatrix(Type type) {
  return type && isHandle(type, "CooperativeMatrixKHR");
}

Type getStoredType(Type type) {
  return type && getScalarType(type).isInteger(1) ? withIntegerWidth(type, 8)
                                                  : type;
}

Type ModuleConverter::convertStoredType(Type type, Location location) {
  return getStoredType(convertType(type, location));
}

Type ModuleConverter::getPointee(Type pointer) {
  auto typed = dyn_cast<PointerType>(pointer);
  if (!typed)
    return nullptr;
  auto forward = dyn_cast<ForwardType>(typed.getPointeeType());
  if (!forward)
    return typed.getPointeeType();
  auto pointee = dyn_cast_or_null<PointeeOp>(lookup(forward.getSymbol()));
  return pointee ? pointee.getType() : nullptr;
}

void ModuleConverter::checkStride(Type type, Type element, Location location) {
  DecorateAttr stride =
      findDecoration(getAnnotations(type), Decoration::ArrayStride);
  if (stride && stride.getLiteral(0) != layout.getSize(element))
    refuse(location) << describe(type) << " has a stride of "
                     << stride.getLiteral(0) << " bytes, and OpenCL's is "
                     << layout.getSize(element);
}

/// Whether `type` can be a member of an aggregate.
static bool isSized(Type type) { return !isa<LLVM::LLVMVoidType>(type); }

Type ModuleConverter::convertStruct(StructType record, Location location) {
  SmallVector<Type> members;
  for (Type member : record.getMemberTypes()) {
    members.push_back(convertStoredType(member, location));
    if (!members.back() || !isSized(members.back()))
      return nullptr;
  }
  Type result = LLVM::LLVMStructType::getLiteral(
      record.getContext(), members,
      bool(findDecoration(record.getAnnotations(), Decoration::CPacked)));
  for (auto [index, annotations] :
       llvm::enumerate(record.getAllMemberAnnotations())) {
    (void)checkDecorations(annotations, {Decoration::Offset}, location);
    DecorateAttr offset = findDecoration(annotations, Decoration::Offset);
    if (offset && offset.getLiteral(0) != layout.getOffset(result, index))
      refuse(location) << "member " << index << " of " << describe(record)
                       << " is at offset " << offset.getLiteral(0)
                       << ", and OpenCL puts it at "
                       << layout.getOffset(result, index);
  }
  return result;
}

/// OpTypeNAME is `!llvm.target<"spirv.NAME", types..., numbers...>`.
Type ModuleConverter::convertHandle(Type type, Location location) {
  auto sampled = dyn_cast<SampledImageType>(type);
  if (sampled)
    type = sampled.getImageType();
  if (!isa<ImageType, SamplerType, EventType, DeviceEventType, ReserveIdType,
           QueueType, PipeType, PipeStorageType, NamedBarrierType,
           CooperativeMatrixKHRType>(type))
    return nullptr;

  TypeDeclaration declaration = *getDeclaration(type);
  SmallVector<Type> parameters;
  SmallVector<unsigned> numbers;
  for (const Operand &operand : declaration.operands) {
    if (auto parameter = dyn_cast_if_present<TypeAttr>(operand.attribute))
      parameters.push_back(convertType(parameter.getValue(), location));
    else if (operand.isLiteral())
      numbers.push_back(operand.literal);
    else
      numbers.push_back(getInteger(operand.attribute, location).value_or(0));
  }
  if (refused)
    return nullptr;
  if (auto image = dyn_cast<ImageType>(type)) {
    if (!llvm::is_contained({Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Buffer},
                            image.getDim()))
      return nullptr;
    if (!image.getAccessQualifier())
      numbers.push_back(llvm::to_underlying(AccessQualifier::ReadOnly));
  }

  auto make = [&](StringRef name) {
    return builder.getType<LLVM::LLVMTargetExtType>(("spirv." + name).str(),
                                                    parameters, numbers);
  };
  if (!sampled)
    return make(getInfo(declaration.inst).name.drop_front(strlen("Type")));
  if (form == BuiltinForm::Spirv)
    return make("SampledImage");
  // OpenCL C passes the two apart.
  return LLVM::LLVMStructType::getLiteral(
      type.getContext(),
      {make("Image"), convertType(builder.getType<SamplerType>(), location)});
}

Type ModuleConverter::computeType(Type type, Location location) {
  MLIRContext *context = type.getContext();
  if (isa<NoneType>(type))
    return LLVM::LLVMVoidType::get(context);
  // LLVM has no 8-bit floats; a conversion names their format.
  if (type.isInteger() || type.isFloat(8))
    return builder.getIntegerType(type.getIntOrFloatBitWidth());
  if (type.isFloat())
    return type;
  if (auto vector = dyn_cast<VectorType>(type)) {
    Type element = convertType(vector.getElementType(), location);
    if (vector.getNumElements() > kMaxVectorLength)
      refuse(location) << "a vector has more than " << kMaxVectorLength
                       << " lanes";
    return element ? vector.clone(element) : nullptr;
  }
  if (std::optional<StorageClass> storageClass = getStorageClass(type)) {
    for (auto [known, space] : kAddressSpaces)
      if (known == *storageClass)
        return LLVM::LLVMPointerType::get(context, space);
    return nullptr;
  }
  if (isa<ArrayType, RuntimeArrayType>(type)) {
    auto array = dyn_cast<ArrayType>(type);
    Type element =
        convertStoredType(array ? array.getElementType()
                                : cast<RuntimeArrayType>(type).getElementType(),
                          location);
    std::optional<uint64_t> length =
        array ? getInteger(array.getLength(), location) : 0;
    if (!element || !length || !isSized(element))
      return nullptr;
    checkStride(type, element, location);
    return LLVM::LLVMArrayType::get(element, *length);
  }
  if (auto record = dyn_cast<StructType>(type))
    return convertStruct(record, location);

  if (auto matrix = dyn_cast<CooperativeMatrixKHRType>(type);
      matrix && matrix.getComponentType().isFloat(8))
    return nullptr;
  return convertHandle(type, location);
}

Type ModuleConverter::convertType(Type type, Location location) {
  if (auto found = types.find(type); found != types.end())
    return found->second.first;
  if (refused)
    return nullptr;

  Type result;
  unsigned depth = kMaxNesting + 1;
  if (openTypes <= kMaxNesting) {
    llvm::SaveAndRestore open(openTypes, openTypes + 1);
    result = computeType(type, location);
    depth = 0;
    type.walkImmediateSubElements([](Attribute) {},
                                  [&](Type part) {
                                    if (!getStorageClass(type))
                                      depth = std::max(
                                          depth, types.lookup(part).second + 1);
                                  });
  }
  if (refused)
    return nullptr;
  if (depth > kMaxNesting)
    refuse(location) << "a type nests more than " << kMaxNesting << " deep";
  else if (!result)
    refuse(location) << describe(type) << " has no form in LLVM IR for OpenCL";
  else if (succeeded(checkDecorations(
               getAnnotations(type),
               {Decoration::CPacked, Decoration::ArrayStride}, location)))
    types[type] = {result, depth};
  return refused ? nullptr : result;
}

} // namespace mlir::spv::to_llvm
