//===- ModuleEditor.cpp - Adds to a binary --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module/ModuleEditor.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

ModuleEditor::ModuleEditor(ArrayRef<uint32_t> words,
                           ArrayRef<Instruction> instructions)
    : words(words), instructions(instructions), ids(instructions),
      nextId(words[boundWord]), output(words.take_front(headerWords)) {}

uint32_t ModuleEditor::getType(Inst inst, ArrayRef<uint32_t> operands) {
  uint32_t &id = types[{inst, operands.vec()}];
  if (id)
    return id;
  for (const Instruction &type : instructions)
    if (type.is(inst) && type.getTail(1) == operands)
      return id = type[0];
  SmallVector<uint32_t> all = {nextId};
  append_range(all, operands);
  appendInstruction(globals, inst, all);
  return id = nextId++;
}

uint32_t ModuleEditor::addNumber(uint32_t value) {
  return emit(globals, Inst::Constant, getWordType(), value);
}

uint32_t ModuleEditor::emit(SmallVectorImpl<uint32_t> &section, Inst inst,
                            uint32_t type, ArrayRef<uint32_t> operands) {
  SmallVector<uint32_t> all = {type, nextId};
  append_range(all, operands);
  appendInstruction(section, inst, all);
  return nextId++;
}

static std::array<uint32_t, 3> decorateAsGroupId(uint32_t variable) {
  return {variable, getValue(OperandKind::Decoration, "BuiltIn"),
          getValue(OperandKind::BuiltIn, "WorkgroupId")};
}

void ModuleEditor::declareGroupId() {
  word = getWordType();
  threeWords = getType(Inst::TypeVector, {word, 3});
  for (const Instruction &each : instructions)
    if (each.is(Inst::Decorate) &&
        equal(each.operands, decorateAsGroupId(each[0])))
      groupId = each[0];
  needsDecoration = !groupId;
  groupIdType = groupId ? ids.getType(groupId)[2] : threeWords;
  uint32_t input = getStorageClass("Input");
  if (!groupId)
    groupId = emit(globals, Inst::Variable,
                   getType(Inst::TypePointer, {input, threeWords}), input);
}

uint32_t ModuleEditor::loadGroupId() {
  uint32_t value = emit(output, Inst::Load, groupIdType, groupId);
  // The module may have declared it with a sign.
  return groupIdType == threeWords
             ? value
             : emit(output, Inst::Bitcast, threeWords, value);
}

void ModuleEditor::skip(const Instruction &instruction) {
  // What lies before it is unknown to the grammar, and stays.
  size_t offset = instruction.getOffset(words);
  append_range(output, words.slice(position, offset - position));
  position = offset + 1 + instruction.operands.size();
}

void ModuleEditor::copy(const Instruction &instruction,
                        ArrayRef<uint32_t> operands) {
  skip(instruction);
  if (instruction.is(Inst::Decorate) && std::exchange(needsDecoration, false))
    appendInstruction(output, Inst::Decorate, decorateAsGroupId(groupId));
  if (instruction.is(Inst::Function) && !globalsPosition)
    globalsPosition = output.size();
  SmallVector<uint32_t> all(operands);
  if (groupId && instruction.is(Inst::EntryPoint) &&
      instruction[0] == getValue(OperandKind::ExecutionModel, "GLCompute")) {
    ArrayRef<uint32_t> interface = instruction.getTail(2);
    if (takeString(interface) && !is_contained(interface, groupId))
      all.push_back(groupId);
  }
  appendInstruction(output, instruction.info->inst, all);
}

std::vector<uint32_t> ModuleEditor::finish() {
  append_range(output, words.drop_front(position));
  output.insert(output.begin() + globalsPosition, globals.begin(),
                globals.end());
  output[boundWord] = nextId;
  return {output.begin(), output.end()};
}
