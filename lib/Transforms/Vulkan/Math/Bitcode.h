//===- Bitcode.h - The embedded builtin library -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_BITCODE_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_BITCODE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::spv::library {

/// Imports the functions `names`, such as `sin_f32`, and those that they call.
/// Each is internal, gets `prefix` before its name and is at `location`. The
/// rest of the library is never parsed. Returns null after reporting an error.
OwningOpRef<ModuleOp> loadFunctions(ArrayRef<StringRef> names, StringRef prefix,
                                    Location location);

} // namespace mlir::spv::library

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_BITCODE_H
