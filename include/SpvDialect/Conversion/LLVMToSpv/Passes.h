//===- Passes.h - From the LLVM dialect to spv ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H
#define SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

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
struct DebugFormatName {
  DebugFormat format;
  StringLiteral name, description;
};
inline constexpr DebugFormatName kDebugFormats[] = {
    {DebugFormat::None, "none", "Nothing"},
    {DebugFormat::Lines, "lines", "Names and lines"},
    {DebugFormat::OpenCL, "opencl", "Also OpenCL.DebugInfo.100"},
    {DebugFormat::NonSemantic, "nonsemantic",
     "Also NonSemantic.Shader.DebugInfo.100"},
    {DebugFormat::Auto, "auto", "The most that the target takes"}};

/// Gives those spellings to an option of a pass or of a tool.
struct DebugFormatValues {
  template <typename Option>
  void apply(Option &option) const {
    for (const DebugFormatName &each : kDebugFormats)
      option.getParser().addLiteralOption(each.name, each.format,
                                          each.description);
  }
};
inline DebugFormatValues getDebugFormatValues() { return {}; }

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

/// The options of `--convert-llvm-to-spv`, the whole lowering.
using LLVMToSpvOptions = ConvertLLVMToSpvPassOptions;

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LLVMTOSPV_PASSES_H
