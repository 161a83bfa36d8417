//===- Kernels.h - Pieces of the code that surrounds a kernel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_KERNELS_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_KERNELS_H

#include "../LegalizeLLVM/Emitter.h"
#include "SpvDialect/Conversion/CallGraph.h"

namespace mlir::spv {

/// The calls of each function that the module defines.
using Callers = DenseMap<Operation *, SmallVector<LLVM::CallOp, 1>>;
Callers findCallers(mlir::ModuleOp module, CallGraph &graph);

/// Moves the body of `function` to a new internal function, and returns that.
/// Both `function` and its `calls` then call the new one.
LLVM::LLVMFuncOp outlineBody(LLVM::LLVMFuncOp function,
                             ArrayRef<LLVM::CallOp> calls,
                             SymbolTable &symbols);

/// A work-item's number in its group, and the size of the group, as i32.
struct GroupPosition {
  Value index, count;
};
/// Uses only built-in variables that every target has.
GroupPosition emitGroupPosition(legalize::Emitter &emit, LLVMLayout &layout);

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_KERNELS_H
