//===- Passes.h - Passes for Vulkan -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_VULKAN_PASSES_H
#define SPVDIALECT_TRANSFORMS_VULKAN_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// Refuses a value of the option `buffers` that names no mode.
LogicalResult checkBufferMode(StringRef mode, Location location);

/// Adds what `--spv-link-library` needs, for a pass that runs it dynamically.
void registerLibraryDependencies(DialectRegistry &registry);

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_VULKAN_PASSES_H
