//===- ControlFlowOps.h - Labels, phis and branches -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_H
#define SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_H

#include "SpvDialect/Dialect/IR/OpBase.h"

#define GET_OP_CLASSES
#include "SpvDialect/Dialect/IR/ControlFlowOps.h.inc"

namespace mlir::spv {

/// The block's `spv.Label`, or null.
LabelOp findLabel(Block &block);

/// The block's `spv.SelectionMerge` or `spv.LoopMerge`, or null.
Operation *findMerge(Block &block);

/// The tags that a merge op names. A selection has no continue target.
StringAttr getMergeTag(Operation *merge);
StringAttr getContinueTag(Operation *merge);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_H
