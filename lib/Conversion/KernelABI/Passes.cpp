//===- Passes.cpp - Registers the passes of this folder -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/KernelABI/Passes.h"

namespace mlir::spv {

#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/KernelABI/Passes.h.inc"

void registerKernelABIStages() { registerKernelABIPasses(); }

LogicalResult checkBufferMode(StringRef mode, Location location) {
  if (mode == "auto" || mode == "descriptor" || mode == "address")
    return success();
  return emitError(location, "buffers is auto, descriptor or address, not '")
         << mode << "'";
}

} // namespace mlir::spv
