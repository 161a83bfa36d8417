//===- DebugScopes.h - Debug information in copies --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_DEBUGSCOPES_H
#define SPVDIALECT_KERNEL_REWRITE_DEBUGSCOPES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

/// A subprogram describes one function, so a further copy keeps only lines.
inline void dropDebugScopes(LLVM::LLVMFuncOp copy, Location fallback) {
  copy->walk([&](Operation *op) {
    auto line = op->getLoc()->findInstanceOf<FileLineColLoc>();
    op->setLoc(line ? Location(line) : fallback);
    if (isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp, LLVM::DbgLabelOp>(op))
      op->erase();
  });
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_DEBUGSCOPES_H
