//===- Nesting.cpp - How deeply the brackets of a text nest ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/Nesting.h"

using namespace mlir;

std::optional<size_t> spv::findDeepNesting(llvm::StringRef text, Syntax syntax,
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
