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
///
/// The same keeps `FAbs` from passing a known -0 on. The operand of a
/// conversion to an integer is hidden from LLVM too: it folds a NaN into
/// poison, which spreads even from code that is not reached.
std::vector<uint32_t> hideZeros(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_HIDEZEROS_H
