//===- ShaderLayout.cpp - A shader's ids and explicit layouts -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module/ShaderLayout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

/// What uniform buffers round the alignment of an array or struct up to.
static constexpr uint64_t rowSize = 16;

Definitions::Definitions(ArrayRef<Instruction> instructions) {
  for (const Instruction &instruction : instructions) {
    const InstInfo &info = *instruction.info;
    if (info.is(InstInfo::HasId))
      definitions[instruction[info.is(InstInfo::HasType)]] = &instruction;
    if (instruction.is(Inst::Decorate))
      decorations[{instruction[0], UINT32_MAX, instruction[1]}] =
          instruction[2];
    if (instruction.is(Inst::MemberDecorate))
      decorations[{instruction[0], instruction[1], instruction[2]}] =
          instruction[3];
  }
}

const Instruction &Definitions::operator[](Id id) const {
  static const Instruction nothing = {&getInfo(Inst::Nop), {}};
  const Instruction *definition = definitions.lookup(id);
  return definition ? *definition : nothing;
}

const Instruction &Definitions::getType(Id value) const {
  const Instruction &definition = (*this)[value];
  return (*this)[definition.info->is(InstInfo::HasType) ? definition[0] : 0];
}

uint64_t Definitions::getConstant(Id id) const {
  const Instruction &constant = (*this)[id];
  if (constant.is(Inst::Constant) || constant.is(Inst::SpecConstant))
    return Make_64(constant[3], constant[2]);
  return 0;
}

std::optional<uint32_t> Definitions::getDecoration(Id id, StringRef decoration,
                                                   uint32_t member) const {
  auto found = decorations.find(
      {id, member, getValue(OperandKind::Decoration, decoration)});
  if (found == decorations.end())
    return std::nullopt;
  return found->second;
}

static Layout layOutStruct(const Instruction &type,
                           const Definitions &definitions,
                           const DenseMap<Id, Layout> &layouts) {
  SmallVector<std::pair<uint64_t, Id>> members;
  for (auto [index, id] : enumerate(type.getTail(1)))
    members.emplace_back(
        definitions.getDecoration(type[0], "Offset", index).value_or(0), id);
  sort(members);

  Layout layout;
  // Where the padding of the last array or struct ends, under each rule.
  uint64_t storageEnd = 0, uniformEnd = 0;
  for (auto [offset, id] : members) {
    Layout member = layouts.lookup(id);
    uint64_t end = offset + member.size;
    layout.size = std::max(layout.size, end);
    layout.alignment = std::max(layout.alignment, member.alignment);
    layout.breaksStorageRules |=
        member.breaksStorageRules || offset < storageEnd;
    layout.breaksUniformRules |=
        member.breaksUniformRules || offset < uniformEnd;
    const Instruction &memberType = definitions[id];
    if (memberType.is(Inst::TypeVector)) {
      layout.breaksStorageRules |=
          offset % rowSize != 0 && offset / rowSize != (end - 1) / rowSize;
    } else if (member.size != member.scalarSize ||
               memberType.is(Inst::TypeStruct) ||
               memberType.is(Inst::TypeArray)) {
      uint64_t extended = std::max(member.alignment, rowSize);
      layout.breaksStorageRules |= offset % member.alignment != 0;
      layout.breaksUniformRules |= offset % extended != 0;
      storageEnd = alignTo(end, member.alignment);
      uniformEnd = alignTo(end, extended);
    }
  }
  return layout;
}

DenseMap<Id, Layout>
mlir::spv::rt::computeLayouts(ArrayRef<Instruction> instructions,
                              const Definitions &definitions) {
  DenseMap<Id, Layout> layouts;
  for (const Instruction &type : instructions) {
    Layout layout;
    switch (type.info->inst) {
    case Inst::TypeInt:
    case Inst::TypeFloat:
      layout.size = layout.scalarSize = layout.alignment =
          std::max(type[1] / 8, 1U);
      break;
    case Inst::TypePointer:
    case Inst::TypeForwardPointer:
      layout.size = layout.scalarSize = layout.alignment = 8;
      break;
    case Inst::TypeVector:
      layout = layouts.lookup(type[1]);
      layout.size *= type[2];
      layout.alignment = layout.scalarSize * (type[2] == 2 ? 2 : 4);
      break;
    case Inst::TypeMatrix:
      layout = layouts.lookup(type[1]);
      layout.size *= type[2];
      break;
    case Inst::TypeArray:
    case Inst::TypeRuntimeArray: {
      layout = layouts.lookup(type[1]);
      uint64_t length = definitions.getConstant(type[2]);
      uint64_t stride =
          definitions.getDecoration(type[0], "ArrayStride").value_or(0);
      layout.size = length ? layout.size + stride * (length - 1) : 0;
      layout.breaksStorageRules |= stride % layout.alignment != 0;
      layout.breaksUniformRules |=
          stride % std::max(layout.alignment, rowSize) != 0;
      break;
    }
    case Inst::TypeStruct:
      layout = layOutStruct(type, definitions, layouts);
      break;
    default:
      continue;
    }
    layouts[type[0]] = layout;
  }
  return layouts;
}
