//===- MemoryUse.h - The variables that a kernel uses -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_MEMORYUSE_H
#define SPVDIALECT_KERNEL_ANALYSIS_MEMORYUSE_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Support/Reachability.h"

namespace mlir::spv {

/// What a kernel and its callees declare and refer to.
struct MemoryUse {
  SmallVector<LLVM::GlobalOp> globals;
  uint64_t privateSize = 0, workgroupSize = 0;
};

/// Measures any number of a module's kernels in linear time, even if they share
/// their callees.
class MemoryMeter {
public:
  MemoryMeter(CallGraph &graph, LLVMLayout &layout);
  MemoryMeter(const MemoryMeter &) = delete;

  MemoryUse measure(LLVM::LLVMFuncOp kernel);

private:
  void note(Operation *op);

  CallGraph &graph;
  LLVMLayout &layout;
  /// The bytes of the variables of a function, and of the functions that only
  /// it calls. Has no entry for 0.
  DenseMap<Operation *, uint64_t> frameSizes;
  /// The callees and the globals of each function.
  DenseMap<Operation *, Reachability::Nodes> uses;
  Reachability reachability;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_MEMORYUSE_H
