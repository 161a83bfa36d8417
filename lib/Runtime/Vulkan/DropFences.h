//===- DropFences.h - Mends a module for lavapipe 22 ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_DROPFENCES_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_DROPFENCES_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mlir::spv::rt::vulkan {

/// lavapipe 22 runs each fence as a barrier of the group, and abandons the
/// subgroups that reach more of them than another. It needs none, since a group
/// is one thread there and every atomic update is sequentially consistent. So
/// this relaxes the atomics, and drops fences and the barriers of subgroups.
std::vector<uint32_t> dropFences(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_DROPFENCES_H
