//===- Parallel.h - Shares a module's functions among threads ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_PARALLEL_H
#define SPVDIALECT_KERNEL_REWRITE_PARALLEL_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Threading.h"

namespace mlir::spv {

/// Calls `work` on runs of the functions that `module` defines, in parallel if
/// the context has threads. Each call can keep caches of its own, which a
/// nested pass would have to make anew for each function. `work` may change
/// nothing outside its functions, nor let one affect another.
inline void forEachShare(mlir::ModuleOp module,
                         function_ref<void(ArrayRef<LLVM::LLVMFuncOp>)> work) {
  SmallVector<LLVM::LLVMFuncOp> functions;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal())
      functions.push_back(function);
  // Several shares to a thread even out functions of unequal size.
  constexpr size_t kSharesPerThread = 4;
  size_t threads = module.getContext()->getNumThreads();
  size_t count =
      std::min(functions.size(), threads == 1 ? 1 : threads * kSharesPerThread);
  parallelFor(module.getContext(), 0, count, [&](size_t share) {
    size_t begin = functions.size() * share / count;
    size_t end = functions.size() * (share + 1) / count;
    work(ArrayRef(functions).slice(begin, end - begin));
  });
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_PARALLEL_H
