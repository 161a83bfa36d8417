//===- Passes.h - From host programs to the LLVM dialect --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_H
#define SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"

/// Adds the passes of `--gpu-lower-to-spv-pipeline`. They need the dialects and
/// interfaces of `registerOffloadingTarget`.
void buildGPULowerToSpvPipeline(OpPassManager &manager,
                                const AttachHostTargetPassOptions &options);

/// Makes that pipeline and its passes known by their flags. `registerPasses`
/// does not, so that a compiler of kernels alone need not link them.
void registerHostPasses();

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_GPUHOSTTOLLVM_PASSES_H
