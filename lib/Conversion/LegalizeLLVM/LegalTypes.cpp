//===- LegalTypes.cpp - Which types SPIR-V has ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalTypes.h"

#include "LegalForm.h"

namespace mlir::spv::legalize {

Type getScalarType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getElementType() : type;
}

unsigned getWidth(Type type) {
  return getScalarType(type).getIntOrFloatBitWidth();
}

Type withScalarType(Type shape, Type scalar) {
  auto vector = dyn_cast<VectorType>(shape);
  return vector ? VectorType::get(vector.getShape(), scalar) : scalar;
}

Type withIntegerWidth(Type shape, unsigned width) {
  return withScalarType(shape, IntegerType::get(shape.getContext(), width));
}

bool haveSameShape(Type first, Type second) {
  return withScalarType(first, getScalarType(second)) == second;
}

bool isAggregate(Type type) {
  return isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type);
}

uint64_t getMemberCount(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements();
  return cast<LLVM::LLVMStructType>(type).getBody().size();
}

Type getMemberType(Type type, uint64_t index) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getElementType();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getElementType();
  return cast<LLVM::LLVMStructType>(type).getBody()[index];
}

uint64_t getStoreSize(Type type, const LLVMLayout &layout) {
  uint64_t lanes = isa<VectorType>(type) ? getMemberCount(type) : 1;
  bool isNumber = getScalarType(type).isIntOrFloat();
  return llvm::divideCeil(
      lanes * (isNumber ? getWidth(type) : layout.getPointerWidth()), 8);
}

bool isArithmeticWidth(unsigned width) {
  return width == getContainerWidth(width);
}

unsigned getContainerWidth(unsigned width) {
  return std::clamp(llvm::bit_ceil(width), 8U, kLimbWidth);
}

bool isIllegalInteger(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer && integer.getWidth() != 1 &&
         !isArithmeticWidth(integer.getWidth());
}

bool isIllegalFloat(Type type, const LegalizeOptions &options) {
  return isa<BFloat16Type, Float128Type>(type) ||
         (isa<Float16Type>(type) && !options.nativeHalf) ||
         (isa<Float64Type>(type) && !options.nativeDouble);
}

bool isIllegalVector(Type type, unsigned maxLength) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return false;
  int64_t length = vector.getNumElements();
  Type element = vector.getElementType();
  return length > maxLength || !llvm::is_contained({2, 3, 4, 8, 16}, length) ||
         !element.isIntOrFloat() || isIllegalInteger(element);
}

bool isLegalValueType(Type type, const LegalizeOptions &options) {
  return !isIllegalInteger(type) &&
         !isIllegalVector(type, options.maxVectorLength) &&
         !isIllegalFloat(getScalarType(type), options);
}

bool isLegalMemoryType(Type type, const LegalizeOptions &options) {
  return isLegalValueType(type, options) && !getScalarType(type).isInteger(1);
}

Type TypeFinder::findIn(Type type) {
  if (auto known = found.find(type); known != found.end())
    return known->second;
  // Entered first, so that a struct which contains itself ends the search.
  found[type] = Type();

  Type match;
  auto search = [&](ArrayRef<Type> members) {
    for (Type member : members)
      match = match ? match : findIn(member);
  };
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    search(array.getElementType());
  } else if (auto structure = dyn_cast<LLVM::LLVMStructType>(type)) {
    search(structure.getBody());
  } else if (auto function = dyn_cast<LLVM::LLVMFunctionType>(type)) {
    search(function.getReturnType());
    search(function.getParams());
  } else if (matches(type)) {
    match = type;
  }
  return found[type] = match;
}

Type TypeFinder::findInValues(Operation *op) {
  for (Type type : op->getResultTypes())
    if (Type match = findIn(type))
      return match;
  for (Type type : op->getOperandTypes())
    if (Type match = findIn(type))
      return match;
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  return function ? findIn(function.getFunctionType()) : Type();
}

Type TypeFinder::findInMemory(Operation *op) {
  // Attributes such as byval and sret name the type behind a pointer.
  auto findInAttributes = [&](ArrayAttr arguments) {
    if (arguments)
      for (auto attributes : arguments.getAsRange<DictionaryAttr>())
        for (NamedAttribute attribute : attributes)
          if (auto pointee = dyn_cast<TypeAttr>(attribute.getValue()))
            if (Type match = findIn(pointee.getValue()))
              return match;
    return Type();
  };

  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return findIn(load.getType());
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return findIn(store.getValue().getType());
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return findIn(gep.getElemType());
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    return findIn(alloca.getElemType());
  if (auto global = dyn_cast<LLVM::GlobalOp>(op))
    return findIn(global.getGlobalType());
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return findInAttributes(call.getArgAttrsAttr());
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  if (!function)
    return {};
  if (function.getCConv() == LLVM::CConv::SPIR_KERNEL)
    for (Type parameter : function.getArgumentTypes())
      if (Type match = findIn(parameter))
        return match;
  return findInAttributes(function.getArgAttrsAttr());
}

/// Why a scalar or vector type cannot be legalized; empty if it can.
static std::string findObstacle(Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable())
      return "SPIR-V has no scalable vectors; use a fixed length";
    if (vector.getRank() != 1)
      return "a vector must have one dimension";
    if (vector.getNumElements() > kMaxVectorLength)
      return "the limit is " + std::to_string(kMaxVectorLength) + " elements";
  }
  Type scalar = getScalarType(type);
  if (isa<IntegerType>(scalar) && getWidth(scalar) > kMaxIntegerWidth)
    return "the limit is " + std::to_string(kMaxIntegerWidth) + " bits";
  // One product of wide integers takes a multiplication for each pair of limbs.
  constexpr uint64_t kMaxLimbPairs = 16384;
  if (isa<VectorType>(type) && scalar.isInteger() &&
      getWidth(scalar) > kLimbWidth) {
    uint64_t limbs = llvm::divideCeil(getWidth(scalar), kLimbWidth);
    if (uint64_t most = kMaxLimbPairs / (limbs * limbs);
        getMemberCount(type) > most)
      return "the limit for integers of this width is " + std::to_string(most) +
             " elements";
  }
  if (scalar.isInteger(0))
    return "an integer must have at least one bit";
  if (isa<Float80Type, LLVM::LLVMPPCFP128Type>(scalar))
    return "SPIR-V has no such float format; use double";
  return {};
}

bool isUnsupported(Type type) { return !findObstacle(type).empty(); }

static LogicalResult checkTypes(TypeFinder &unsupported, Operation *op) {
  Type type = unsupported.findInValues(op);
  type = type ? type : unsupported.findInMemory(op);
  if (!type)
    return success();
  return emitError(op->getLoc())
         << "unsupported type " << type << ": " << findObstacle(type);
}

LogicalResult checkTypesAreSupported(Operation *root) {
  TypeFinder unsupported(isUnsupported);
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    return isMarkedLegal(op) ? WalkResult::skip()
                             : WalkResult(checkTypes(unsupported, op));
  });
  return failure(result.wasInterrupted());
}

LogicalResult checkTypesAreSupported(ArrayRef<Operation *> ops) {
  TypeFinder unsupported(isUnsupported);
  return success(llvm::all_of(ops, [&](Operation *op) {
    return succeeded(checkTypes(unsupported, op));
  }));
}

} // namespace mlir::spv::legalize
