//===- Requirements.h - What a module needs to declare ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_TRANSFORMS_REQUIREMENTS_H
#define SPVDIALECT_DIALECT_TRANSFORMS_REQUIREMENTS_H

#include "SpvDialect/Dialect/Transforms/TargetEnv.h"

namespace mlir::spv {
class ModuleOp;

/// Sets the module's version, capabilities and extensions to the least that it
/// needs within `target`, and completes its entry points' interface lists. With
/// `explain`, a remark at an op gives the reason for each.
LogicalResult inferRequirements(ModuleOp module, const TargetEnv &target,
                                bool explain = false);

/// Reports an op that needs more than its module declares.
LogicalResult verifyRequirements(ModuleOp module);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_TRANSFORMS_REQUIREMENTS_H
