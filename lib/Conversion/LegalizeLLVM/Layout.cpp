//===- Layout.cpp - Sizes and offsets as LLVM has them --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::spv::legalize {

static llvm::DataLayout getDataLayout(ModuleOp module) {
  auto text = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  if (text)
    if (auto parsed = expectedToOptional(llvm::DataLayout::parse(text)))
      return *parsed;

  // Without LLVM's string, these are the entries in which targets differ.
  DataLayout layout(module);
  Builder builder(module);
  auto alignmentInBits = [&](unsigned width) {
    return 8 * layout.getTypeABIAlignment(builder.getIntegerType(width));
  };
  uint64_t pointerWidth =
      layout.getTypeSizeInBits(builder.getType<LLVM::LLVMPointerType>());
  return expectedToOptional(
             llvm::DataLayout::parse(
                 llvm::formatv("e-p:{0}:{0}-i64:{1}-i128:{2}", pointerWidth,
                               alignmentInBits(64), alignmentInBits(128))
                     .str()))
      .value_or(llvm::DataLayout());
}

Layout::Layout(ModuleOp module)
    : translator(context), layout(getDataLayout(module)) {}

uint64_t Layout::getStoreSize(Type type) {
  return layout.getTypeStoreSize(translator.translateType(type));
}

uint64_t Layout::getAllocationSize(Type type) {
  return layout.getTypeAllocSize(translator.translateType(type));
}

unsigned Layout::getAlignment(Type type) {
  return layout.getABITypeAlign(translator.translateType(type)).value();
}

uint64_t Layout::getOffset(LLVM::LLVMStructType type, unsigned member) {
  return layout
      .getStructLayout(cast<llvm::StructType>(translator.translateType(type)))
      ->getElementOffset(member);
}

} // namespace mlir::spv::legalize
