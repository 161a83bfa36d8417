//===- Allocas.h - Which allocas can be variables ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_ALLOCAS_H
#define SPVDIALECT_KERNEL_ANALYSIS_ALLOCAS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

/// A SPIR-V variable is made once for each call. Reports an alloca in a loop
/// whose memory of several iterations could be in use at once.
/// The functions' callees must still have their bodies.
LogicalResult checkAllocasInLoops(ArrayRef<LLVM::LLVMFuncOp> functions,
                                  const SymbolTable &symbols);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_ALLOCAS_H
