//===- MaskIdleLanes.cpp - Keeps unused lanes out of loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/MaskIdleLanes.h"
#include "Module/ModuleEditor.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
class Masker : ModuleEditor {
public:
  using ModuleEditor::ModuleEditor;

  std::vector<uint32_t> mask(uint32_t function);

private:
  uint32_t defineCaller(uint32_t function);

  SmallVector<uint32_t> caller;
};
} // namespace

/// The driver leaves the idle lanes out of a scan, so their count stays zero.
uint32_t Masker::defineCaller(uint32_t function) {
  constexpr uint32_t kNoControl = 0;
  uint32_t voidType = ids[function][0], signature = ids[function][3];
  uint32_t start = nextId++, live = nextId++, end = nextId++;

  uint32_t id = emit(caller, Inst::Function, voidType, {kNoControl, signature});
  appendInstruction(caller, Inst::Label, start);
  uint32_t count = emit(caller, Inst::GroupNonUniformIAdd, getWordType(),
                        {addNumber(getValue(OperandKind::Scope, "Subgroup")),
                         getValue(OperandKind::GroupOperation, "InclusiveScan"),
                         addNumber(1)});
  uint32_t isLive = emit(caller, Inst::INotEqual, getType(Inst::TypeBool),
                         {count, addNumber(0)});
  appendInstruction(caller, Inst::SelectionMerge, {end, kNoControl});
  appendInstruction(caller, Inst::BranchConditional, {isLive, live, end});
  appendInstruction(caller, Inst::Label, live);
  emit(caller, Inst::FunctionCall, voidType, function);
  appendInstruction(caller, Inst::Branch, end);
  appendInstruction(caller, Inst::Label, end);
  appendInstruction(caller, Inst::Return, {});
  appendInstruction(caller, Inst::FunctionEnd, {});
  return id;
}

std::vector<uint32_t> Masker::mask(uint32_t function) {
  // Subgroup operations came with SPIR-V 1.3.
  constexpr uint32_t kVersionWord = 1, kLeastVersion = 0x10300;
  uint32_t callerId = defineCaller(function);
  output[kVersionWord] = std::max(output[kVersionWord], kLeastVersion);
  appendInstruction(
      output, Inst::Capability,
      getValue(OperandKind::Capability, "GroupNonUniformArithmetic"));

  for (const Instruction &each : instructions) {
    SmallVector<uint32_t> operands(each.operands);
    if (each.is(Inst::EntryPoint) && each[1] == function)
      operands[1] = callerId;
    if ((each.is(Inst::ExecutionMode) || each.is(Inst::ExecutionModeId)) &&
        each[0] == function)
      operands[0] = callerId;
    copy(each, operands);
  }
  append_range(output, caller);
  return finish();
}

std::vector<uint32_t> vulkan::maskIdleLanes(ArrayRef<uint32_t> words,
                                            uint32_t function) {
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  return Masker(words, instructions).mask(function);
}
