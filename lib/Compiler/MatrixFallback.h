//===- MatrixFallback.h - Kernels for devices without a shape ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_COMPILER_MATRIXFALLBACK_H
#define SPVDIALECT_LIB_COMPILER_MATRIXFALLBACK_H

#include "Pipeline.h"

namespace mlir::spv::detail {

/// If `kernels` has cooperative matrices, and `target` does not say whether the
/// device has their shapes, compiles `gpuModules` once more without them. It
/// then adds a last pass that embeds that binary in the result.
void addMatrixFallback(OpPassManager &manager, mlir::ModuleOp kernels,
                       const TargetEnv &target,
                       ArrayRef<Operation *> gpuModules,
                       ConvertGPUToSpvPassOptions options);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_COMPILER_MATRIXFALLBACK_H
