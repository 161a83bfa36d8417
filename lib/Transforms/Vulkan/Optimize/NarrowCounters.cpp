//===- NarrowCounters.cpp - Gives loops counters of 32 bits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For a target with 64-bit pointers, LLVM widens a loop's `int` counter. A GPU
// then needs two instructions for each step and each test, and its driver
// unrolls the loop less. A counter that stays between its start and its bound
// needs only 32 bits if those two do.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Loops.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::spv {
#define GEN_PASS_DEF_NARROWCOUNTERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

using llvm::ConstantRange;

/// With so small a step, a counter that misses its bound needs over 2^44 steps
/// to come round to it.
constexpr unsigned kMaxStepBits = 20;

namespace {
class CounterNarrower {
public:
  void narrow(const Loop &loop, const Counter &counter);

private:
  ConstantRange getRange(Value value, unsigned depth = 4);

  /// The counters that have been narrowed, as the old users see them.
  DenseMap<Value, ConstantRange> counterRanges;
};
} // namespace

ConstantRange CounterNarrower::getRange(Value value, unsigned depth) {
  if (std::optional<APInt> known = getConstant(value))
    return *known;
  if (auto found = counterRanges.find(value); found != counterRanges.end())
    return found->second;
  unsigned width = getWidth(value);
  ConstantRange any = ConstantRange::getFull(width);
  if (!value.getDefiningOp() || depth == 0)
    return any;
  Operation *op = value.getDefiningOp();
  auto of = [&](unsigned index) {
    return getRange(op->getOperand(index), depth - 1);
  };
  using namespace LLVM;
  return llvm::TypeSwitch<Operation *, ConstantRange>(op)
      .Case([&](SExtOp) { return of(0).signExtend(width); })
      .Case([&](ZExtOp extension) {
        ConstantRange range = of(0);
        // With this flag, a negative number gives poison.
        if (unsigned from = range.getBitWidth(); extension.getNonNeg())
          range = range.intersectWith(
              {APInt::getZero(from), APInt::getSignedMinValue(from)});
        return range.zeroExtend(width);
      })
      .Case([&](AddOp) { return of(0).add(of(1)); })
      .Case([&](MulOp) { return of(0).multiply(of(1)); })
      .Case([&](AndOp) { return of(0).binaryAnd(of(1)); })
      .Case([&](OrOp) { return of(0).binaryOr(of(1)); })
      .Case([&](ShlOp) { return of(0).shl(of(1)); })
      .Case([&](LShrOp) { return of(0).lshr(of(1)); })
      .Case([&](AShrOp) { return of(0).ashr(of(1)); })
      .Case([&](SelectOp) { return of(1).unionWith(of(2)); })
      .Default(any);
}

void CounterNarrower::narrow(const Loop &loop, const Counter &counter) {
  BlockArgument phi = counter.phi;
  const APInt &step = counter.step;
  OpOperand &start = loop.getStart(phi), &next = loop.getNext(phi);
  // A loop that misses its bound would count through all 64 bits. That cannot
  // be told from a loop that never ends, unless something else ends it.
  bool meetsBound = counter.predicate == Predicate::ne;
  bool staysBelow = counter.isTestedAfterStep && step.isStrictlyPositive() &&
                    (counter.predicate == Predicate::slt ||
                     counter.predicate == Predicate::ult);
  ConstantRange first = getRange(start.get()), last = getRange(counter.bound);
  bool startsBelow =
      step.isOne() && first.getSignedMax().slt(last.getSignedMin());
  if (meetsBound ? !startsBelow && !loop.leavesOnlyAtLatch() : !staysBelow)
    return;
  ConstantRange both = first.unionWith(last, ConstantRange::Signed);
  if (both.isEmptySet())
    return;
  ConstantRange range =
      ConstantRange::getNonEmpty(both.getSignedMin(), both.getSignedMax() + 1);
  bool isSigned =
      range.getMinSignedBits() <= 32 && counter.predicate != Predicate::ult;
  if (!isSigned && range.getActiveBits() > 32)
    return;

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(phi.getUses()));
  Emitter atHeader(&loop.header->front());
  phi.setType(atHeader.getI32Type());
  Value wide = atHeader.resize(phi, 64, isSigned);
  counterRanges.try_emplace(wide, range);
  for (OpOperand *use : uses)
    use->set(wide);

  LLVM::CondBrOp branch = loop.getExitTest(loop.latch);
  Emitter atEntry(start.getOwner()), atLatch(branch);
  start.set(atEntry.resize(start.get(), 32));
  next.set(atLatch.add(phi, step.trunc(32)));
  Value bound = atEntry.resize(counter.bound, 32);
  Value tested = counter.isTestedAfterStep ? next.get() : phi;
  Predicate predicate = withSign(counter.predicate, isSigned);
  // Where the last step may overflow, the test looks at the counter before it.
  APInt beyond = range.getSignedMax() + step;
  if (staysBelow && !(isSigned ? beyond.isSignedIntN(32) : beyond.isIntN(32))) {
    APInt least = isSigned ? APInt::getSignedMinValue(32) : APInt::getZero(32);
    bound = atEntry.pick(withSign(Predicate::sgt, isSigned), bound,
                         least + step.trunc(32));
    bound = atEntry.sub(bound, step.trunc(32));
    tested = phi;
  }
  branch.getConditionMutable().assign(atLatch.compare(
      branch.getTrueDest() == loop.header ? predicate : invert(predicate),
      tested, bound));
}

namespace {
struct NarrowCounters : impl::NarrowCountersPassBase<NarrowCounters> {
  LogicalResult run(ModuleOp module) override {
    forEachShare(module, [](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions) {
        CounterNarrower narrower;
        for (const Loop &loop : findSmallLoops(function))
          if (std::optional<Counter> counter = loop.getCounter();
              counter && getWidth(counter->phi) == 64 &&
              counter->step.isSignedIntN(kMaxStepBits))
            narrower.narrow(loop, *counter);
      }
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv
