//===- Embedding.cpp - The strings inside a binary ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/Reflection/Reflection.h"

#include "SpvDialect/Target/Reflection/Fallback.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "llvm/Support/Base64.h"

using namespace llvm;
using namespace mlir::spv;

static std::vector<std::string> split(StringRef text, StringRef prefix) {
  // Every consumer must take a string of so many characters.
  constexpr size_t kMaxSize = 65535;
  std::vector<std::string> strings;
  for (StringRef rest = text; !rest.empty();) {
    size_t size = std::min(rest.size(), kMaxSize - prefix.size());
    // Each piece must be UTF-8 by itself.
    while (size < rest.size() && (rest[size] & 0xc0) == 0x80)
      --size;
    strings.push_back((prefix + rest.take_front(size)).str());
    rest = rest.drop_front(size);
  }
  return strings;
}

/// Leaves `text` unset if no string has the prefix.
static Error join(ArrayRef<uint32_t> words, StringRef prefix,
                  std::optional<std::string> &text) {
  uint32_t sourceExtension = getInfo(Inst::SourceExtension).opcode;
  return forEachInstruction(words, [&](InstructionWords instruction) {
    if (instruction.opcode == sourceExtension) {
      std::string whole = takeString(instruction.operands).value_or("");
      if (StringRef piece = whole; piece.consume_front(prefix))
        (text ? *text : text.emplace()) += piece;
    }
    return Error::success();
  });
}

std::vector<std::string> abi::toModuleStrings(const Reflection &reflection) {
  return split(toJSON(reflection), kReflectionPrefix);
}

Expected<std::optional<abi::Reflection>>
abi::readReflection(ArrayRef<uint32_t> words) {
  std::optional<std::string> json;
  if (Error error = join(words, kReflectionPrefix, json))
    return error;
  if (!json)
    return std::nullopt;
  return fromJSON(*json);
}

std::vector<std::string> abi::toFallbackStrings(ArrayRef<uint32_t> fallback) {
  StringRef bytes(reinterpret_cast<const char *>(fallback.data()),
                  fallback.size() * sizeof(uint32_t));
  return split(encodeBase64(bytes), kFallbackPrefix);
}

Expected<std::vector<char>> abi::readFallback(ArrayRef<uint32_t> words) {
  std::optional<std::string> text;
  std::vector<char> bytes;
  if (Error error = join(words, kFallbackPrefix, text))
    return error;
  if (Error error = decodeBase64(text.value_or(""), bytes))
    return error;
  return bytes;
}
