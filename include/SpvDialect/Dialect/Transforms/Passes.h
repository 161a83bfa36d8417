//===- Passes.h - Passes on the spv dialect ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_TRANSFORMS_PASSES_H
#define SPVDIALECT_DIALECT_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Dialect/Transforms/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_TRANSFORMS_PASSES_H
