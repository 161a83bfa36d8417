//===- Types.cpp - Queries on the kernel IR's types -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Types.h"

#include "SpvDialect/Kernel/IR/Attributes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {

std::optional<unsigned> getAddressSpace(Value value) {
  if (auto pointer =
          dyn_cast<LLVM::LLVMPointerType>(getLaneType(value.getType())))
    return pointer.getAddressSpace();
  return std::nullopt;
}

unsigned getLaneCount(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Type getVectorOrScalar(Type element, unsigned lanes) {
  return lanes == 1 ? element : VectorType::get(lanes, element);
}

Type withElement(Type shape, Type element) {
  auto vector = dyn_cast<VectorType>(shape);
  return vector ? vector.clone(element) : element;
}

Type withIntegerWidth(Type shape, unsigned width) {
  return withElement(shape, IntegerType::get(shape.getContext(), width));
}

bool haveSameShape(Type first, Type second) {
  return withElement(first, getElementTypeOrSelf(second)) == second;
}

bool isHandle(Type type, StringRef name) {
  auto handle = dyn_cast<LLVM::LLVMTargetExtType>(type);
  StringRef actual = handle ? handle.getExtTypeName() : "";
  return actual.consume_front("spirv.") && actual == name;
}

uint64_t getMemberCount(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return record.getBody().size();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements();
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 0;
}

Type getMemberType(Type aggregate, uint64_t index) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(aggregate))
    return record.getBody()[index];
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return array.getElementType();
  return getElementTypeOrSelf(aggregate);
}

std::optional<int64_t> getConstantIndex(LLVM::GEPOp gep, unsigned position) {
  // `getIndices` would make an attribute of each constant.
  ArrayRef<int32_t> indices = gep.getRawConstantIndices();
  if (indices[position] != LLVM::GEPOp::kDynamicIndex)
    return indices[position];
  Value index = gep.getDynamicIndices()[llvm::count(
      indices.take_front(position), LLVM::GEPOp::kDynamicIndex)];
  APInt value;
  Operation *source = index.getDefiningOp();
  if (source && source->getNumOperands() == 0 &&
      matchPattern(index, m_ConstantInt(&value)))
    return value.sextOrTrunc(64).getSExtValue();
  return std::nullopt;
}

Attribute getScalarAttribute(Value value) {
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  if (!constant)
    return {};
  if (auto splat = dyn_cast<SplatElementsAttr>(constant.getValue()))
    return splat.getSplatValue<Attribute>();
  return constant.getValue();
}

std::optional<APInt> getConstant(Value value) {
  if (!isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp,
                       LLVM::PoisonOp>(value.getDefiningOp()) ||
      !isa<IntegerType>(getLaneType(value.getType())))
    return std::nullopt;
  if (isBlank(value))
    return APInt::getZero(getWidth(value));
  if (auto integer = dyn_cast_or_null<IntegerAttr>(getScalarAttribute(value)))
    return integer.getValue().sextOrTrunc(getWidth(value));
  return std::nullopt;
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
          if (auto pointee = dyn_cast<TypeAttr>(attribute.getValue());
              pointee && attribute.getName() != spvk::kSourceType.name)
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

} // namespace mlir::spv
