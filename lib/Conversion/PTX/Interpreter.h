//===- Interpreter.h - Turns a program of PTX into ops ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_PTX_INTERPRETER_H
#define SPVDIALECT_LIB_CONVERSION_PTX_INTERPRETER_H

#include "Instructions.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::spv::ptx {

/// An asm statement, or an intrinsic that is spelled as one.
struct Assembly {
  struct Register {
    unsigned width;
    /// An output has a value only if an input is tied to it.
    Value value = {};
  };

  std::string text;
  /// What `text` calls `%0`, `%1` and so on. The outputs come first.
  SmallVector<Register> operands;
  SmallVector<Type> outputTypes;
};

/// The types of the members of the struct that `op` gives, or else those of
/// its results.
SmallVector<Type> getOutputTypes(Operation *op);

/// The bits of a register that holds a value of `type`, or 0 if none can.
unsigned getRegisterWidth(Type type);

/// Holds what the asm statements of one module share.
class Interpreter {
public:
  Interpreter(mlir::ModuleOp module, bool hasIntegerDot)
      : helpers(module), hasIntegerDot(hasIntegerDot) {}

  /// Emits what `assembly` does, and gives its outputs.
  FailureOr<SmallVector<Value>> run(Emitter &emit, const Assembly &assembly);

  /// The same as `decode`, but remembers the answer.
  llvm::Expected<const Opcode &> findOpcode(StringRef mnemonic);

  /// Reports a function that reads the carry flag and never sets it.
  LogicalResult checkCarries() const;

private:
  class Frame;

  /// A carry may pass from one asm statement to the next, so each function
  /// has a variable for it.
  struct Carry {
    Value variable;
    LocationAttr firstRead;
    bool isSet = false;
  };

  Helpers helpers;
  bool hasIntegerDot;
  llvm::StringMap<Program> programs;
  llvm::StringMap<Opcode> opcodes;
  llvm::MapVector<Region *, Carry> carries;
  LLVM::GlobalOp reservedMemory;
};

/// The assembly that a call of an NVVM intrinsic stands for, if there is any.
std::optional<Assembly> spellIntrinsic(LLVM::CallIntrinsicOp call,
                                       Interpreter &interpreter);

} // namespace mlir::spv::ptx

#endif // SPVDIALECT_LIB_CONVERSION_PTX_INTERPRETER_H
