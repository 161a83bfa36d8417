//===- Passes.h - Passes that give kernels their ABI ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_KERNELABI_PASSES_H
#define SPVDIALECT_CONVERSION_KERNELABI_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

void registerKernelABIStages();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/KernelABI/Passes.h.inc"

/// Refuses a value of the option `buffers` that names no mode.
LogicalResult checkBufferMode(StringRef mode, Location location);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_KERNELABI_PASSES_H
