//===- InputText.h - Checks a text before it is parsed ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_INPUTTEXT_H
#define SPVDIALECT_SUPPORT_INPUTTEXT_H

#include "llvm/Support/MemoryBufferRef.h"

#include <optional>
#include <string>

namespace mlir::spv {

/// Returns `input` without the byte-order mark that some editors put at the
/// start of a UTF-8 file.
llvm::MemoryBufferRef dropByteOrderMark(llvm::MemoryBufferRef input);

enum class Syntax : uint8_t { MLIR, LLVM };

struct TextFault {
  /// Counts from 1. A fault of the whole file has line 0.
  unsigned line;
  std::string message;
};

/// Finds what the parser of `syntax` would crash on or fail to explain: a text
/// that is empty, that is UTF-16, or whose brackets nest too deeply.
std::optional<TextFault> findTextFault(llvm::StringRef text, Syntax syntax);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_INPUTTEXT_H
