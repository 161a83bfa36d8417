//===- CleanUp.h - The parts of the clean-up --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_CLEANUP_CLEANUP_H
#define SPVDIALECT_LIB_CONVERSION_CLEANUP_CLEANUP_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv::clean_up {

/// How far a fold looks back through a chain. The bound keeps the pass linear.
inline constexpr unsigned kLookBack = 32;

/// The value of a scalar integer constant.
std::optional<APInt> getInteger(Value value);

/// A simpler value that equals the result of `op`, or null. The op that it
/// makes for that, if any, comes right before `op`.
Value fold(Operation *op);
/// The same for the ops that take vectors apart and put them together.
Value foldLanes(Operation *op);
/// The same for structs and arrays.
Value foldMembers(Operation *op);

/// Whether the result of `op` depends only on its operands, and on which
/// invocation runs it.
bool isComputation(Operation *op);

/// Whether each edge into `block` is a branch whose operands are cheap to find
/// and to change, which those of a switch are not.
bool hasPlainEdges(Block *block);

/// Erases what no effect depends on, even in cycles of phis. All blocks must be
/// reachable.
void eraseDeadValues(Region &body);

} // namespace mlir::spv::clean_up

#endif // SPVDIALECT_LIB_CONVERSION_CLEANUP_CLEANUP_H
