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

struct LLVMToSpvOptions {
  /// If empty, the module's `spv.target_env`, or else "opencl".
  std::string targetEnv;
  DebugFormat debugFormat = DebugFormat::None;
  bool optimize = true;
  /// How Vulkan kernels take buffers: "auto", "descriptor" or "address".
  std::string buffers = "auto";
  /// Whether an OpenCL module gets reflection even if no host needs it.
  bool reflect = false;
};

/// The whole lowering, inference included.
std::unique_ptr<Pass>
createConvertLLVMToSpvPass(const LLVMToSpvOptions &options = {});

/// Registers each stage, and the whole lowering as `convert-llvm-to-spv`.
void registerLLVMToSpvPipeline();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H
