//===- Passes.h - Passes for warps ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_WARPS_PASSES_H
#define SPVDIALECT_TRANSFORMS_WARPS_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Transforms/Warps/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_WARPS_PASSES_H
