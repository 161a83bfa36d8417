//===- DropFences.cpp - Mends a module for lavapipe 22 --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/DropFences.h"
#include "Module/ModuleEditor.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

/// The positions of an atomic's memory semantics among its words.
static SmallVector<size_t> findSemantics(const Instruction &atomic) {
  SmallVector<size_t> positions;
  size_t first = atomic.info->is(InstInfo::HasId) ? 2 : 0;
  for (auto [index, operand] : enumerate(atomic.info->operands))
    if (operand.kind == OperandKind::IdMemorySemantics &&
        first + index < atomic.operands.size())
      positions.push_back(first + index);
  return positions;
}

namespace {
class Dropper : ModuleEditor {
public:
  using ModuleEditor::ModuleEditor;

  std::vector<uint32_t> drop();
};
} // namespace

std::vector<uint32_t> Dropper::drop() {
  uint32_t subgroup = getValue(OperandKind::Scope, "Subgroup");
  uint32_t relaxed = addNumber(0);
  for (const Instruction &each : instructions) {
    if (each.is(Inst::MemoryBarrier) ||
        (each.is(Inst::ControlBarrier) &&
         ids.getConstant(each[0]) == subgroup)) {
      skip(each);
      continue;
    }
    SmallVector<uint32_t> operands(each.operands);
    if (each.info->is(InstInfo::Atomic))
      for (size_t position : findSemantics(each))
        if (ids[each[position]].is(Inst::Constant))
          operands[position] = relaxed;
    copy(each, operands);
  }
  return finish();
}

std::vector<uint32_t> vulkan::dropFences(ArrayRef<uint32_t> words) {
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  return Dropper(words, instructions).drop();
}
