//===- ExtractKernels.h - Copies kernels out of gpu.modules -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_EXTRACTKERNELS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_EXTRACTKERNELS_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Copies `gpuModules` into one builtin module. Functions become `func.func`s,
/// and their attributions allocations. Returns null after an error.
OwningOpRef<mlir::ModuleOp> extractKernels(ArrayRef<Operation *> gpuModules,
                                           bool hasBindings);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_EXTRACTKERNELS_H
