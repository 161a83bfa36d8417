//===- Matchers.h - Shapes that several workarounds seek --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_MATCHERS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_MATCHERS_H

#include "SpvDialect/Kernel/IR/Types.h"

namespace mlir::spv {

/// Whether `value` is the constant `number`, read as signed.
inline bool isNumber(Value value, int64_t number) {
  std::optional<APInt> known = getConstant(value);
  return known && known->trySExtValue() == number;
}

/// The operand of a binary `op` whose partner is `number`, or null.
inline Value getOperandBeside(Operation *op, int64_t number) {
  for (unsigned index : {0, 1})
    if (isNumber(op->getOperand(index), number))
      return op->getOperand(1 - index);
  return {};
}

/// Whether `op` is one of the `Shifts`, by its width less one. It may be null.
template <typename... Shifts>
bool shiftsAllButOneBit(Operation *op) {
  return isa_and_present<Shifts...>(op) &&
         isNumber(op->getOperand(1), getWidth(op->getResult(0)) - 1);
}

/// The operand that `op` negates, or null. `op` may be null.
inline Value getNegated(Operation *op) {
  if (isa_and_present<LLVM::MulOp>(op))
    return getOperandBeside(op, -1);
  return isa_and_present<LLVM::SubOp>(op) && isNumber(op->getOperand(0), 0)
             ? op->getOperand(1)
             : Value();
}

/// Whether a driver may keep the memory at `pointer` in registers.
inline bool isOwnMemory(Value pointer) {
  return llvm::is_contained({kPrivateSpace, kInvocationSpace},
                            getSpace(pointer));
}

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_DRIVERFAULTS_MATCHERS_H
