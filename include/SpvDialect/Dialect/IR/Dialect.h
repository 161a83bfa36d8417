//===- Dialect.h - The spv dialect ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_DIALECT_H
#define SPVDIALECT_DIALECT_IR_DIALECT_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"

#include "SpvDialect/Dialect/IR/Dialect.h.inc"

#endif // SPVDIALECT_DIALECT_IR_DIALECT_H
