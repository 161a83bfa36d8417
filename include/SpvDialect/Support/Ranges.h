//===- Ranges.h - Shares a loop among threads -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_RANGES_H
#define SPVDIALECT_SUPPORT_RANGES_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/ThreadPool.h"

#include <atomic>

namespace mlir::spv {

/// Calls `work(begin, end)` on ranges of at most `longest` indices, which cover
/// those below `size`, in parallel if the context has threads. Diagnostics come
/// in the order of the ranges.
///
/// Unlike in `mlir::parallelFor`, the caller works too. A pass often takes less
/// than a millisecond, of which waking the threads would be a large part.
inline void forEachRange(MLIRContext *context, size_t size, size_t longest,
                         function_ref<void(size_t, size_t)> work) {
  if (size == 0)
    return;
  // Several ranges to a thread even out functions of unequal size.
  size_t threads = context->getNumThreads();
  size_t count = std::clamp(threads == 1 ? 1 : 4 * threads,
                            llvm::divideCeil(size, longest), size);
  auto run = [&](size_t index) {
    work(size * index / count, size * (index + 1) / count);
  };
  if (threads == 1 || count == 1) {
    for (size_t index = 0; index < count; ++index)
      run(index);
    return;
  }

  ParallelDiagnosticHandler diagnostics(context);
  std::atomic<size_t> next = 0;
  auto runRest = [&] {
    for (size_t index = next++; index < count; index = next++) {
      diagnostics.setOrderIDForThread(index);
      run(index);
    }
    diagnostics.eraseOrderIDForThread();
  };
  llvm::ThreadPoolTaskGroup helpers(context->getThreadPool());
  for (size_t number = 1; number < std::min(threads, count); ++number)
    helpers.async(runRest);
  runRest();
  helpers.wait();
}

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_RANGES_H
