//===- StructureOps.h - Modules, functions and globals ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_STRUCTUREOPS_H
#define SPVDIALECT_DIALECT_IR_STRUCTUREOPS_H

#include "SpvDialect/Dialect/IR/OpBase.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#define GET_OP_CLASSES
#include "SpvDialect/Dialect/IR/StructureOps.h.inc"

#endif // SPVDIALECT_DIALECT_IR_STRUCTUREOPS_H
