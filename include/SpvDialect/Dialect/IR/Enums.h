//===- Enums.h - SPIR-V's enums ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_ENUMS_H
#define SPVDIALECT_DIALECT_IR_ENUMS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"

#include "SpvDialect/Dialect/IR/Enums.h.inc"

#endif // SPVDIALECT_DIALECT_IR_ENUMS_H
