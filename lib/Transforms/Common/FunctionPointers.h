//===- FunctionPointers.h - Turns function pointers into numbers ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_COMMON_FUNCTIONPOINTERS_H
#define SPVDIALECT_LIB_TRANSFORMS_COMMON_FUNCTIONPOINTERS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// The function that `pointer` is the address of, through any casts, or null.
LLVM::LLVMFuncOp getAddressedFunction(Value pointer,
                                      const SymbolTable &symbols);

/// Makes every call direct. Returns whether anything changed. The addresses of
/// kernels stay, since enqueueing takes them.
FailureOr<bool> removeFunctionPointers(mlir::ModuleOp module,
                                       SymbolTable &symbols);

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_COMMON_FUNCTIONPOINTERS_H
