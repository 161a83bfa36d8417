//===- Passes.h - HLSL as clang emits it ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_HLSL_PASSES_H
#define SPVDIALECT_CONVERSION_HLSL_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

/// Whether the module's triple is one for Vulkan, as HLSL's is.
bool isHLSL(mlir::ModuleOp module);

void registerHLSLStages();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_HLSL_PASSES_H
