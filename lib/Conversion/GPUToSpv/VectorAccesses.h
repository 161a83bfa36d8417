//===- VectorAccesses.h - Loads and stores of vectors -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTORACCESSES_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTORACCESSES_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Restates loads and stores of several dimensions as transfers.
void convertToTransfers(mlir::ModuleOp module);

/// Goes lane by lane where a vector of the LLVM dialect would not lie in memory
/// as the memref's elements do, and in gathers and scatters. A masked access
/// that stays gets a wide one for when every lane is on.
void lowerVectorAccesses(mlir::ModuleOp module);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_VECTORACCESSES_H
