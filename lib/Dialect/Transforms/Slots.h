//===- Slots.h - What mem2reg and SROA both ask of a variable ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_TRANSFORMS_SLOTS_H
#define SPVDIALECT_LIB_DIALECT_TRANSFORMS_SLOTS_H

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"

namespace mlir::spv::slots {

/// The operands of a generated op, in binary order.
SmallVector<Operand> getOperandsOf(Operation *op);

/// Whether `op` lies in a module whose pointers are addresses.
bool hasPhysicalAddressing(Operation *op);

/// What a `spv.Variable` holds, if it could live in values. It is null for a
/// type that a phi may not have, and for a decoration such as Volatile.
Type getPlainContent(Operation *variable);

/// Whether `op` has a decoration that says more than how precise or aligned its
/// result is, or what it may alias. NonUniform is one.
bool hasLastingDecoration(Operation *op);

bool isAccessChain(Operation *op);
bool isDebugDeclare(Operation *op);

/// Whether `use` is the address of a load or a store that has no effect beyond
/// moving its value.
bool isPlainAccess(OpOperand &use);

/// The value of `index`, if it is a constant that `composite` has an element
/// at.
std::optional<uint32_t> getConstantIndex(Type composite, Value index);

/// Attaches `Models` to the op of `inst`, if the context has that op.
template <typename... Models>
void attach(MLIRContext *context, Inst inst) {
  if (auto name =
          RegisteredOperationName::lookup(getInfo(inst).spelling, context))
    name->attachInterface<Models...>();
}

void attachPromotion(MLIRContext *context);
void attachDestructuring(MLIRContext *context);

} // namespace mlir::spv::slots

#endif // SPVDIALECT_LIB_DIALECT_TRANSFORMS_SLOTS_H
