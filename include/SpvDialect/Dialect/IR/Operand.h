//===- Operand.h - An instruction's operand ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_OPERAND_H
#define SPVDIALECT_DIALECT_IR_OPERAND_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Value.h"

namespace mlir::spv {

/// One operand of an instruction, however its op or type holds it: an SSA
/// value; an attribute for a string, a label's tag or a module-level id; or a
/// literal word for a number or an enumerant.
struct Operand {
  Operand(Value value) : value(value) {}
  Operand(Attribute attribute) : attribute(attribute) {}
  Operand(Type type) : attribute(TypeAttr::get(type)) {}
  Operand(uint32_t literal)
      : literal(literal), kind(OperandKind::LiteralInteger) {}
  template <typename Enum, std::enable_if_t<std::is_enum_v<Enum>, int> = 0>
  Operand(Enum enumerant) : Operand(static_cast<uint32_t>(enumerant)) {}

  bool isLiteral() const { return !value && !attribute; }

  Value value;
  Attribute attribute;
  uint32_t literal = 0;
  /// Exact in the lists that the dialect returns; ignored in those it takes.
  OperandKind kind = OperandKind::IdRef;
};

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_OPERAND_H
