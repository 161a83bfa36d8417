//===- Parallel.h - Shares a module's functions among threads ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_PARALLEL_H
#define SPVDIALECT_KERNEL_REWRITE_PARALLEL_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// Calls `work` on runs of `functions`, in parallel if the context has threads.
/// Each call can keep caches of its own, which a nested pass would have to make
/// anew for each function. `work` may change nothing outside its functions, nor
/// let one affect another.
void forEachShare(ArrayRef<LLVM::LLVMFuncOp> functions,
                  function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work);
/// Does the same for all functions that `module` defines.
void forEachShare(mlir::ModuleOp module,
                  function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work);

/// The ops that `matches` takes among `roots` and all that is nested in them,
/// in pre-order. Threads share the search, so `matches` may change nothing, not
/// even a cache.
SmallVector<Operation *> findOps(ArrayRef<Operation *> roots,
                                 function_ref<bool(Operation *)> matches);
/// Does the same for all that is nested in `module`.
SmallVector<Operation *> findOps(mlir::ModuleOp module,
                                 function_ref<bool(Operation *)> matches);
/// Does the same for all that is nested in `parent`, and appends to `found`.
void findNested(Operation *parent, function_ref<bool(Operation *)> matches,
                SmallVectorImpl<Operation *> &found);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_PARALLEL_H
