//===- Passes.h - From the LLVM dialect to spv ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H
#define SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::spv {

enum class DebugFormat : uint8_t {
  None,
  /// Names and lines.
  Lines,
  /// Those, and OpenCL.DebugInfo.100.
  OpenCL,
  /// Those, and NonSemantic.Shader.DebugInfo.100.
  NonSemantic,
  /// Whichever of those suits the target.
  Auto,
};

/// The spellings of DebugFormat in an option.
llvm::cl::ValuesClass getDebugFormatValues();

/// Registers each stage, and the whole lowering as `convert-llvm-to-spv`.
void registerLLVMToSpvPipeline();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

/// The options of `--convert-llvm-to-spv`, the whole lowering.
using LLVMToSpvOptions = ConvertLLVMToSpvPassOptions;

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H
