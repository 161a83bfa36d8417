//===- Layout.h - Address spaces and sizes in the LLVM dialect --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_LAYOUT_H
#define SPVDIALECT_KERNEL_ANALYSIS_LAYOUT_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"

namespace mlir::spv {

/// An offset in bytes: a constant, plus each index times its stride.
struct GEPOffset {
  int64_t constant = 0;
  SmallVector<std::pair<Value, int64_t>, 2> terms;
};

/// Answers as LLVM does. MLIR's own data layout has no vector alignments, and
/// no size for a target type.
class LLVMLayout {
public:
  /// Uses `llvm.data_layout`, or else the layout of the module's triple.
  explicit LLVMLayout(mlir::ModuleOp module);

  /// Reports a triple or a layout that SPIR-V cannot follow.
  static LogicalResult verify(mlir::ModuleOp module);

  unsigned getPointerWidth() const { return layout.getPointerSizeInBits(); }

  /// The distance between two elements of an array, or 0 if there is none.
  uint64_t getSize(Type type);
  /// The bytes that a store of a scalar or a vector writes.
  uint64_t getStoreSize(Type type) const;
  uint64_t getAlignment(Type type);
  /// The place of a member in a struct or an array.
  uint64_t getOffset(Type aggregate, uint64_t member);
  GEPOffset getOffset(LLVM::GEPOp gep);

private:
  llvm::DataLayout layout;
  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator translator{context};
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_LAYOUT_H
