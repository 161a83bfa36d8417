//===- DropFences.cpp - Mends a module for lavapipe 22 --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/DropFences.h"
#include "Module/ShaderLayout.h"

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

std::vector<uint32_t> vulkan::dropFences(ArrayRef<uint32_t> words) {
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  Definitions ids(instructions);
  // Each constant that holds semantics gets a zero of its type beside it.
  uint32_t nextId = words[boundWord];
  DenseMap<Id, uint32_t> zeros;
  for (const Instruction &each : instructions)
    if (each.info->is(InstInfo::Atomic))
      for (size_t position : findSemantics(each))
        if (ids[each[position]].is(Inst::Constant) &&
            zeros.try_emplace(each[position], nextId).second)
          ++nextId;

  uint32_t subgroup = getValue(OperandKind::Scope, "Subgroup");
  SmallVector<uint32_t, 0> output;
  size_t copied = 0;
  for (const Instruction &each : instructions) {
    size_t offset = each.getOffset(words);
    append_range(output, words.slice(copied, offset - copied));
    copied = offset;
    if (each.is(Inst::Constant) && zeros.contains(each[1]))
      appendInstruction(output, Inst::Constant, {each[0], zeros[each[1]], 0});
    bool isFence =
        each.is(Inst::MemoryBarrier) ||
        (each.is(Inst::ControlBarrier) && ids.getConstant(each[0]) == subgroup);
    if (!isFence && !each.info->is(InstInfo::Atomic))
      continue;
    copied += 1 + each.operands.size();
    if (isFence)
      continue;
    SmallVector<uint32_t> operands(each.operands);
    for (size_t position : findSemantics(each))
      operands[position] = zeros.lookup_or(each[position], each[position]);
    appendInstruction(output, each.info->inst, operands);
  }
  append_range(output, words.drop_front(copied));
  output[boundWord] = nextId;
  return {output.begin(), output.end()};
}
