//===- ModuleEditor.h - Adds to a binary ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H

#include "Module/ShaderLayout.h"

namespace mlir::spv::rt {

/// The base of a rewrite that copies a compute shader and adds to it.
class ModuleEditor {
public:
  ModuleEditor(llvm::ArrayRef<uint32_t> words,
               llvm::ArrayRef<Instruction> instructions);

protected:
  /// Finds a type, or adds it to `globals`.
  uint32_t getType(Inst inst, llvm::ArrayRef<uint32_t> operands = {});
  /// Declares an unsigned 32-bit constant.
  uint32_t addNumber(uint32_t value);
  uint32_t getWordType() { return getType(Inst::TypeInt, {32, /*signed=*/0}); }

  /// Appends an instruction that has a result, and returns its id.
  uint32_t emit(llvm::SmallVectorImpl<uint32_t> &section, Inst inst,
                uint32_t type, llvm::ArrayRef<uint32_t> operands);

  /// Declares `word`, `threeWords` and the group's id. Call this before
  /// copying.
  void declareGroupId();
  /// Emits a load of the group's id, as `threeWords`.
  uint32_t loadGroupId();

  /// Passes over the module's next instruction.
  void skip(const Instruction &instruction);
  /// Copies the module's next instruction, with these operands.
  void copy(const Instruction &instruction, llvm::ArrayRef<uint32_t> operands);
  std::vector<uint32_t> finish();

  llvm::ArrayRef<uint32_t> words;
  llvm::ArrayRef<Instruction> instructions;
  Definitions ids;
  uint32_t nextId;
  /// The new module, and the declarations that go before its first function.
  llvm::SmallVector<uint32_t, 0> output, globals;
  /// The unsigned 32-bit type, and the vector of three.
  uint32_t word = 0, threeWords = 0;

private:
  /// How much of `words` has been dealt with, and where `globals` belong.
  size_t position = headerWords, globalsPosition = 0;
  uint32_t groupId = 0, groupIdType = 0;
  bool needsDecoration = false;
  std::map<std::pair<Inst, std::vector<uint32_t>>, uint32_t> types;
};

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H
