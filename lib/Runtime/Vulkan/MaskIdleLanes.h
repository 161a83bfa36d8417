//===- MaskIdleLanes.h - Keeps unused lanes out of loops --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_MASKIDLELANES_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_MASKIDLELANES_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mlir::spv::rt::vulkan {

/// In a subgroup that is not full, lavapipe 22 also runs the lanes that hold no
/// work-item, and their loads give zeros. A loop that never ends for them uses
/// up the turns that the driver allows, and so cuts the later loops short. This
/// makes the entry point `function` run under a branch that those lanes fail.
std::vector<uint32_t> maskIdleLanes(llvm::ArrayRef<uint32_t> words,
                                    uint32_t function);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_MASKIDLELANES_H
