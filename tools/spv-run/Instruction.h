//===- Instruction.h - Lenient access to a binary's instructions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_INSTRUCTION_H
#define SPVDIALECT_TOOLS_SPV_RUN_INSTRUCTION_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::spv::run {

/// Wider than a word, because DenseMap reserves the two largest keys.
using Id = uint64_t;

struct Instruction {
  const InstInfo *info;
  llvm::ArrayRef<uint32_t> operands;

  bool is(Inst inst) const { return info->inst == inst; }

  /// A missing operand reads as 0, which is no id.
  uint32_t operator[](size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }

  llvm::ArrayRef<uint32_t> getTail(size_t first) const {
    return operands.drop_front(std::min(first, operands.size()));
  }

  std::string getString(size_t first) const {
    std::string text;
    for (uint32_t word : getTail(first)) {
      for (unsigned shift = 0; shift < 32; shift += 8) {
        auto character = static_cast<char>(word >> shift);
        if (!character)
          return text;
        text += character;
      }
    }
    return text;
  }
};

/// Leaves out the instructions that the grammar does not know.
llvm::Expected<std::vector<Instruction>>
splitInstructions(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_INSTRUCTION_H
