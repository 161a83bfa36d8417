//===- NativeFma.h - When a device's own Fma is exact ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEFMA_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEFMA_H

#include "Instructions.h"

namespace mlir::spv::library {

/// Tests whether the device's Fma rounds twice, as Vulkan allows. The test is
/// made of specialization constants, so the driver decides it while it builds
/// the pipeline, and no other tool does so earlier.
///
/// With `hasConstantFactors` it tests an Fma whose addend alone is unknown to
/// the driver, and is decided when the kernel runs.
Value isFmaUnfused(Emitter &emit, Type type, bool hasConstantFactors);

/// The `fma` operations whose two factors a driver may find to be constants,
/// once it has inlined calls and unrolled loops. lavapipe rounds the product of
/// those even though it fuses all others.
DenseSet<Operation *> findFmasOfConstants(ModuleOp module);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_NATIVEFMA_H
