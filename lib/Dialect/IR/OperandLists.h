//===- OperandLists.h - Checks and expansion of operand lists ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_IR_OPERANDLISTS_H
#define SPVDIALECT_LIB_DIALECT_IR_OPERANDLISTS_H

#include "SpvDialect/Dialect/IR/Operand.h"
#include "mlir/IR/ValueRange.h"

namespace mlir::spv::detail {

/// Checks the count and the kinds of `operands` against the grammar.
LogicalResult checkOperands(function_ref<InFlightDiagnostic()> emitError,
                            const InstInfo &info, ArrayRef<Operand> operands);

/// Appends the parameters of the enumerant or mask `word`. Ids come from
/// `values` if it is given, everything else from `attributes`.
LogicalResult expandParameters(const OperandInfo &info, uint32_t word,
                               ArrayRef<Attribute> attributes,
                               std::optional<ValueRange> values,
                               SmallVectorImpl<Operand> &operands);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_IR_OPERANDLISTS_H
