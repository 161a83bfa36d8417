//===- FlowGraph.h - Orders of a function's blocks --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's blocks have no numbers, so LLVM's graph algorithms look each one up in
// a hash table, again and again. That dominates the time on a large function.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_FLOWGRAPH_H
#define SPVDIALECT_KERNEL_ANALYSIS_FLOWGRAPH_H

#include "mlir/IR/Region.h"

namespace mlir::spv {

/// The blocks that the entry of `body` reaches, in reverse post-order.
SmallVector<Block *> getReversePostOrder(Region &body);

/// The same blocks in the pre-order of their dominator tree, each with its
/// depth there.
SmallVector<std::pair<Block *, unsigned>> getDominatorOrder(Region &body);

/// Whether each operand in those blocks is defined before its use, on every
/// path. No op may have regions. Threads share the blocks.
bool definitionsDominateUses(Region &body);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_FLOWGRAPH_H
