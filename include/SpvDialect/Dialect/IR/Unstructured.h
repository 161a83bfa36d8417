//===- Unstructured.h - A shader's function before it is structurized -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Such a function has any graph and no merge ops. It verifies, prints and
// parses, but only `--spv-structurize` can make it fit for a binary.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_UNSTRUCTURED_H
#define SPVDIALECT_DIALECT_IR_UNSTRUCTURED_H

#include "llvm/ADT/StringRef.h"

namespace mlir::spv {

/// A unit attribute on the function.
inline constexpr llvm::StringLiteral kUnstructuredAttrName = "spv.unstructured";

/// On a branch back to a loop's header: the loop control mask and its
/// parameters, as an array of i32.
inline constexpr llvm::StringLiteral kLoopControlAttrName = "spv.loop_control";

/// The set of the `spv.ExtInst` ops that stand for convergence tokens. A block
/// that uses a token lies in just those loops that hold its definition.
inline constexpr llvm::StringLiteral kConvergenceSet = "spv.convergence";
enum class ConvergenceMarker : uint8_t { Define, Use };

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_UNSTRUCTURED_H
