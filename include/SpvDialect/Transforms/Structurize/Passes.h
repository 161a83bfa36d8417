//===- Passes.h - Control flow for shaders ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_STRUCTURIZE_PASSES_H
#define SPVDIALECT_TRANSFORMS_STRUCTURIZE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Transforms/Structurize/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_STRUCTURIZE_PASSES_H
