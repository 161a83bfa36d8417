//===- Frame.h - The state of one asm statement -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A register of PTX is only bits. Here it holds the value that was last written
// to it, of whatever type, and a read converts that. So a pointer that is moved
// around stays a pointer.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_PTX_FRAME_H
#define SPVDIALECT_LIB_CONVERSION_PTX_FRAME_H

#include "Interpreter.h"

namespace mlir::spv::ptx {

class Interpreter::Frame {
public:
  Frame(Interpreter &shared, Emitter &emit, const Program &program,
        const Assembly &assembly);

  LogicalResult run();
  Value load(unsigned index);

private:
  struct Register : Assembly::Register {
    /// If this is set, the register's value is in memory.
    Value variable = {};
  };
  /// Where a result goes. The sink has no register.
  struct Destination {
    std::optional<unsigned> index;
    bool isSigned = false;
  };

  void store(Destination destination, Value value);
  unsigned useCarry(bool isWritten);
  Value readSpecial(const Call &call, StringRef name);
  Value read(const Call &call, const Term &term, DataType type,
             bool mayBeWider = false);
  Value readAddress(const Call &call, const Operand &operand, unsigned space);
  LogicalResult bind(Call &call, Slot slot, const Operand &operand,
                     SmallVectorImpl<Destination> &destinations);
  LogicalResult bindAll(Call &call, ArrayRef<Operand> operands,
                        SmallVectorImpl<Destination> &destinations);
  LogicalResult execute(const Statement &statement);
  LogicalResult runWithBranches();

  Interpreter &shared;
  Emitter &emit;
  const Program &program;
  SmallVector<Register> registers;
  std::optional<unsigned> carry;
};

} // namespace mlir::spv::ptx

#endif // SPVDIALECT_LIB_CONVERSION_PTX_FRAME_H
