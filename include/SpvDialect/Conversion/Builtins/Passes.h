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

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_BUILTINS_PASSES_H
