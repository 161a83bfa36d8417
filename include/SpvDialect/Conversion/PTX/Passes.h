//===- Passes.h - Inline PTX and NVVM's intrinsics --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_PTX_PASSES_H
#define SPVDIALECT_CONVERSION_PTX_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/PTX/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_PTX_PASSES_H
