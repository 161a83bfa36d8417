//===- Sources.h - Runs clang for the tool ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_COMPILE_SOURCES_H
#define SPVDIALECT_TOOLS_SPV_COMPILE_SOURCES_H

#include "SpvDialect/Source/Source.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::spv {

/// The bitcode for `source`, under the same name. Prints what clang says, and
/// other errors under the name `tool`. Returns null after an error.
std::unique_ptr<llvm::MemoryBuffer> runClang(llvm::StringRef tool,
                                             llvm::MemoryBufferRef source,
                                             ClangLanguage language,
                                             const SourceOptions &options);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_SPV_COMPILE_SOURCES_H
