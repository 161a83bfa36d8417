//===- Grammar.cpp - The SPIR-V grammar as tables -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/Grammar/Grammar.h"

#include "llvm/ADT/STLExtras.h"

using namespace mlir::spv;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {
struct InstName {
  llvm::StringLiteral name;
  Inst inst;
};

// `instructions` is sorted by set and opcode, `instructionsByName` by set and
// name.
#include "Generated/Tables.inc"

constexpr llvm::StringLiteral extensionNames[] = {
#define SPV_EXTENSION(name) #name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};

constexpr llvm::StringLiteral versionNames[] = {"1.0", "1.1", "1.2", "1.3",
                                                "1.4", "1.5", "1.6"};
} // namespace

template <typename Enum>
static std::optional<Enum> findName(ArrayRef<llvm::StringLiteral> names,
                                    StringRef name) {
  const auto *found = llvm::find(names, name);
  if (found == names.end() || name.empty())
    return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

ArrayRef<InstInfo> mlir::spv::getAllInstructions() { return instructions; }

const InstInfo &mlir::spv::getInfo(Inst inst) {
  return instructions[static_cast<unsigned>(inst)];
}

const EnumInfo &mlir::spv::getInfo(OperandKind enumKind) {
  constexpr auto last = OperandKind::LiteralSpecConstantOpInteger;
  return enums[static_cast<unsigned>(enumKind) - static_cast<unsigned>(last) -
               1];
}

const InstInfo *mlir::spv::lookupInstruction(InstructionSet set,
                                             uint32_t opcode) {
  const InstInfo *found =
      llvm::partition_point(instructions, [&](const InstInfo &info) {
        return info.set != set ? info.set < set : info.opcode < opcode;
      });
  if (found == std::end(instructions) || found->set != set ||
      found->opcode != opcode)
    return nullptr;
  return found;
}

const InstInfo *mlir::spv::lookupInstruction(InstructionSet set,
                                             StringRef name) {
  const InstName *found =
      llvm::partition_point(instructionsByName, [&](const InstName &entry) {
        InstructionSet entrySet = getInfo(entry.inst).set;
        return entrySet != set ? entrySet < set : entry.name < name;
      });
  if (found == std::end(instructionsByName) || found->name != name ||
      getInfo(found->inst).set != set)
    return nullptr;
  return &getInfo(found->inst);
}

StringRef mlir::spv::getName(InstructionSet set) {
  return setNames[static_cast<unsigned>(set)];
}

std::optional<InstructionSet> mlir::spv::lookupInstructionSet(StringRef name) {
  return findName<InstructionSet>(setNames, name);
}

bool mlir::spv::isDebugInfoSet(InstructionSet set) {
  return set == InstructionSet::DebugInfo ||
         set == InstructionSet::OpenCLDebugInfo ||
         set == InstructionSet::ShaderDebugInfo;
}

unsigned mlir::spv::getNumExtensions() { return std::size(extensionNames); }

StringRef mlir::spv::getName(Extension extension) {
  return extensionNames[static_cast<unsigned>(extension)];
}

std::optional<Extension> mlir::spv::lookupExtension(StringRef name) {
  return findName<Extension>(extensionNames, name);
}

StringRef mlir::spv::getName(Version version) {
  return versionNames[static_cast<unsigned>(version)];
}

std::optional<Version> mlir::spv::lookupVersion(StringRef name) {
  return findName<Version>(versionNames, name);
}

const EnumerantInfo *EnumInfo::lookup(uint32_t value) const {
  const EnumerantInfo *found =
      llvm::partition_point(enumerants, [&](const EnumerantInfo &each) {
        return each.value < value;
      });
  return found != enumerants.end() && found->value == value ? found : nullptr;
}

const EnumerantInfo *EnumInfo::lookup(StringRef name) const {
  const EnumerantInfo *found = llvm::find_if(
      enumerants, [&](const EnumerantInfo &each) { return each.name == name; });
  return found != enumerants.end() ? found : nullptr;
}

bool EnumInfo::split(
    uint32_t value, llvm::SmallVectorImpl<const EnumerantInfo *> &parts) const {
  if (isMask && value == 0)
    return true;
  do {
    uint32_t part = isMask ? value & -value : value;
    const EnumerantInfo *found = lookup(part);
    if (!found)
      return false;
    parts.push_back(found);
    value -= part;
  } while (value);
  return true;
}

bool OperandCursor::advance(uint32_t word) {
  const OperandInfo &current = *peek();
  if (current.quantifier != Quantifier::Variadic) {
    if (parameters.empty())
      ++slot;
    else
      parameters.pop_back();
  }

  auto push = [&](ArrayRef<OperandInfo> infos) {
    for (const OperandInfo &info : llvm::reverse(infos))
      parameters.push_back(&info);
  };
  if (current.kind == OperandKind::LiteralSpecConstantOpInteger) {
    const InstInfo *computed = lookupInstruction(InstructionSet::Core, word);
    if (!computed || computed->form != Form::Local || !computed->isTyped())
      return false;
    push(computed->operands);
  } else if (isEnum(current.kind)) {
    llvm::SmallVector<const EnumerantInfo *, 4> parts;
    if (!getInfo(current.kind).split(word, parts))
      return false;
    for (const EnumerantInfo *part : llvm::reverse(parts))
      push(part->parameters);
  }
  return true;
}
