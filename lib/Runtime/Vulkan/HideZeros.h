//===- HideZeros.h - Hides constant floats from a driver --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_HIDEZEROS_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_HIDEZEROS_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mlir::spv::rt::vulkan {

/// lavapipe 22 takes `x + 0` for `x` and `x * 0` for 0, even in a module that
/// asks it to keep signed zeros and NaNs. In such a module, this passes the
/// operands through a choice that only the driver's last stage can decide. That
/// stage is LLVM, which removes the choice and folds correctly.
std::vector<uint32_t> hideZeros(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_HIDEZEROS_H
