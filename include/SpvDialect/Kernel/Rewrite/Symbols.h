//===- Symbols.h - The symbols that a module uses ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_SYMBOLS_H
#define SPVDIALECT_KERNEL_REWRITE_SYMBOLS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// Whether other modules can use a definition with this linkage.
inline bool isVisible(LLVM::Linkage linkage) {
  return linkage != LLVM::Linkage::Private &&
         linkage != LLVM::Linkage::Internal &&
         linkage != LLVM::Linkage::AvailableExternally;
}

/// The symbol that `op` calls or takes the address of, or null.
inline StringAttr getUsedSymbol(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCalleeAttr())
    return call.getCalleeAttr().getAttr();
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return address.getGlobalNameAttr().getAttr();
  return nullptr;
}

/// Erases the functions and variables that no kernel or export leads to. Lists
/// such as `llvm.used` speak only to linkers, and keep nothing alive.
void eraseUnusedSymbols(mlir::ModuleOp module, SymbolTable &symbols);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_SYMBOLS_H
