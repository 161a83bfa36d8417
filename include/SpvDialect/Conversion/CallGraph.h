//===- CallGraph.h - Which functions each kernel reaches --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_CALLGRAPH_H
#define SPVDIALECT_CONVERSION_CALLGRAPH_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

inline bool isKernel(LLVM::LLVMFuncOp function) {
  return function.getCConv() == LLVM::CConv::SPIR_KERNEL &&
         !function.isExternal();
}

/// The direct calls between the functions that a module defines. A function's
/// calls are read when it is first reached.
class CallGraph {
public:
  explicit CallGraph(mlir::ModuleOp module);

  SymbolTable &getSymbols() { return symbols; }
  ArrayRef<LLVM::LLVMFuncOp> getKernels() const { return kernels; }

  /// The definition that `op` calls, or null.
  LLVM::LLVMFuncOp getCallee(Operation *op);

  /// `roots` and all that they call, each after its callees unless they recur.
  SmallVector<LLVM::LLVMFuncOp> getReachable(ArrayRef<LLVM::LLVMFuncOp> roots);

private:
  SymbolTable symbols;
  SmallVector<LLVM::LLVMFuncOp> kernels;
  DenseMap<Operation *, SmallVector<LLVM::LLVMFuncOp, 2>> callees;
};

class LLVMLayout;

/// What a kernel and its callees declare and refer to.
struct MemoryUse {
  SmallVector<LLVM::GlobalOp> globals;
  uint64_t privateSize = 0, workgroupSize = 0;
};

MemoryUse measureMemory(CallGraph &graph, LLVM::LLVMFuncOp kernel,
                        LLVMLayout &layout);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_CALLGRAPH_H
