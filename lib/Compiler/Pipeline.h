//===- Pipeline.h - The passes of a lowering --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_COMPILER_PIPELINE_H
#define SPVDIALECT_LIB_COMPILER_PIPELINE_H

#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv::detail {

/// Copies the options of Options.td between passes and structs that have them.
template <typename To, typename From>
To copyLoweringOptions(const From &from) {
  To to;
  to.targetEnv = from.targetEnv;
  to.debugFormat = from.debugFormat;
  to.optimize = from.optimize;
  to.buffers = from.buffers;
  to.reflect = from.reflect;
  to.entries.assign(from.entries.begin(), from.entries.end());
  to.onlyKernels = from.onlyKernels;
  return to;
}

/// Adds the passes that take the result of `extractKernels` to the kernel IR.
void addGPUFrontEnd(OpPassManager &manager, mlir::ModuleOp kernels,
                    unsigned indexBitwidth, bool optimize);

/// Adds the passes that take `module` from the LLVM dialect to a `spv.module`.
/// Gives the module its `spvk.target`, or reports options that do not fit it.
LogicalResult addKernelLowering(OpPassManager &manager, mlir::ModuleOp module,
                                LLVMToSpvOptions options);

/// Adds the dialects that those passes create ops of.
void registerLoweringDialects(DialectRegistry &registry);

/// Copies `gpuModules`, which come from `selectGPUModules`, into a new module,
/// and adds the passes that lower that. Returns null after an error.
OwningOpRef<mlir::ModuleOp>
prepareGPUModules(OpPassManager &manager, ArrayRef<Operation *> gpuModules,
                  const ConvertGPUToSpvPassOptions &options);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_COMPILER_PIPELINE_H
