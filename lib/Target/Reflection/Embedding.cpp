//===- Embedding.cpp - The reflection inside a binary ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/Reflection/Reflection.h"

#include "SpvDialect/Target/SPIRV/Words.h"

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

Expected<std::optional<abi::Reflection>>
abi::readReflection(ArrayRef<uint32_t> words) {
  uint32_t sourceExtension = getInfo(Inst::SourceExtension).opcode;
  std::optional<std::string> json;
  auto collectPiece = [&](InstructionWords instruction) {
    if (instruction.opcode == sourceExtension) {
      std::string text = takeString(instruction.operands).value_or("");
      if (StringRef piece = text; piece.consume_front(kReflectionPrefix))
        (json ? *json : json.emplace()) += piece;
    }
    return Error::success();
  };
  if (Error error = forEachInstruction(words, collectPiece))
    return error;
  if (!json)
    return std::nullopt;
  return fromJSON(*json);
}
