//===- HoistLoopFences.cpp - Relaxes compare-exchange loops ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// lavapipe 22 runs the fences of an atomic as if they were group barriers, and
// abandons the subgroups that reach more of them than another did. A loop that
// retries a compare-exchange reaches any number of them. If it accesses nothing
// else, one fence before it and one after it order just as much.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_HOISTLOOPFENCESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

using LLVM::AtomicOrdering;

/// Whether `op` is a compare-exchange with fences, in a block that branches to
/// itself and has no other effects.
static bool isAloneInLoop(Operation *op) {
  auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op);
  if (!exchange ||
      std::max(exchange.getSuccessOrdering(), exchange.getFailureOrdering()) ==
          AtomicOrdering::monotonic)
    return false;
  Block *block = op->getBlock();
  auto areHarmless = [](auto begin, auto end) {
    return std::all_of(std::next(begin), end, [](Operation &other) {
      return isMemoryEffectFree(&other);
    });
  };
  // Looking outward from `op` stops at the next access, and so stays linear.
  return llvm::is_contained(block->getSuccessors(), block) &&
         areHarmless(op->getIterator(), block->end()) &&
         areHarmless(op->getReverseIterator(), block->rend());
}

namespace {
struct HoistLoopFences
    : RewritingPass<impl::HoistLoopFencesPassBase<HoistLoopFences>> {
  Outcome rewrite(ModuleOp module) override {
    return expandOps(module, isAloneInLoop, [](Emitter &emit, Operation *op) {
      auto exchange = cast<LLVM::AtomicCmpXchgOp>(op);
      auto fence = [&](AtomicOrdering ordering) {
        emit.create<LLVM::FenceOp>(ordering, exchange.getSyncscopeAttr());
      };
      Block *loop = op->getBlock();
      AtomicOrdering success = exchange.getSuccessOrdering();
      bool releases = success >= AtomicOrdering::release;
      bool acquires =
          exchange.getFailureOrdering() != AtomicOrdering::monotonic ||
          (success != AtomicOrdering::monotonic &&
           success != AtomicOrdering::release);
      for (Block *before : loop->getPredecessors()) {
        emit.setInsertionPoint(before->getTerminator());
        if (releases && before != loop)
          fence(AtomicOrdering::release);
      }
      for (Block *after : loop->getSuccessors()) {
        emit.setInsertionPointToStart(after);
        if (acquires && after != loop)
          fence(AtomicOrdering::acquire);
      }
      exchange.setSuccessOrdering(AtomicOrdering::monotonic);
      exchange.setFailureOrdering(AtomicOrdering::monotonic);
      return Rewrite::keep();
    });
  }
};
} // namespace
} // namespace mlir::spv
