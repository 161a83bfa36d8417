//===- Layout.cpp - Address spaces and sizes in the LLVM dialect ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Layout.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Target/LLVMImport/DataLayout.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/IR/DerivedTypes.h"

using namespace mlir;
using spv::LLVMLayout;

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

uint64_t LLVMLayout::getStoreSize(Type type) const {
  bool isNumber = getElementTypeOrSelf(type).isIntOrFloat();
  uint64_t width = isNumber ? getWidth(type) : getPointerWidth();
  return llvm::divideCeil(getLaneCount(type) * width, 8);
}

uint64_t LLVMLayout::getAlignment(Type type) {
  llvm::Type *translated = translator.translateType(type);
  return translated->isSized() ? layout.getABITypeAlign(translated).value() : 1;
}

uint64_t LLVMLayout::getOffset(Type aggregate, uint64_t member) {
  if (!isa<LLVM::LLVMStructType>(aggregate))
    return member * getSize(getMemberType(aggregate, member));
  auto *type = cast<llvm::StructType>(translator.translateType(aggregate));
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
