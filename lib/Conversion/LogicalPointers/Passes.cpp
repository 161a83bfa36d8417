//===- Passes.cpp - Registers the passes of this folder -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/LogicalPointers/Passes.h"

namespace mlir::spv {

#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"

void registerLogicalPointersStages() { registerLogicalPointersPasses(); }

} // namespace mlir::spv
