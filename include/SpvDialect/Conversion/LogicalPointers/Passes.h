//===- Passes.h - Passes that rid a module of free pointers -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_H
#define SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

void registerLogicalPointersStages();

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LOGICALPOINTERS_PASSES_H
