//===- LLVMLayout.h - Address spaces and sizes in the LLVM dialect --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LLVMLAYOUT_H
#define SPVDIALECT_CONVERSION_LLVMLAYOUT_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::spv {

/// SPIR's numbering.
enum AddressSpace : unsigned {
  kPrivateSpace,
  kGlobalSpace,
  kConstantSpace,
  kLocalSpace,
  kGenericSpace,
};

/// The layout of a module that states only its triple, which is a SPIR one.
std::string getDefaultDataLayout(llvm::Triple triple);

/// The members of an LLVM struct, array or vector. Other types have none.
uint64_t getMemberCount(Type type);
Type getMemberType(Type aggregate, uint64_t index);

/// The value of index `position` of `gep`, if it is a constant.
std::optional<int64_t> getConstantIndex(LLVM::GEPOp gep, unsigned position);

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
  uint64_t getAlignment(Type type);
  uint64_t getOffset(Type structType, unsigned member);
  GEPOffset getOffset(LLVM::GEPOp gep);

private:
  llvm::DataLayout layout;
  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator translator{context};
};

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LLVMLAYOUT_H
