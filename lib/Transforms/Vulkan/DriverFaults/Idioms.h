//===- Idioms.h - Idioms that a driver must not recognize -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_IDIOMS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_IDIOMS_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::spv {

/// If `value` may be a part of an idiom that NVIDIA's driver gets wrong, adds
/// the integer operands whose hiding keeps the driver from recognizing it.
void findIdiomParts(Value value, SetVector<OpOperand *> &parts);

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_IDIOMS_H
