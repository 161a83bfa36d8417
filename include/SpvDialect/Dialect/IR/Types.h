//===- Types.h - Types of the spv dialect -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scalars, vectors and functions are builtin types: `i1` is OpTypeBool, `iN`
// and `siN` are OpTypeInt without and with a sign, `ui1` is the one-bit
// integer, and `none` is OpTypeVoid.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_TYPES_H
#define SPVDIALECT_DIALECT_IR_TYPES_H

#include "SpvDialect/Dialect/IR/Attributes.h"

#define GET_TYPEDEF_CLASSES
#include "SpvDialect/Dialect/IR/Types.h.inc"

namespace mlir::spv {

constexpr unsigned maxIntegerWidth = 1 << 16;

PointerType getPointerType(Type pointee, StorageClass storageClass);
ArrayType getArrayType(Type element, uint64_t length,
                       AnnotationsAttr annotations = {});

/// Nothing for a type that is no pointer, typed or untyped.
std::optional<StorageClass> getStorageClass(Type type);

/// The components of a vector, matrix or cooperative matrix; any other type is
/// its own.
Type getScalarType(Type type);

/// The type of a composite's element, or null if `type` has none at `index`.
Type getElementType(Type type, uint64_t index);

/// How many constituents make a composite. Nothing if that is not a constant.
std::optional<uint64_t> getNumElements(Type type);

/// Null for a type that holds no annotations.
AnnotationsAttr getAnnotations(Type type);

/// A type as the instruction that declares it.
struct TypeDeclaration {
  Inst inst = Inst::TypeVoid;
  SmallVector<Operand, 8> operands;
  AnnotationsAttr annotations;
};

/// Nothing for a type that SPIR-V lacks.
std::optional<TypeDeclaration> getDeclaration(Type type);

/// The type that an OpType instruction declares, or null after an error.
Type getType(function_ref<InFlightDiagnostic()> emitError, MLIRContext *context,
             Inst inst, ArrayRef<Operand> operands,
             AnnotationsAttr annotations = {});

/// Checks `type` itself, but not the types inside it.
LogicalResult verifyType(function_ref<InFlightDiagnostic()> emitError,
                         Type type);

/// A short spelling for diagnostics, however deeply `type` nests.
std::string describe(Type type);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_TYPES_H
