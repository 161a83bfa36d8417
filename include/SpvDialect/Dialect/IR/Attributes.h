//===- Attributes.h - Attributes of the spv dialect -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_ATTRIBUTES_H
#define SPVDIALECT_DIALECT_IR_ATTRIBUTES_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/IR/Operand.h"

#define GET_ATTRDEF_CLASSES
#include "SpvDialect/Dialect/IR/Attributes.h.inc"

namespace mlir::spv {

/// Whether `attribute` is a constant of a SPIR-V type.
bool isConstant(Attribute attribute);

/// A composite constant in its preferred form: dense for a vector of numbers.
TypedAttr getCompositeConstant(Type type, ArrayRef<Attribute> elements);

/// The element of a composite constant, or null if there is none to take.
Attribute getConstantElement(Attribute composite, uint64_t index);

/// The value of an integer constant that fits in 64 bits, zero-extended.
std::optional<uint64_t> getIntegerValue(Attribute constant);
std::optional<uint64_t> getIntegerValue(Value value);

/// These accept and return null for "no annotations".
StringRef getFirstName(AnnotationsAttr annotations);
DecorateAttr findDecoration(AnnotationsAttr annotations, Decoration decoration);
AnnotationsAttr getAnnotations(Operation *op);
void setAnnotations(Operation *op, AnnotationsAttr annotations);

void addName(Operation *op, StringRef name);
void addDecoration(Operation *op, Decoration decoration,
                   ArrayRef<Operand> parameters = {});

LineAttr getLine(Operation *op);
void setLine(Operation *op, LineAttr line);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_ATTRIBUTES_H
