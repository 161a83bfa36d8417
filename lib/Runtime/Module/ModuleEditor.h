//===- ModuleEditor.h - Adds to a binary ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H

#include "Module/ShaderLayout.h"

namespace mlir::spv::rt {

/// The base of a rewrite that copies a binary and adds instructions to it.
class ModuleEditor {
public:
  ModuleEditor(llvm::ArrayRef<uint32_t> words,
               llvm::ArrayRef<Instruction> instructions)
      : words(words), instructions(instructions), ids(instructions),
        nextId(words[boundWord]) {}

protected:
  /// Finds a type, or adds it to `globals`. A module may declare most types
  /// only once.
  uint32_t getType(Inst inst, llvm::ArrayRef<uint32_t> operands = {}) {
    for (const Instruction &type : instructions)
      if (type.is(inst) && type.getTail(1) == operands)
        return type[0];
    llvm::SmallVector<uint32_t> all = {nextId};
    llvm::append_range(all, operands);
    appendInstruction(globals, inst, all);
    return nextId++;
  }

  /// Appends an instruction that has a result, and returns its id.
  uint32_t emit(llvm::SmallVectorImpl<uint32_t> &section, Inst inst,
                uint32_t type, llvm::ArrayRef<uint32_t> operands) {
    llvm::SmallVector<uint32_t> all = {type, nextId};
    llvm::append_range(all, operands);
    appendInstruction(section, inst, all);
    return nextId++;
  }

  std::vector<uint32_t> finish() {
    output[boundWord] = nextId;
    return {output.begin(), output.end()};
  }

  llvm::ArrayRef<uint32_t> words;
  llvm::ArrayRef<Instruction> instructions;
  Definitions ids;
  uint32_t nextId;
  /// The new module, and the declarations that go before its first function.
  llvm::SmallVector<uint32_t, 0> output, globals;
};

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_MODULEEDITOR_H
