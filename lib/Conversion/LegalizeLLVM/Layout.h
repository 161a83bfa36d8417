//===- Layout.h - Sizes and offsets as LLVM has them ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LAYOUT_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LAYOUT_H

#include "LegalTypes.h"

#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"

namespace mlir::spv::legalize {

/// Asks LLVM's own data layout, because MLIR's neither packs vectors of odd
/// integers nor knows the alignments of vectors. All answers are in bytes.
class Layout {
public:
  explicit Layout(ModuleOp module);

  /// What a store writes.
  uint64_t getStoreSize(Type type);
  /// The distance between two elements of an array.
  uint64_t getAllocationSize(Type type);
  unsigned getAlignment(Type type);
  uint64_t getOffset(LLVM::LLVMStructType type, unsigned member);

private:
  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator translator;
  llvm::DataLayout layout;
};

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LAYOUT_H
