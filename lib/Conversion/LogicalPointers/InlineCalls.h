//===- InlineCalls.h - Inlines chosen calls into one function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INLINECALLS_H
#define SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INLINECALLS_H

#include "SpvDialect/Conversion/CallGraph.h"

namespace mlir::spv::pointers {

/// Inlines each call in `caller` whose callee `isWanted`, and then the calls
/// that this brings in. The callees must not be recursive.
void inlineCalls(LLVM::LLVMFuncOp caller, CallGraph &graph, LLVMLayout &layout,
                 function_ref<bool(LLVM::LLVMFuncOp)> isWanted);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INLINECALLS_H
