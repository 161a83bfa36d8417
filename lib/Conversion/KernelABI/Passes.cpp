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

} // namespace mlir::spv
