//===- Source.h - From source code to LLVM bitcode --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This library runs clang in a child process, which the compiler's own
// libraries never do. Threads may call its functions at the same time.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SOURCE_SOURCE_H
#define SPVDIALECT_SOURCE_SOURCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::spv {

enum class ClangLanguage : uint8_t { OpenCL, OpenCLCpp, CUDA, HIP, HLSL };

struct ClangLanguageName {
  ClangLanguage language;
  /// The extension of its files, which is also its name in options.
  llvm::StringLiteral extension;
  llvm::StringLiteral title;
};

inline constexpr ClangLanguageName kClangLanguages[] = {
    {ClangLanguage::OpenCL, "cl", "OpenCL C"},
    {ClangLanguage::OpenCLCpp, "clcpp", "C++ for OpenCL"},
    {ClangLanguage::CUDA, "cu", "CUDA"},
    {ClangLanguage::HIP, "hip", "HIP"},
    {ClangLanguage::HLSL, "hlsl", "HLSL"},
};

/// The language of a file, by its extension. Nothing if it is no source.
std::optional<ClangLanguage> getClangLanguage(llvm::StringRef fileName);

struct SourceOptions {
  /// Each is `NAME` or `NAME=VALUE`.
  std::vector<std::string> defines;
  std::vector<std::string> includeFolders;
  /// These come last, and so override the library's own.
  std::vector<std::string> clangArguments;
  /// The GPU that CUDA or HIP source is written for, such as `sm_75` or
  /// `gfx1100`. It decides `__CUDA_ARCH__`, and the size of HIP's waves.
  std::string architecture;
  /// The function at which HLSL starts.
  std::string entry = "main";
  bool optimize = true;
  /// Without this, the bitcode has only the lines, for error messages.
  bool debugInfo = false;
};

struct CompiledSource {
  std::string bitcode;
  /// clang's warnings, as it prints them.
  std::string warnings;
  /// The headers that were read, each once.
  std::vector<std::string> includedFiles;
};

/// The path of the clang that `compileSource` runs. It is `SPV_CLANG` if the
/// environment has that, or else a clang of the same release as our LLVM.
llvm::Expected<std::string> findClang();

/// Compiles the bytes of `source`, which need not be in a file of its name.
/// Headers in quotes are looked for beside that name. If clang refuses the
/// source, the error has clang's diagnostics, and is a `SourceError`.
llvm::Expected<CompiledSource> compileSource(llvm::MemoryBufferRef source,
                                             ClangLanguage language,
                                             const SourceOptions &options = {});

/// Its message has places and severities of its own, and needs no prefix.
class SourceError : public llvm::ErrorInfo<SourceError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static char ID; // NOLINT(readability-identifier-naming)
};

} // namespace mlir::spv

#endif // SPVDIALECT_SOURCE_SOURCE_H
