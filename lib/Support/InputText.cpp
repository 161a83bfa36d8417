//===- InputText.cpp - Checks a text before it is parsed ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/InputText.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir::spv;
using llvm::StringRef;

llvm::MemoryBufferRef
mlir::spv::dropByteOrderMark(llvm::MemoryBufferRef input) {
  StringRef bytes = input.getBuffer();
  bytes.consume_front("\xef\xbb\xbf");
  return {bytes, input.getBufferIdentifier()};
}

/// Returns the first line on which more than `limit` brackets are open. Skips
/// comments, strings, and MLIR's `->` and `<=`.
static std::optional<unsigned> findDeepNesting(StringRef text, Syntax syntax,
                                               unsigned limit) {
  bool isMLIR = syntax == Syntax::MLIR;
  unsigned depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (c == ';' || (c == '/' && next == '/')) {
      at = std::min(text.find('\n', at), text.size());
    } else if (c == '"') {
      for (++at;
           at < text.size() && text[at] != '"' && !(isMLIR && text[at] == '\n');
           ++at)
        at += isMLIR && text[at] == '\\';
    } else if (isMLIR &&
               ((c == '-' && next == '>') || (c == '<' && next == '='))) {
      ++at;
    } else if (c == ')' || c == ']' || c == '}' || c == '>') {
      depth -= depth > 0;
    } else if ((c == '(' || c == '[' || c == '{' || c == '<') &&
               ++depth > limit) {
      return text.take_front(at).count('\n') + 1;
    }
  }
  return std::nullopt;
}

std::optional<TextFault> mlir::spv::findTextFault(StringRef text,
                                                  Syntax syntax) {
  if (text.ltrim().empty())
    return TextFault{0, "the file is empty"};
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return TextFault{0, "the file is UTF-16 text; save it as UTF-8"};
  // Both parsers recurse for each open bracket, and would overflow the stack.
  unsigned limit = syntax == Syntax::MLIR ? 2048 : 1000;
  if (std::optional<unsigned> line = findDeepNesting(text, syntax, limit))
    return TextFault{*line, "brackets nest deeper than the limit of " +
                                std::to_string(limit)};
  return std::nullopt;
}
