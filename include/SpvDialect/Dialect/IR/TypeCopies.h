//===- TypeCopies.h - Rebuilding annotated types ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_TYPECOPIES_H
#define SPVDIALECT_DIALECT_IR_TYPECOPIES_H

#include "SpvDialect/Dialect/IR/Types.h"

namespace mlir::spv {

/// `annotations`, which may be null, with another copy number.
AnnotationsAttr withCopy(MLIRContext *context, AnnotationsAttr annotations,
                         unsigned copy);

/// Like `getType`, for a struct or a generated type whose operands are of the
/// right kinds, without checking the type's own rules.
Type getUncheckedType(MLIRContext *context, Inst inst,
                      ArrayRef<Operand> operands, AnnotationsAttr annotations,
                      ArrayRef<AnnotationsAttr> members);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_TYPECOPIES_H
