//===- Passes.h - The builtin library for shaders ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LIBRARY_PASSES_H
#define SPVDIALECT_CONVERSION_LIBRARY_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {
class TargetEnv;

/// Adds the passes that bring a module with resolved builtins into the legal
/// form, with nothing of OpenCL.std but printf, and with the library linked.
void buildShaderLegalizationPipeline(OpPassManager &manager,
                                     const TargetEnv &target);

/// Adds the passes that leave only operations and integers which the target's
/// shaders have. They come after pointers are lowered.
void buildShaderValuePipeline(OpPassManager &manager, const TargetEnv &target);

/// Whether a shader may ask for SignedZeroInfNanPreserve on floats of `width`.
bool preservesSpecialFloats(const TargetEnv &target, unsigned width);

/// Adds what `spv-link-library` needs, for a pass that runs it dynamically.
void registerLibraryDependencies(DialectRegistry &registry);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/Library/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LIBRARY_PASSES_H
