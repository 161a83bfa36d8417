//===- Passes.h - Passes that give kernel builtins a shader's form --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_H
#define SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::spv {
class TargetEnv;

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"

/// Adds all of these passes. They need instruction calls, after inlining and
/// the promotion of variables, and leave any LLVM operation.
void buildShaderBuiltinsPipeline(OpPassManager &manager,
                                 const TargetEnv &target);

void registerShaderBuiltins();

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_SHADERBUILTINS_PASSES_H
