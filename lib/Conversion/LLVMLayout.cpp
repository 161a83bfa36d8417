//===- LLVMLayout.cpp - Address spaces and sizes in the LLVM dialect ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/LLVMLayout.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/IR/DerivedTypes.h"

using namespace mlir;
using spv::LLVMLayout;

std::string spv::getDefaultDataLayout(llvm::Triple triple) {
  // LLVM has layouts only for the triples that it has a back end for.
  if (triple.isSPIR())
    triple.setArch(triple.isArch32Bit() ? llvm::Triple::spirv32
                                        : llvm::Triple::spirv64);
  return triple.computeDataLayout();
}

static llvm::Triple getTriple(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  return llvm::Triple(name && !name.empty() ? name.getValue() : "spirv64");
}

/// The LLVM dialect's verifier has checked the attribute.
static llvm::DataLayout getLayout(ModuleOp module) {
  auto text = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  if (text && !text.empty())
    return llvm::DataLayout(text.getValue());
  return llvm::DataLayout(spv::getDefaultDataLayout(getTriple(module)));
}

LLVMLayout::LLVMLayout(mlir::ModuleOp module) : layout(getLayout(module)) {}

LogicalResult LLVMLayout::verify(mlir::ModuleOp module) {
  Location place = module.getLoc();
  llvm::Triple triple = getTriple(module);
  if (!triple.isSPIROrSPIRV())
    return emitError(place, "the target triple '")
           << triple.str()
           << "' is not SPIR's; compile the source for 'spirv64' or 'spirv32'";

  llvm::DataLayout layout = getLayout(module);
  if (layout.isBigEndian())
    return emitError(place, "the data layout is big-endian; devices are not");
  unsigned width = layout.getPointerSizeInBits();
  for (unsigned space = kPrivateSpace; space <= kGenericSpace; ++space)
    if (layout.getPointerSizeInBits(space) != width ||
        (width != 32 && width != 64))
      return emitError(place, "the data layout gives address space ")
             << space << " pointers of " << layout.getPointerSizeInBits(space)
             << " bits; in SPIR-V all have 32 bits, or all have 64";
  return success();
}

uint64_t LLVMLayout::getSize(Type type) {
  llvm::Type *translated = translator.translateType(type);
  return translated->isSized()
             ? layout.getTypeAllocSize(translated).getKnownMinValue()
             : 0;
}

uint64_t LLVMLayout::getAlignment(Type type) {
  llvm::Type *translated = translator.translateType(type);
  return translated->isSized() ? layout.getABITypeAlign(translated).value() : 1;
}

uint64_t LLVMLayout::getOffset(Type structType, unsigned member) {
  auto *type = cast<llvm::StructType>(translator.translateType(structType));
  return type->isSized() ? layout.getStructLayout(type)
                               ->getElementOffset(member)
                               .getKnownMinValue()
                         : 0;
}

spv::GEPOffset LLVMLayout::getOffset(LLVM::GEPOp gep) {
  GEPOffset offset;
  // Offsets wrap around.
  uint64_t constant = 0;
  Type type = gep.getElemType();
  for (auto [position, index] : llvm::enumerate(gep.getIndices())) {
    std::optional<int64_t> known = getConstantIndex(gep, position);
    Type outer = type;
    if (position > 0)
      type = getMemberType(type, known.value_or(0));
    if (!known)
      offset.terms.emplace_back(cast<Value>(index), getSize(type));
    else if (position > 0 && isa<LLVM::LLVMStructType>(outer))
      constant += getOffset(outer, *known);
    else
      constant += *known * getSize(type);
  }
  offset.constant = static_cast<int64_t>(constant);
  return offset;
}

uint64_t spv::getMemberCount(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return record.getBody().size();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements();
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 0;
}

Type spv::getMemberType(Type aggregate, uint64_t index) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(aggregate))
    return record.getBody()[index];
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return array.getElementType();
  return getElementTypeOrSelf(aggregate);
}

std::optional<int64_t> spv::getConstantIndex(LLVM::GEPOp gep,
                                             unsigned position) {
  auto index = gep.getIndices()[position];
  if (auto constant = dyn_cast<IntegerAttr>(index))
    return constant.getInt();
  APInt value;
  if (matchPattern(cast<Value>(index), m_ConstantInt(&value)))
    return value.sextOrTrunc(64).getSExtValue();
  return std::nullopt;
}
