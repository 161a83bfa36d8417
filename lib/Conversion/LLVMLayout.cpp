//===- LLVMLayout.cpp - Address spaces and sizes in the LLVM dialect ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/LLVMLayout.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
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
