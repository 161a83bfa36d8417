//===- Instruction.h - Lenient access to a binary's instructions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_INSTRUCTION_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_INSTRUCTION_H

#include "SpvDialect/Target/SPIRV/Words.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::spv::rt {

/// Wider than a word, because DenseMap reserves the two largest keys.
using Id = uint64_t;

/// Where the header holds the first id that is free.
inline constexpr size_t boundWord = 3;

/// The number that the grammar gives to an enumerant. The dialect's C++ enums
/// would make the runtime depend on MLIR.
inline uint32_t getValue(OperandKind kind, llvm::StringRef name) {
  const EnumerantInfo *enumerant = getInfo(kind).lookup(name);
  assert(enumerant && "the grammar has no such enumerant");
  return enumerant->value;
}

inline uint32_t getStorageClass(llvm::StringRef name) {
  return getValue(OperandKind::StorageClass, name);
}

struct Instruction {
  const InstInfo *info;
  llvm::ArrayRef<uint32_t> operands;

  /// Where it starts among the `words` that it was split from.
  size_t getOffset(llvm::ArrayRef<uint32_t> words) const {
    return operands.data() - words.data() - 1;
  }

  bool is(Inst inst) const { return info->inst == inst; }

  /// A missing operand reads as 0, which is no id.
  uint32_t operator[](size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }

  llvm::ArrayRef<uint32_t> getTail(size_t first) const {
    return operands.drop_front(std::min(first, operands.size()));
  }

  std::string getString(size_t first) const {
    llvm::ArrayRef<uint32_t> words = getTail(first);
    return takeString(words).value_or("");
  }
};

/// Leaves out the instructions that the grammar does not know.
llvm::Expected<std::vector<Instruction>>
splitInstructions(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_INSTRUCTION_H
