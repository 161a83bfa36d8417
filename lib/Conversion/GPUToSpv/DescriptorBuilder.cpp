//===- DescriptorBuilder.cpp - Between memrefs and pointers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescriptorBuilder.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"

using namespace mlir;
using namespace mlir::spv::device;

Value DescriptorBuilder::makeMemRef(MemRefType type, Value pointer,
                                    ValueRange dynamic) {
  auto next = dynamic.begin();
  auto get = [&](int64_t known) {
    return ShapedType::isStatic(known) ? index(known) : *next++;
  };
  auto [knownStrides, knownOffset] = type.getStridesAndOffset();
  SmallVector<Value> sizes = llvm::map_to_vector(type.getShape(), get);
  SmallVector<Value> strides = type.getLayout().isIdentity()
                                   ? getDenseStrides(sizes, index(1))
                                   : llvm::map_to_vector(knownStrides, get);

  // AssignAddressSpaces.cpp removes this cast.
  if (Type flat = LLVM::LLVMPointerType::get(getContext());
      pointer.getType() != flat)
    pointer = LLVM::AddrSpaceCastOp::create(*this, flat, pointer);
  SmallVector<Value> fields = {pointer, pointer, toLLVM(get(knownOffset))};
  for (Value number : llvm::concat<Value>(sizes, strides))
    fields.push_back(toLLVM(number));
  return retype(
      MemRefDescriptor::pack(*this, getLoc(), converter, type, fields), type);
}

Value DescriptorBuilder::getAddress(Value memref, ValueRange indices) {
  return LLVM::getStridedElementPtr(
      *this, getLoc(), converter, cast<MemRefType>(memref.getType()),
      toLLVM(memref),
      llvm::map_to_vector(indices, [&](Value each) { return toLLVM(each); }),
      LLVM::GEPNoWrapFlags::inbounds);
}

LLVM::LLVMArrayType DescriptorBuilder::getStorageType(MemRefType type) {
  Type element = type.getElementType();
  uint64_t count = std::max<int64_t>(getSpan(type).value_or(0), 1);
  if (unsigned packed = getPackedWidth(element))
    return LLVM::LLVMArrayType::get(getI8Type(),
                                    llvm::divideCeil(count * packed, 8));
  return LLVM::LLVMArrayType::get(convertType(element), count);
}
