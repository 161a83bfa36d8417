//===- IntegerSteps.h - Steps of emulating integers -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_INTEGERSTEPS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_INTEGERSTEPS_H

#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv::legalize {

/// Does the work of `--lower-shader-operations`.
Outcome lowerShaderOperations(ModuleOp module, IntegerWidths widths);

/// Restates subgroup operations on integers of a missing width in words.
Outcome narrowSubgroupOperations(ModuleOp module, IntegerWidths widths);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_INTEGERSTEPS_H
