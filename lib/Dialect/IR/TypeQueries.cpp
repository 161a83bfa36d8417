//===- TypeQueries.cpp - What types are made of, and their rules ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/OpBase.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;

using EmitError = function_ref<InFlightDiagnostic()>;

PointerType spv::getPointerType(Type pointee, StorageClass storageClass) {
  return PointerType::get(pointee.getContext(), storageClass, pointee, nullptr);
}

ArrayType spv::getArrayType(Type element, uint64_t length,
                            AnnotationsAttr annotations) {
  MLIRContext *context = element.getContext();
  unsigned width = llvm::isUInt<32>(length) ? 32 : 64;
  return ArrayType::get(
      context, element,
      IntegerAttr::get(IntegerType::get(context, width), APInt(width, length)),
      annotations);
}

std::optional<StorageClass> spv::getStorageClass(Type type) {
  if (auto pointer = dyn_cast<PointerType>(type))
    return pointer.getStorageClass();
  if (auto pointer = dyn_cast<UntypedPointerKHRType>(type))
    return pointer.getStorageClass();
  return std::nullopt;
}

/// The component of a vector or a cooperative matrix, or null.
static Type getComponentType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getElementType();
  if (auto vector = dyn_cast<VectorIdEXTType>(type))
    return vector.getComponentType();
  if (auto matrix = dyn_cast<CooperativeMatrixKHRType>(type))
    return matrix.getComponentType();
  if (auto matrix = dyn_cast<CooperativeMatrixNVType>(type))
    return matrix.getComponentType();
  return {};
}

static Type getComponentOrSelf(Type type) {
  Type component = getComponentType(type);
  return component ? component : type;
}

Type spv::getScalarType(Type type) {
  if (auto matrix = dyn_cast<MatrixType>(type))
    type = matrix.getColumnType();
  return getComponentOrSelf(type);
}

std::optional<uint64_t> spv::getNumElements(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements();
  if (auto array = dyn_cast<ArrayType>(type))
    return getIntegerValue(array.getLength());
  if (auto structure = dyn_cast<StructType>(type))
    return structure.getMemberTypes().size();
  if (auto matrix = dyn_cast<MatrixType>(type))
    return matrix.getColumnCount();
  if (auto vector = dyn_cast<VectorIdEXTType>(type))
    return getIntegerValue(vector.getComponentCount());
  return std::nullopt;
}

Type spv::getElementType(Type type, uint64_t index) {
  if (std::optional<uint64_t> count = getNumElements(type);
      count && index >= *count)
    return {};
  if (auto array = dyn_cast<ArrayType>(type))
    return array.getElementType();
  if (auto structure = dyn_cast<StructType>(type))
    return structure.getMemberTypes()[index];
  if (auto array = dyn_cast<RuntimeArrayType>(type))
    return array.getElementType();
  if (auto matrix = dyn_cast<MatrixType>(type))
    return matrix.getColumnType();
  if (auto array = dyn_cast<NodePayloadArrayAMDXType>(type))
    return array.getPayloadType();
  return getComponentType(type);
}

AnnotationsAttr spv::getAnnotations(Type type) {
  if (auto structure = dyn_cast<StructType>(type))
    return structure.getAnnotations();
  if (!isa<SpvDialect>(type.getDialect()) || isa<ForwardType>(type))
    return {};
  return getDeclaration(type)->annotations;
}

//===----------------------------------------------------------------------===//
// Classes
//===----------------------------------------------------------------------===//

bool type_class::isAny(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type)) {
    unsigned width = integer.getWidth();
    return width == 1 ||
           (width && width <= maxIntegerWidth && !integer.isUnsigned());
  }
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() &&
           vector.getNumElements() >= 1 &&
           llvm::isUInt<32>(vector.getNumElements()) &&
           isAny(vector.getElementType());
  if (isa<SpvDialect>(type.getDialect()))
    return !isa<ForwardType>(type);
  return isFloat(type) || isa<NoneType>(type);
}

bool type_class::isBool(Type type) { return type.isSignlessInteger(1); }
bool type_class::isInt(Type type) {
  return type.isInteger() && !isBool(type) && isAny(type);
}
bool type_class::isI32(Type type) { return type.isInteger(32) && isAny(type); }
bool type_class::isPointer(Type type) {
  return isa<PointerType, UntypedPointerKHRType>(type);
}

bool type_class::isBools(Type type) {
  return isBool(getComponentOrSelf(type)) && isAny(type);
}
bool type_class::isInts(Type type) {
  return isInt(getComponentOrSelf(type)) && isAny(type);
}
bool type_class::isFloats(Type type) {
  return isFloat(getComponentOrSelf(type)) && isAny(type);
}
bool type_class::isPointers(Type type) {
  return isPointer(getComponentOrSelf(type)) && isAny(type);
}
bool type_class::isNumbers(Type type) { return isInts(type) || isFloats(type); }

bool type_class::isVector(Type type) {
  return isa<VectorType, VectorIdEXTType>(type) && isAny(type);
}
bool type_class::isMatrix(Type type) { return isa<MatrixType>(type); }
bool type_class::isMatrices(Type type) {
  return isa<CooperativeMatrixKHRType, CooperativeMatrixNVType>(type);
}
bool type_class::isStruct(Type type) { return isa<StructType>(type); }
bool type_class::isImage(Type type) { return isa<ImageType>(type); }
bool type_class::isSampler(Type type) { return isa<SamplerType>(type); }
bool type_class::isSampledImage(Type type) {
  return isa<SampledImageType>(type);
}
bool type_class::isPipe(Type type) { return isa<PipeType>(type); }

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

static bool isNumber(Type type) {
  return type_class::isInt(type) || type_class::isFloat(type);
}

/// What is wrong with the parameters of `type`, or null.
static const char *findFault(Type type) {
  if (auto matrix = dyn_cast<MatrixType>(type)) {
    Type column = matrix.getColumnType();
    if (!isa<VectorType>(column) || !type_class::isFloats(column) ||
        matrix.getColumnCount() < 2)
      return "a matrix needs two or more columns that are vectors of floats";
  } else if (auto array = dyn_cast<ArrayType>(type)) {
    auto length = dyn_cast<IntegerAttr>(array.getLength());
    if (!isa<FlatSymbolRefAttr>(array.getLength()) &&
        (!length || !type_class::isInt(length.getType()) ||
         length.getValue().isZero()))
      return "an array's length must be a symbol or a positive integer";
  } else if (auto image = dyn_cast<ImageType>(type)) {
    Type sampled = image.getSampledType();
    if (!isNumber(sampled) && !isa<NoneType>(sampled))
      return "an image's sampled type must be a number or none";
    if (image.getDepth() > 2 || image.getArrayed() > 1 || image.getMs() > 1 ||
        image.getSampled() > 2)
      return "an image's depth and sampled are 0 to 2, arrayed and ms 0 or 1";
  } else if (auto sampled = dyn_cast<SampledImageType>(type)) {
    if (!isa<ImageType>(sampled.getImageType()))
      return "a sampled image must hold an image";
  } else if (type_class::isMatrices(type)) {
    if (!isNumber(getComponentType(type)))
      return "a cooperative matrix must hold numbers";
  } else if (isa<VectorIdEXTType>(type)) {
    if (!getComponentType(type).isIntOrFloat())
      return "a vector must hold scalars";
  }
  return nullptr;
}

static bool canContain(Type outer, Type inner, size_t position) {
  if (isa<FunctionType, ForwardType>(inner))
    return isa<PointerType>(outer);
  if (isa<NoneType>(inner))
    return isa<PointerType, ImageType>(outer) ||
           (isa<FunctionType>(outer) && position == 0);
  return type_class::isAny(inner);
}

LogicalResult spv::verifyType(EmitError emitError, Type type) {
  if (isa<ForwardType>(type))
    return success();
  std::optional<TypeDeclaration> declaration = getDeclaration(type);
  if (!declaration) {
    InFlightDiagnostic error = emitError();
    error << describe(type) << " is not a SPIR-V type";
    if (getScalarType(type).isUnsignedInteger())
      error << "; integers without a sign are signless";
    return error;
  }
  for (auto [position, operand] : llvm::enumerate(declaration->operands)) {
    if (auto inner = dyn_cast_if_present<TypeAttr>(operand.attribute)) {
      if (!canContain(type, inner.getValue(), position))
        return emitError() << "Op" << getInfo(declaration->inst).name
                           << " cannot hold " << describe(inner.getValue());
    } else if (operand.attribute && !isIdAttribute(operand.attribute)) {
      return emitError() << "a type's parameter must be a constant or a symbol";
    }
  }
  if (const char *fault = findFault(type))
    return emitError() << fault;
  return success();
}

//===----------------------------------------------------------------------===//
// Diagnostics
//===----------------------------------------------------------------------===//

/// MLIR prints a type in full, which takes exponential space for structs that
/// share their members.
static void printBriefly(raw_ostream &out, Type type, unsigned depth) {
  std::optional<TypeDeclaration> declaration = getDeclaration(type);
  if (!declaration ||
      (!isa<SpvDialect>(type.getDialect()) && !isa<FunctionType>(type) &&
       !type_class::isPointers(type))) {
    out << type;
    return;
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    out << "vector<" << vector.getNumElements() << 'x';
    printBriefly(out, vector.getElementType(), depth + 1);
    out << '>';
    return;
  }

  const InstInfo &info = getInfo(declaration->inst);
  bool isList = isa<StructType, FunctionType>(type);
  if (isList)
    out << (isa<FunctionType>(type) ? "function" : "!spv.struct");
  else
    out << "!spv." << info.spelling;
  if (declaration->operands.empty() && !isList)
    return;
  out << '<';
  llvm::ListSeparator comma;
  ArrayRef<Operand> operands = declaration->operands;
  for (const Operand &operand : operands.take_front(depth < 3 ? 8 : 0)) {
    out << comma;
    if (auto inner = dyn_cast_if_present<TypeAttr>(operand.attribute))
      printBriefly(out, inner.getValue(), depth + 1);
    else if (std::optional<uint64_t> value = getIntegerValue(operand.attribute))
      out << *value;
    else if (isa_and_present<FlatSymbolRefAttr, StringAttr>(operand.attribute))
      out << operand.attribute;
    else if (isEnum(operand.kind))
      out << getInfo(operand.kind).lookup(operand.literal)->name;
    else if (operand.isLiteral())
      out << operand.literal;
  }
  if (depth >= 3 || operands.size() > 8)
    out << comma << "...";
  if (AnnotationsAttr annotations = declaration->annotations) {
    out << " [";
    if (!annotations.getNames().empty())
      out << annotations.getNames().front();
    else
      out << "...";
    out << ']';
  }
  out << '>';
}

std::string spv::describe(Type type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << '\'';
  printBriefly(out, type, 0);
  out << '\'';
  return text;
}
