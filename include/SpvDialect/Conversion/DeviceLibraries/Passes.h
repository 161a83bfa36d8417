//===- Passes.h - The pass for vendors' libraries and C's -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_DEVICELIBRARIES_PASSES_H
#define SPVDIALECT_CONVERSION_DEVICELIBRARIES_PASSES_H

#include "SpvDialect/Kernel/IR/Pass.h"

namespace mlir::spv {

#define GEN_PASS_DECL
#include "SpvDialect/Conversion/DeviceLibraries/Passes.h.inc"

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_DEVICELIBRARIES_PASSES_H
