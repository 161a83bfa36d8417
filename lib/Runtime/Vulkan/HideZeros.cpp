//===- HideZeros.cpp - Hides constant floats from a driver ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/HideZeros.h"
#include "Module/ModuleEditor.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
class Hider : ModuleEditor {
public:
  using ModuleEditor::ModuleEditor;

  std::vector<uint32_t> hide();

private:
  size_t countHiddenOperands(const Instruction &instruction) const;
  uint32_t splat(uint32_t scalar, uint32_t scalarType, uint32_t shape);
  uint32_t hideValue(uint32_t value, bool isFinal);

  uint32_t boolean = 0, zero = 0, one = 0, noGroup = 0;
};
} // namespace

static bool convertsToInteger(const Instruction &instruction) {
  return instruction.is(Inst::ConvertFToS) || instruction.is(Inst::ConvertFToU);
}

/// Those operands are the last of `instruction`.
size_t Hider::countHiddenOperands(const Instruction &instruction) const {
  if (instruction.is(Inst::FAdd) || instruction.is(Inst::FSub) ||
      instruction.is(Inst::FMul))
    return 2;
  auto calls = [&](Inst function) {
    return instruction.is(Inst::ExtInst) &&
           instruction[3] == getInfo(function).opcode &&
           ids[instruction[2]].getString(1) == "GLSL.std.450";
  };
  if (calls(Inst::GL_Fma))
    return 3;
  return calls(Inst::GL_FAbs) || convertsToInteger(instruction) ? 1 : 0;
}

/// Repeats `scalar` for each lane of the type `shape`.
uint32_t Hider::splat(uint32_t scalar, uint32_t scalarType, uint32_t shape) {
  if (!ids[shape].is(Inst::TypeVector))
    return scalar;
  uint32_t length = std::min(ids[shape][2], 16U);
  return emit(output, Inst::CompositeConstruct,
              getType(Inst::TypeVector, {scalarType, length}),
              SmallVector<uint32_t>(length, scalar));
}

/// Chooses between `value` and an unknown float, by a test of the group's id
/// that always holds. LLVM can tell that it does, unless `isFinal`.
uint32_t Hider::hideValue(uint32_t value, bool isFinal) {
  uint32_t type = ids.getType(value)[0];
  uint32_t lane = ids[type].is(Inst::TypeVector) ? ids[type][1] : type;
  uint32_t x = emit(output, Inst::CompositeExtract, word, {loadGroupId(), 0});
  uint32_t odd = emit(output, Inst::BitwiseOr, word, {x, one});
  uint32_t holds =
      emit(output, Inst::INotEqual, boolean, {odd, isFinal ? noGroup : zero});
  uint32_t unknown = emit(output, Inst::ConvertSToF, lane, x);
  return emit(output, Inst::Select, type,
              {splat(holds, boolean, type), value, splat(unknown, lane, type)});
}

std::vector<uint32_t> Hider::hide() {
  declareGroupId();
  boolean = getType(Inst::TypeBool);
  zero = addNumber(0);
  one = addNumber(1);
  noGroup = addNumber(UINT32_MAX);
  for (const Instruction &each : instructions) {
    SmallVector<uint32_t> operands(each.operands);
    for (uint32_t &operand :
         MutableArrayRef(operands).take_back(countHiddenOperands(each)))
      operand = hideValue(operand, /*isFinal=*/convertsToInteger(each));
    copy(each, operands);
  }
  return finish();
}

std::vector<uint32_t> vulkan::hideZeros(ArrayRef<uint32_t> words) {
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  uint32_t mode =
      getValue(OperandKind::ExecutionMode, "SignedZeroInfNanPreserve");
  bool keepsZeros = any_of(instructions, [&](const Instruction &each) {
    return each.is(Inst::ExecutionMode) && each[1] == mode;
  });
  return keepsZeros ? Hider(words, instructions).hide() : words.vec();
}
