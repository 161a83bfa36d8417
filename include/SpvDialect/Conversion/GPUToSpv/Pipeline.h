//===- Pipeline.h - Runs the GPU lowering from inside a pass ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUTOSPV_PIPELINE_H
#define SPVDIALECT_CONVERSION_GPUTOSPV_PIPELINE_H

#include "SpvDialect/Conversion/GPUToSpv/Passes.h"

namespace mlir::spv {

/// Like the function in Passes.h, but calls `run` for the stages. It gets them
/// and the copy of the kernels that they work on.
OwningOpRef<mlir::ModuleOp> compileGPUModules(
    ArrayRef<Operation *> gpuModules, const ConvertGPUToSpvPassOptions &options,
    function_ref<LogicalResult(OpPassManager &, mlir::ModuleOp)> run);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_GPUTOSPV_PIPELINE_H
