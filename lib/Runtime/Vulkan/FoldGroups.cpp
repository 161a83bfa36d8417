//===- FoldGroups.cpp - Runs more groups than a dispatch takes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// vkCmdDispatchBase cannot split such a launch, because its base and count
// together have the same limit. So the groups are numbered in order and
// dispatched in rows, and each load of a built-in variable is replaced:
//
//   n                  = WorkgroupId.y * foldWidth + WorkgroupId.x
//   id                 = (n % X, n / X % Y, n / X / Y)
//   WorkgroupId        -> id
//   GlobalInvocationId -> GlobalInvocationId + (id - WorkgroupId) * group size
//   NumWorkgroups      -> (X, Y, Z)
//
// Doing so in the binary serves any shader, and costs other launches nothing.
//
//===----------------------------------------------------------------------===//

#include "Vulkan/FoldGroups.h"
#include "Module/ModuleEditor.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
enum class BuiltIn : uint8_t { GroupId, GlobalId, GroupCount };

/// A pointer to a built-in vector, or with an index to one of its lanes.
struct Source {
  BuiltIn builtIn;
  uint32_t variable, index = 0;
};

class Folder : ModuleEditor {
public:
  using ModuleEditor::ModuleEditor;

  Expected<std::vector<uint32_t>> fold(const Grid &grid);

private:
  uint32_t getPointee(uint32_t variable) { return ids.getType(variable)[2]; }
  void declare(const Grid &grid);
  void replaceLoad(const Instruction &load, Source source);

  DenseMap<Id, Source> sources;
  uint32_t width = 0, countX = 0, countY = 0, counts = 0, groupSize = 0;
};
} // namespace

void Folder::declare(const Grid &grid) {
  declareGroupId();
  auto triple = [&](const Extent &extent) {
    return emit(
        globals, Inst::ConstantComposite, threeWords,
        {addNumber(extent[0]), addNumber(extent[1]), addNumber(extent[2])});
  };
  width = addNumber(vulkan::foldWidth);
  countX = addNumber(grid.groups[0]);
  countY = addNumber(grid.groups[1]);
  counts = triple(grid.groups);
  groupSize = triple(grid.groupSize);
}

void Folder::replaceLoad(const Instruction &load, Source source) {
  auto add = [&](Inst inst, uint32_t type, ArrayRef<uint32_t> operands) {
    return emit(output, inst, type, operands);
  };
  uint32_t value = counts;
  if (source.builtIn != BuiltIn::GroupCount) {
    uint32_t real = loadGroupId();
    uint32_t x = add(Inst::CompositeExtract, word, {real, 0});
    uint32_t y = add(Inst::CompositeExtract, word, {real, 1});
    uint32_t n = add(Inst::IAdd, word, {add(Inst::IMul, word, {y, width}), x});
    uint32_t row = add(Inst::UDiv, word, {n, countX});
    value = add(Inst::CompositeConstruct, threeWords,
                {add(Inst::UMod, word, {n, countX}),
                 add(Inst::UMod, word, {row, countY}),
                 add(Inst::UDiv, word, {row, countY})});
    if (source.builtIn == BuiltIn::GlobalId) {
      uint32_t shift =
          add(Inst::IMul, threeWords,
              {add(Inst::ISub, threeWords, {value, real}), groupSize});
      uint32_t global =
          add(Inst::Load, getPointee(source.variable), source.variable);
      value = add(Inst::IAdd, threeWords, {global, shift});
    }
  }
  if (source.index)
    value = add(Inst::VectorExtractDynamic, word, {value, source.index});
  // This copies the value to the load's type, whichever sign that has.
  appendInstruction(output, Inst::BitwiseOr, {load[0], load[1], value, value});
}

Expected<std::vector<uint32_t>> Folder::fold(const Grid &grid) {
  static constexpr std::pair<StringLiteral, BuiltIn> builtIns[] = {
      {"WorkgroupId", BuiltIn::GroupId},
      {"GlobalInvocationId", BuiltIn::GlobalId},
      {"NumWorkgroups", BuiltIn::GroupCount}};
  uint32_t decoration = getValue(OperandKind::Decoration, "BuiltIn");
  for (const Instruction &each : instructions) {
    if (!each.is(Inst::Decorate) || each[1] != decoration)
      continue;
    for (auto [name, builtIn] : builtIns)
      if (each[2] == getValue(OperandKind::BuiltIn, name))
        sources[each[0]] = {builtIn, each[0]};
  }
  if (sources.empty())
    return words.vec();
  declare(grid);

  auto isSource = [&](uint32_t id) { return sources.contains(id); };
  for (const Instruction &each : instructions) {
    if (each.is(Inst::Load) && isSource(each[2])) {
      skip(each);
      replaceLoad(each, sources.at(each[2]));
      continue;
    }
    if ((each.is(Inst::AccessChain) || each.is(Inst::InBoundsAccessChain) ||
         each.is(Inst::CopyObject)) &&
        isSource(each[2])) {
      Source source = sources.at(each[2]);
      source.index = std::max(source.index, each[3]);
      sources[each[1]] = source;
    }
    if ((each.is(Inst::CopyMemory) && isSource(each[1])) ||
        (each.is(Inst::FunctionCall) && any_of(each.operands, isSource)))
      return makeUnsupported(
          "the groups " + formatExtent(grid.groups) +
          " exceed the device's limit, and the launch cannot be split because "
          "the shader passes on a pointer to its ids");
    copy(each, each.operands);
  }
  return finish();
}

Expected<std::vector<uint32_t>> vulkan::foldGroups(ArrayRef<uint32_t> words,
                                                   const Grid &grid) {
  Expected<std::vector<Instruction>> instructions = splitInstructions(words);
  if (!instructions)
    return instructions.takeError();
  size_t knownWords = headerWords;
  for (const Instruction &instruction : *instructions)
    knownWords += instruction.operands.size() + 1;
  if (knownWords != words.size())
    return makeUnsupported("the groups " + formatExtent(grid.groups) +
                           " exceed the device's limit, and the launch cannot "
                           "be split because the module has unknown opcodes");
  return Folder(words, *instructions).fold(grid);
}
