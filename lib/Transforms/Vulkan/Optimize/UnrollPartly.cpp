//===- UnrollPartly.cpp - Overlaps the loads of several iterations --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop that only sums up what it loads waits for each load in turn. With four
// iterations in one block, the driver starts all their loads together.
//
//   head:  if (over four iterations remain) { body; body; body; body; goto head
//   } loop:  body; if (more) goto loop
//
// The old loop always runs last, so the code after it still gets its values.
//
//===----------------------------------------------------------------------===//

#include "Computations.h"

#include "SpvDialect/Kernel/Analysis/Loops.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::spv {
#define GEN_PASS_DEF_UNROLLPARTLYPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

constexpr unsigned kCopies = 4, kMaxOps = 48;

/// Whether `body` is short, reads a buffer, and otherwise only computes.
static bool waitsForLoads(Block &body, const Computations &computations) {
  bool readsBuffer = false;
  uint64_t size = 0;
  for (Operation &op : body.without_terminator()) {
    auto load = dyn_cast<LLVM::LoadOp>(op);
    if (load ? !hasSingleEffect<MemoryEffects::Read>(load)
             : !computations.contains(&op))
      return false;
    size += estimateSize(op, computations.graph);
    readsBuffer |=
        load && llvm::is_contained({kStorageBufferSpace, kGlobalSpace},
                                   getSpace(load.getAddr()));
  }
  return readsBuffer && size <= kMaxOps;
}

/// Whether the next kCopies tests all go on, if the phi is now `value`.
static Value emitHasRoom(Emitter &emit, const Counter &counter, Value value) {
  if (counter.isTestedAfterStep)
    value = emit.add(value, counter.step);
  Value bound = counter.bound;
  if (std::optional<APInt> known = getConstant(bound))
    bound = emit.constant(bound.getType(), *known);
  Value isFar = emit.ugt(emit.sub(bound, value), counter.step * (kCopies - 1));
  return counter.predicate == Predicate::ne
             ? isFar
             : emit.bitAnd(emit.compare(counter.predicate, value, bound),
                           isFar);
}

static void unroll(const Loop &loop, const Counter &counter) {
  Block *body = loop.header;
  Emitter emit(body->getTerminator());
  SmallVector<Location> locations(body->getNumArguments(), emit.getLoc());
  Block *head = emit.createBlock(body, body->getArgumentTypes(), locations);
  Block *copies = emit.createBlock(body);
  SmallVector<Value> state(head->getArguments());
  Operation *exit = body->getTerminator();
  IRMapping mapping;
  for (unsigned copy = 0; copy < kCopies; ++copy) {
    mapping.map(body->getArguments(), state);
    for (Operation &op : body->without_terminator()) {
      // The copies share their constants, and have no test.
      bool isShared = copy > 0 && op.hasTrait<OpTrait::ConstantLike>();
      bool isTest =
          op.hasOneUse() && &*op.use_begin() == &exit->getOpOperand(0);
      if (!isShared && !isTest)
        emit.clone(op, mapping);
    }
    for (auto [value, phi] : llvm::zip_equal(state, body->getArguments()))
      value = mapping.lookupOrDefault(loop.getNext(phi).get());
  }
  emit.create<LLVM::BrOp>(state, head);

  emit.setInsertionPointToEnd(head);
  Value hasRoom =
      emitHasRoom(emit, counter, head->getArgument(counter.phi.getArgNumber()));
  emit.create<LLVM::CondBrOp>(hasRoom, copies, ValueRange(), body,
                              head->getArguments());
  loop.entry->set(head);
}

namespace {
struct UnrollPartly : impl::UnrollPartlyPassBase<UnrollPartly> {
  LogicalResult run(ModuleOp module) override {
    CallGraph graph(module);
    Computations computations(graph);
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions)
        for (const Loop &loop : findSmallLoops(function)) {
          if (loop.header != loop.latch || loop.hasUnrollHint() ||
              !waitsForLoads(*loop.header, computations))
            continue;
          std::optional<Counter> counter = loop.getCounter();
          if (counter && getWidth(counter->phi) == 32 &&
              counter->step.isIntN(16) &&
              llvm::is_contained(
                  {Predicate::ne, Predicate::slt, Predicate::ult},
                  counter->predicate))
            unroll(loop, *counter);
        }
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv
