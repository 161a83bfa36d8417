//===- Embedding.cpp - The reflection inside a binary ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/Reflection/Reflection.h"

using namespace llvm;
using namespace mlir::spv;

/// Every consumer must take a string of 65,535 characters.
static constexpr size_t kMaxPieceSize = 65535 - abi::kReflectionPrefix.size();

std::vector<std::string> abi::toModuleStrings(const Reflection &reflection) {
  std::string json = toJSON(reflection);
  std::vector<std::string> strings;
  for (StringRef rest = json; !rest.empty();) {
    size_t size = std::min(rest.size(), kMaxPieceSize);
    // Each piece must be UTF-8 by itself.
    while (size < rest.size() && (rest[size] & 0xc0) == 0x80)
      --size;
    strings.push_back((kReflectionPrefix + rest.take_front(size)).str());
    rest = rest.drop_front(size);
  }
  return strings;
}

static std::string decodeString(ArrayRef<uint32_t> words) {
  std::string text;
  for (uint32_t word : words)
    for (unsigned shift = 0; shift < 32; shift += 8)
      text += static_cast<char>(word >> shift);
  text.resize(std::min(text.size(), text.find('\0')));
  return text;
}

Expected<std::optional<abi::Reflection>>
abi::readReflection(ArrayRef<uint32_t> words) {
  constexpr size_t headerWords = 5;
  constexpr uint16_t opSourceExtension = 4, opFunction = 54;
  std::optional<std::string> json;
  for (size_t position = headerWords; position < words.size();) {
    size_t count = words[position] >> 16;
    auto opcode = static_cast<uint16_t>(words[position]);
    if (count == 0 || count > words.size() - position)
      return createStringError("the instruction at word " + Twine(position) +
                               " has a wrong word count");
    if (opcode == opFunction)
      break;
    if (opcode == opSourceExtension) {
      std::string text = decodeString(words.slice(position + 1, count - 1));
      if (StringRef piece = text; piece.consume_front(kReflectionPrefix))
        (json ? *json : json.emplace()) += piece;
    }
    position += count;
  }
  if (!json)
    return std::nullopt;
  return fromJSON(*json);
}
