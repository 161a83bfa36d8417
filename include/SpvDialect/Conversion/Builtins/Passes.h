//===- Passes.h - Passes that resolve builtins ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_BUILTINS_PASSES_H
#define SPVDIALECT_CONVERSION_BUILTINS_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/Builtins/Passes.h.inc"

/// Whether all that `module` declares are OpenCL C's builtins for work-items,
/// math, conversions, atomics and barriers, and it has no inline assembly
/// and no intrinsic of a target. Its lowering then needs no instruction for
/// images, groups or queues, and none of a vendor's.
bool callsOnlyBasicBuiltins(mlir::ModuleOp module);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_BUILTINS_PASSES_H
