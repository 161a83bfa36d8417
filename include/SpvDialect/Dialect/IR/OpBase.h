//===- OpBase.h - What every op header needs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Over a thousand ops are rebuilt when this file changes, so it declares no
// more than their generated code calls.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_OPBASE_H
#define SPVDIALECT_DIALECT_IR_OPBASE_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::spv {

/// Whether `attribute` can stand for a module-level id.
bool isIdAttribute(Attribute attribute);

/// The classes of the overlay's signatures.
namespace type_class {
bool isAny(Type type);
bool isBool(Type type);
bool isBools(Type type);
bool isInt(Type type);
bool isInts(Type type);
bool isI32(Type type);
bool isFloat(Type type);
bool isFloats(Type type);
bool isNumbers(Type type);
bool isVector(Type type);
bool isMatrix(Type type);
bool isMatrices(Type type);
bool isStruct(Type type);
bool isPointer(Type type);
bool isPointers(Type type);
bool isImage(Type type);
bool isSampler(Type type);
bool isSampledImage(Type type);
bool isPipe(Type type);
} // namespace type_class

namespace detail {
ParseResult parseInstruction(OpAsmParser &parser, OperationState &state);
void printInstruction(Operation *op, OpAsmPrinter &printer,
                      StringRef defaultDialect);
LogicalResult verifyInstruction(Operation *op);
LogicalResult foldInstruction(Operation *op, ArrayRef<Attribute> constants,
                              SmallVectorImpl<OpFoldResult> &results);

template <typename ConcreteOp, template <typename> class... Traits>
auto getHasTraitFn(Op<ConcreteOp, Traits...> *) {
  return op_definition_impl::hasTrait<Traits...>;
}
} // namespace detail

/// Marks an op that the grammar tables describe.
template <typename ConcreteOp>
class InstructionTrait
    : public OpTrait::TraitBase<ConcreteOp, InstructionTrait> {
public:
  static LogicalResult verifyTrait(Operation *op) {
    return detail::verifyInstruction(op);
  }
};

/// Marks an op whose behaviour depends on which invocations run it together. It
/// must not be cloned, merged or moved across control flow.
template <typename ConcreteOp>
class Convergent : public OpTrait::TraitBase<ConcreteOp, Convergent> {};

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_OPBASE_H
