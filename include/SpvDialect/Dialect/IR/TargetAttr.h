//===- TargetAttr.h - The target of a gpu.module ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_TARGETATTR_H
#define SPVDIALECT_DIALECT_IR_TARGETATTR_H

#include "mlir/IR/BuiltinAttributes.h"

#define GET_ATTRDEF_CLASSES
#include "SpvDialect/Dialect/IR/TargetAttr.h.inc"

#endif // SPVDIALECT_DIALECT_IR_TARGETATTR_H
