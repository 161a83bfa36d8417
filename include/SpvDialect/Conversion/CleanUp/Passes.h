//===- Passes.h - The clean-up before the translation -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_CLEANUP_PASSES_H
#define SPVDIALECT_CONVERSION_CLEANUP_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/CleanUp/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_CLEANUP_PASSES_H
