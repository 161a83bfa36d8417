//===- Verifiers.h - Checks that need more than one op ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_IR_VERIFIERS_H
#define SPVDIALECT_LIB_DIALECT_IR_VERIFIERS_H

#include "mlir/IR/Operation.h"

namespace mlir {
class SymbolTable;

namespace spv::detail {

/// Checks a generated op's types. Those that hide behind a symbol are checked
/// only if `symbols` is given.
LogicalResult verifyTypeRules(Operation *op, const SymbolTable *symbols);

/// Checks labels and merges, and with `isStructured` the rules for shaders.
LogicalResult verifyControlFlow(Region &body, bool isStructured);

/// Whether the module around `op` must have structured control flow.
bool isInShader(Operation *op);

} // namespace spv::detail
} // namespace mlir

#endif // SPVDIALECT_LIB_DIALECT_IR_VERIFIERS_H
