//===- Ops.h - Every op of the spv dialect ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Slow to compile. Prefer the header of the ops that a file uses, or
// Instruction.h, which needs none.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_OPS_H
#define SPVDIALECT_DIALECT_IR_OPS_H

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Generated/AllOps.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"

#endif // SPVDIALECT_DIALECT_IR_OPS_H
