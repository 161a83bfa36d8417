//===- Passes.h - The HLSL front end ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_HLSL_PASSES_H
#define SPVDIALECT_CONVERSION_HLSL_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"

/// Whether the module's triple is one for Vulkan, as HLSL's is.
bool isHLSL(mlir::ModuleOp module);

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_HLSL_PASSES_H
