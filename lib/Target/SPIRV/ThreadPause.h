//===- ThreadPause.h - Turns a context's threads off a while ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TARGET_SPIRV_THREADPAUSE_H
#define SPVDIALECT_LIB_TARGET_SPIRV_THREADPAUSE_H

#include "mlir/IR/MLIRContext.h"

namespace mlir::spv::detail {

/// Calls `read` with the threads of `context` off, since with them each new
/// attribute enters a second hash table. No other thread may use the context.
template <typename Reader>
auto withThreadsPaused(MLIRContext *context, Reader read) {
  bool hasThreads = context->isMultithreadingEnabled();
  context->disableMultithreading();
  auto result = read();
  context->enableMultithreading(hasThreads);
  return result;
}

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_TARGET_SPIRV_THREADPAUSE_H
