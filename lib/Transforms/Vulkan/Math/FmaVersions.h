//===- FmaVersions.h - Kernels for fused and unfused Fma --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FMAVERSIONS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FMAVERSIONS_H

#include "Instructions.h"

namespace mlir::spv::library {

/// Gives each kernel that reaches one of `fmas` a second version of its body
/// and of those callees. The kernel runs that version if the device's Fma
/// rounds twice. Returns those of `fmas` that then run only where it is fused.
DenseSet<Operation *> addUnfusedVersions(ModuleOp module,
                                         const DenseSet<Operation *> &fmas);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_FMAVERSIONS_H
