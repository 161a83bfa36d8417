//===- Passes.h - The steps of legalization ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_LEGALIZE_PASSES_H
#define SPVDIALECT_TRANSFORMS_LEGALIZE_PASSES_H

#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"

/// Adds the steps that bring a module into the legal form. Together they are
/// `--legalize-llvm`.
void buildLegalizeLLVMPipeline(OpPassManager &manager,
                               const LegalizeOptions &options);

/// Registers each step, and `--legalize-llvm`.
void registerLegalizeLLVMPipeline();

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_LEGALIZE_PASSES_H
