//===- Ops.h - Ops of the kernel IR -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_OPS_H
#define SPVDIALECT_KERNEL_IR_OPS_H

#include "SpvDialect/Kernel/IR/Attributes.h"

#define GET_OP_CLASSES
#include "SpvDialect/Kernel/IR/Ops.h.inc"

namespace mlir::spv {

/// The instruction that `op` is, or Nop if it is none. `op` may be null.
inline Inst getInst(Operation *op) {
  auto instruction = dyn_cast_or_null<spvk::InstOp>(op);
  return instruction ? instruction.getInst() : Inst::Nop;
}

inline bool isInFamily(Operation *op, InstInfo::Family family) {
  return getInfo(getInst(op)).is(family);
}

/// A name for `op` in a diagnostic, such as `AtomicIAdd` or `llvm.add`.
StringRef getDisplayName(Operation *op);

inline bool isKernel(LLVM::LLVMFuncOp function) {
  return function.getCConv() == LLVM::CConv::SPIR_KERNEL &&
         !function.isExternal();
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_OPS_H
