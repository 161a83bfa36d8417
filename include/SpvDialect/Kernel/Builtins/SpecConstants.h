//===- SpecConstants.h - Specialization in LLVM IR --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_SPECCONSTANTS_H
#define SPVDIALECT_KERNEL_BUILTINS_SPECCONSTANTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::spv::builtins {

/// The metadata on a call of `__spirv_SpecConstant` that holds its name.
inline constexpr llvm::StringLiteral kSpecNameMetadata = "spirv.SpecName";

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_SPECCONSTANTS_H
