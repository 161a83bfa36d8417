//===- Passes.h - The front end for AMDGPU ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_AMDGPU_PASSES_H
#define SPVDIALECT_CONVERSION_AMDGPU_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/AMDGPU/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_AMDGPU_PASSES_H
