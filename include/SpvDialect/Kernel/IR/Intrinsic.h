//===- Intrinsic.h - A view of LLVM's intrinsics ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_INTRINSIC_H
#define SPVDIALECT_KERNEL_IR_INTRINSIC_H

#include "SpvDialect/Kernel/IR/Ops.h"

namespace mlir::spv {

/// One view of an intrinsic of LLVM, whether it is an op of its own or a call.
struct Intrinsic {
  static std::optional<Intrinsic> get(Operation *op);

  Value operator[](unsigned index) const { return op->getOperand(index); }
  OperandRange getOperands() const { return op->getOperands(); }
  Type getType() const { return op->getResult(0).getType(); }
  /// Whether the constant arguments are operands, and not attributes.
  bool isCall() const {
    return isa<LLVM::CallOp, LLVM::CallIntrinsicOp, spvk::InstOp>(op);
  }

  /// A constant argument: operand `index` of a call, and else `attribute`.
  uint64_t getImmediate(unsigned index, StringRef attribute = {}) const;
  /// The alignment that is promised for pointer operand `index`; 0 if none.
  unsigned getAlignment(unsigned index) const;
  LLVM::FastmathFlags getFastmathFlags() const;
  /// Starts an error that names the intrinsic.
  InFlightDiagnostic refuse() const;

  Operation *op;
  /// Without `llvm.` and the type suffixes, such as `sadd.with.overflow`.
  StringRef name;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_INTRINSIC_H
