//===- FoldGroups.h - Runs more groups than a dispatch takes ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_FOLDGROUPS_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_FOLDGROUPS_H

#include "Launch/Launch.h"

namespace mlir::spv::rt::vulkan {

/// Every device takes this many groups along each axis.
inline constexpr uint32_t foldWidth = 65535;
inline constexpr uint64_t maxFoldedGroups = uint64_t{foldWidth} * foldWidth;

/// Returns a module that sees itself launched on `grid`, when all the groups
/// are dispatched in rows of `foldWidth`.
llvm::Expected<std::vector<uint32_t>> foldGroups(llvm::ArrayRef<uint32_t> words,
                                                 const Grid &grid);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_FOLDGROUPS_H
