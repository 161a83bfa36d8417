//===- BlockOrder.h - The order in which lanes run blocks -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_WARPS_BLOCKORDER_H
#define SPVDIALECT_LIB_TRANSFORMS_WARPS_BLOCKORDER_H

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"

namespace mlir::spv::warps {

/// Lists a function's blocks so that each loop is in one piece, followed by a
/// step for its end. If a back edge is taken to lead to that step, all edges
/// lead forwards. Lanes then reconverge wherever they can, provided that those
/// at the earliest step always go first.
class BlockOrder {
public:
  /// A block, or else the end of a loop.
  struct Step {
    Block *block = nullptr;
    CFGLoop *loop = nullptr;
  };

  /// Erases the blocks that cannot run.
  explicit BlockOrder(LLVM::LLVMFuncOp function);

  ArrayRef<Step> getSteps() const { return steps; }
  unsigned getPosition(Block *block) const { return positions.at(block); }
  /// The position that an edge leads to. It lies backwards only in a cycle with
  /// several entries.
  unsigned follow(Block *from, Block *to) const;
  /// The innermost loop around `block`, or null.
  CFGLoop *getLoop(Block *block) const {
    return loops ? loops->getLoopFor(block) : nullptr;
  }

private:
  DominanceInfo dominance;
  std::optional<CFGLoopInfo> loops;
  SmallVector<Step> steps;
  DenseMap<Block *, unsigned> positions;
  DenseMap<CFGLoop *, unsigned> ends;
};

} // namespace mlir::spv::warps

#endif // SPVDIALECT_LIB_TRANSFORMS_WARPS_BLOCKORDER_H
