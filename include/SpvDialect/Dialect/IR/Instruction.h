//===- Instruction.h - Ops as lists of operands -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads and builds any generated op through the grammar tables, without its
// header. Operands come in binary order, an enumerant's parameters after it:
//
//   builder.createValue(Inst::Load, f32, {pointer, MemoryAccess::Aligned, 4});
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_INSTRUCTION_H
#define SPVDIALECT_DIALECT_IR_INSTRUCTION_H

#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "mlir/IR/Builders.h"

namespace mlir::spv {

/// The table entry of a generated op, or null for any other op.
const InstInfo *getInfo(Operation *op);

inline bool isInst(Operation *op, Inst inst) {
  const InstInfo *info = op ? getInfo(op) : nullptr;
  return info && info->inst == inst;
}

/// Appends the operands of a generated op. Fails only on an op that does not
/// verify.
LogicalResult getOperands(Operation *op, const InstInfo &info,
                          SmallVectorImpl<Operand> &operands);

/// The type of an op's result, or of the value that a symbol op defines. It is
/// `none` where there is no such value.
Type getResultType(Operation *op);

/// Fills `state`, whose name is that of `info`'s op. `resultType` is null or
/// `none` for no result. A symbol op still needs its name afterwards.
LogicalResult populateState(function_ref<InFlightDiagnostic()> emitError,
                            OperationState &state, const InstInfo &info,
                            Type resultType, ArrayRef<Operand> operands);

class InstructionBuilder : public ImplicitLocOpBuilder {
public:
  InstructionBuilder(Location location, MLIRContext *context);
  InstructionBuilder(Location location, const OpBuilder &builder);

  using ImplicitLocOpBuilder::create;

  /// Creates a local op or a directive; `resultType` is null for no result.
  /// Where an SSA value is due, a constant attribute or a literal (as `i32`)
  /// becomes an `spv.Constant`. Reports an error and returns null if the
  /// operands do not fit the instruction.
  Operation *create(Inst inst, Type resultType, ArrayRef<Operand> operands);

  /// Like `create`, for an op with a result.
  Value createValue(Inst inst, Type resultType, ArrayRef<Operand> operands);

  /// Like `create`, for a module-level op that defines the symbol `name`.
  Operation *createSymbol(Inst inst, StringAttr name, Type resultType,
                          ArrayRef<Operand> operands);

  Value createConstant(TypedAttr value);

private:
  SpvDialect &dialect;
};

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_INSTRUCTION_H
