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
  uint32_t emitTrue(uint32_t type);

  uint32_t boolean = 0, zero = 0, one = 0;
};
} // namespace

/// Those operands are the last of `instruction`, and have its type.
size_t Hider::countHiddenOperands(const Instruction &instruction) const {
  if (instruction.is(Inst::FAdd) || instruction.is(Inst::FSub) ||
      instruction.is(Inst::FMul))
    return 2;
  bool isFma = instruction.is(Inst::ExtInst) &&
               instruction[3] == getInfo(Inst::GL_Fma).opcode &&
               ids[instruction[2]].getString(1) == "GLSL.std.450";
  return isFma ? 3 : 0;
}

/// Computes `(groupId.x | 1) != 0` in the shape of `type`.
uint32_t Hider::emitTrue(uint32_t type) {
  uint32_t x = emit(output, Inst::CompositeExtract, word, {loadGroupId(), 0});
  uint32_t odd = emit(output, Inst::BitwiseOr, word, {x, one});
  uint32_t scalar = emit(output, Inst::INotEqual, boolean, {odd, zero});
  if (!ids[type].is(Inst::TypeVector))
    return scalar;
  uint32_t length = std::min(ids[type][2], 16U);
  return emit(output, Inst::CompositeConstruct,
              getType(Inst::TypeVector, {boolean, length}),
              SmallVector<uint32_t>(length, scalar));
}

std::vector<uint32_t> Hider::hide() {
  declareGroupId();
  boolean = getType(Inst::TypeBool);
  zero = addNumber(0);
  one = addNumber(1);
  for (const Instruction &each : instructions) {
    SmallVector<uint32_t> operands(each.operands);
    if (size_t count = countHiddenOperands(each)) {
      uint32_t type = each[0], condition = emitTrue(type);
      for (uint32_t &operand : MutableArrayRef(operands).take_back(count)) {
        uint32_t other = emit(output, Inst::FNegate, type, operand);
        operand = emit(output, Inst::Select, type, {condition, operand, other});
      }
    }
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
