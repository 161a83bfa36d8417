//===- DriverFaults.cpp - Mends modules for faulty drivers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DriverFaults.h"
#include "Module/ShaderLayout.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

using Words = SmallVectorImpl<uint32_t>;

/// Copies `words`, but lets `replace` append something else for each of their
/// `instructions`. It returns whether it has.
static std::vector<uint32_t>
replaceInstructions(ArrayRef<uint32_t> words,
                    ArrayRef<Instruction> instructions,
                    function_ref<bool(const Instruction &, Words &)> replace) {
  SmallVector<uint32_t, 0> output;
  size_t copied = 0;
  for (const Instruction &each : instructions) {
    size_t offset = each.getOffset(words);
    append_range(output, words.slice(copied, offset - copied));
    copied = replace(each, output) ? offset + 1 + each.operands.size() : offset;
  }
  append_range(output, words.drop_front(copied));
  return {output.begin(), output.end()};
}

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

std::vector<uint32_t> rt::dropFences(ArrayRef<uint32_t> words) {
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
  auto replace = [&](const Instruction &each, Words &output) {
    if (each.is(Inst::Constant) && zeros.contains(each[1]))
      appendInstruction(output, Inst::Constant, {each[0], zeros[each[1]], 0});
    if (!each.info->is(InstInfo::Atomic))
      return each.is(Inst::MemoryBarrier) ||
             (each.is(Inst::ControlBarrier) &&
              ids.getConstant(each[0]) == subgroup);
    SmallVector<uint32_t> operands(each.operands);
    for (size_t position : findSemantics(each))
      operands[position] = zeros.lookup_or(each[position], each[position]);
    appendInstruction(output, each.info->inst, operands);
    return true;
  };
  std::vector<uint32_t> result =
      replaceInstructions(words, instructions, replace);
  result[boundWord] = nextId;
  return result;
}

std::vector<uint32_t> rt::pinLoads(ArrayRef<uint32_t> words) {
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  Definitions ids(instructions);
  const uint32_t shared[] = {getStorageClass("Workgroup"),
                             getStorageClass("CrossWorkgroup"),
                             getStorageClass("Generic")};
  uint32_t isVolatile = getValue(OperandKind::MemoryAccess, "Volatile");
  auto replace = [&](const Instruction &each, Words &output) {
    if (!is_contained({Inst::Load, Inst::CopyMemory, Inst::CopyMemorySized},
                      each.info->inst))
      return false;
    uint32_t source = each[each.is(Inst::Load) ? 2 : 1];
    if (!is_contained(shared, ids.getType(source)[1]))
      return false;
    size_t mask = each.is(Inst::CopyMemory) ? 2 : 3;
    SmallVector<uint32_t> operands(each.operands);
    operands.resize(std::max(operands.size(), mask + 1));
    operands[mask] |= isVolatile;
    appendInstruction(output, each.info->inst, operands);
    return true;
  };
  return replaceInstructions(words, instructions, replace);
}
