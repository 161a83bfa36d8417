//===- CallGraph.h - Which functions each kernel reaches --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_CALLGRAPH_H
#define SPVDIALECT_CONVERSION_CALLGRAPH_H

#include "SpvDialect/Support/Reachability.h"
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

  /// The definitions that `function` calls, until the graph is next used.
  ArrayRef<LLVM::LLVMFuncOp> getCallees(LLVM::LLVMFuncOp function);

  /// `roots` and all that they call, each after its callees unless they recur.
  /// Does not enter the functions that `skip` takes.
  SmallVector<LLVM::LLVMFuncOp>
  getReachable(ArrayRef<LLVM::LLVMFuncOp> roots,
               function_ref<bool(LLVM::LLVMFuncOp)> skip = nullptr);

  /// Of the kernels and all that they call, those that run a matching op,
  /// themselves or in a callee. Needs a graph without recursion.
  DenseSet<Operation *> findRunning(function_ref<bool(Operation &)> matches);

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

class MemoryMeter {
public:
  MemoryMeter(CallGraph &graph, LLVMLayout &layout);
  MemoryMeter(const MemoryMeter &) = delete;

  MemoryUse measure(LLVM::LLVMFuncOp kernel);

private:
  Reachability::Nodes getUses(Operation *symbol);

  CallGraph &graph;
  LLVMLayout &layout;
  /// The bytes of the variables of a function, and of the functions that only
  /// it calls. Has no entry for 0.
  DenseMap<Operation *, uint64_t> frameSizes;
  Reachability reachability;
};

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_CALLGRAPH_H
