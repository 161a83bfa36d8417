//===- BasicOps.h - Loads the dialect with few ops --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_BASICOPS_H
#define SPVDIALECT_DIALECT_IR_BASICOPS_H

#include "mlir/IR/MLIRContext.h"

namespace mlir::spv {

/// Like `SpvDialect::loadWithCommonOps`, but also leaves out the ops for
/// images, queues and vendors, and the group ops other than the non-uniform
/// ones. Those, and GLSL's, are registered only if `forVulkan`.
void loadWithBasicOps(MLIRContext *context, bool forVulkan);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_BASICOPS_H
