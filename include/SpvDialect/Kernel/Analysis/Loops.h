//===- Loops.h - Small loops and their counters -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_LOOPS_H
#define SPVDIALECT_KERNEL_ANALYSIS_LOOPS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

/// The comparison that holds exactly where `predicate` does not.
LLVM::ICmpPredicate invert(LLVM::ICmpPredicate predicate);

/// A phi that grows by a constant. Its loop goes on while `phi predicate bound`
/// holds at the latch.
struct Counter {
  BlockArgument phi;
  APInt step;
  LLVM::ICmpPredicate predicate;
  Value bound;
  /// Whether the test is of `phi + step` instead.
  bool isTestedAfterStep;
};

/// A loop with one edge into it and one edge back.
struct Loop {

  /// What a phi of the header starts with, and what each iteration gives it.
  OpOperand &getStart(BlockArgument phi) const;
  OpOperand &getNext(BlockArgument phi) const;

  std::optional<Counter> getCounter() const;

  /// The branch that ends `block`, if it chooses between staying and leaving.
  LLVM::CondBrOp getExitTest(Block *block) const;

  /// Whether the latch is the only block that leads out.
  bool leavesOnlyAtLatch() const;

  /// Whether something already says how to unroll this loop.
  bool hasUnrollHint() const;
  /// Asks the driver to unroll it.
  void hintUnrolling() const;

  Block *header, *latch;
  BlockOperand *entry, *backEdge;
  llvm::SmallSetVector<Block *, 8> blocks;
};

/// The loops of `function` that have up to 128 blocks, each before those in it.
/// The bound keeps a deep nest from taking quadratic time, as LoopInfo would.
SmallVector<Loop, 2> findSmallLoops(LLVM::LLVMFuncOp function);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_LOOPS_H
