//===- HintUnrolling.cpp - Asks the driver to unroll loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A private array can live in registers only if every index is a constant, and
// drivers unroll too little for that by themselves. All of them follow a hint,
// which keeps the binary small and this compile quick.
//
// A hint changes no result, so a loop's count may be a guess. It is found by
// running the loop's test on constants.
//
//===----------------------------------------------------------------------===//

#include "Computations.h"

#include "SpvDialect/Kernel/Analysis/Loops.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"

#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_HINTUNROLLINGPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// The most operations that a loop may unroll to. One that indexes a private
/// array gains far more than one that only saves its tests.
constexpr uint64_t kBudget = 2048, kBudgetWithArray = 8192;
constexpr uint64_t kMaxIterations = 128;

/// Stands for the size of a group, which the driver knows when it unrolls.
constexpr uint64_t kUsualGroupSize = 256;

namespace {
/// Runs the tests of loops on constants.
class Simulator {
public:
  Simulator(ArrayRef<Loop> loops, ArrayRef<uint32_t> groupSizeIds)
      : groupSizeIds(groupSizeIds) {
    for (const Loop &loop : loops)
      loopsByHeader[loop.header] = &loop;
  }

  /// Gives nothing if `loop` is not seen to end within `most` iterations.
  std::optional<uint64_t> count(const Loop &loop, uint64_t most);

  /// The loops around it whose phis the last count took at their start.
  llvm::SmallSetVector<const Loop *, 2> outerLoops;

private:
  std::optional<APInt> evaluate(Value value, unsigned depth = 5);
  std::optional<APInt> evaluate(BlockArgument phi, unsigned depth);

  ArrayRef<uint32_t> groupSizeIds;
  DenseMap<Block *, const Loop *> loopsByHeader;
  const Loop *current = nullptr;
  /// The phis of the current loop that its test depends on.
  llvm::SmallMapVector<BlockArgument, APInt, 2> phis;
};
} // namespace

std::optional<APInt> Simulator::evaluate(BlockArgument phi, unsigned depth) {
  if (auto *found = phis.find(phi); found != phis.end())
    return found->second;
  const Loop *loop = loopsByHeader.lookup(phi.getOwner());
  if (!loop || !loop->blocks.contains(current->header))
    return std::nullopt;
  std::optional<APInt> start = evaluate(loop->getStart(phi).get(), depth);
  if (loop != current)
    outerLoops.insert(loop);
  else if (start)
    phis[phi] = *start;
  return start;
}

std::optional<APInt> Simulator::evaluate(Value value, unsigned depth) {
  if (!value.getType().isInteger() || depth-- == 0)
    return std::nullopt;
  if (auto phi = dyn_cast<BlockArgument>(value))
    return evaluate(phi, depth);
  if (std::optional<APInt> known = getConstant(value))
    return known;
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast<spvk::SpecConstantOp>(op);
      constant && constant.getId() &&
      llvm::is_contained(groupSizeIds, getConstant(constant.getId())))
    return APInt(getWidth(value), kUsualGroupSize);

  SmallVector<APInt, 2> operands;
  for (Value operand : op->getOperands()) {
    std::optional<APInt> known = evaluate(operand, depth);
    if (!known)
      return std::nullopt;
    operands.push_back(*known);
  }
  return evaluateIntegers(op, operands);
}

std::optional<uint64_t> Simulator::count(const Loop &loop, uint64_t most) {
  current = &loop;
  phis.clear();
  outerLoops.clear();
  LLVM::CondBrOp test = loop.getExitTest(loop.latch);
  test = test ? test : loop.getExitTest(loop.header);
  for (uint64_t iterations = 1; test && iterations <= most; ++iterations) {
    std::optional<APInt> holds = evaluate(test.getCondition());
    if (!holds)
      break;
    if (!loop.blocks.contains(test->getSuccessor(holds->isZero())))
      return iterations;
    // In the first iteration, a step may lead to further phis.
    SmallVector<APInt, 2> next;
    while (next.size() < phis.size()) {
      BlockArgument phi = phis.begin()[next.size()].first;
      std::optional<APInt> value = evaluate(loop.getNext(phi).get());
      if (!value)
        return std::nullopt;
      next.push_back(*value);
    }
    for (auto [phi, value] : llvm::zip_equal(phis, next))
      phi.second = value;
  }
  return std::nullopt;
}

namespace {
/// What one run through a block holds, once its loops are unrolled.
struct Weight {
  uint64_t ops = 0;
  bool indexesArray = false;
};
} // namespace

static Weight weigh(Block &block, CallGraph &graph) {
  Weight weight;
  for (Operation &op : block) {
    weight.ops += estimateSize(op, graph);
    if (auto address = dyn_cast<LLVM::GEPOp>(op))
      weight.indexesArray |=
          llvm::is_contained({kPrivateSpace, kInvocationSpace},
                             getSpace(address)) &&
          !llvm::all_of(address.getDynamicIndices(), getConstant);
  }
  return weight;
}

static void hintLoops(LLVM::LLVMFuncOp function, CallGraph &graph,
                      ArrayRef<uint32_t> groupSizeIds) {
  SmallVector<Loop, 2> loops = findSmallLoops(function);
  Simulator simulator(loops, groupSizeIds);
  DenseMap<Block *, Weight> weights;
  // Each loop to unroll, with the outer ones that its count depends on.
  DenseMap<const Loop *, SmallVector<const Loop *, 2>> chosen;
  for (const Loop &loop : llvm::reverse(loops)) {
    if (loop.hasUnrollHint())
      continue;
    std::optional<uint64_t> count = simulator.count(loop, kMaxIterations);
    if (!count)
      continue;
    Weight total;
    for (Block *block : loop.blocks) {
      auto [entry, isNew] = weights.try_emplace(block);
      if (isNew)
        entry->second = weigh(*block, graph);
      total.ops += entry->second.ops;
      total.indexesArray |= entry->second.indexesArray;
    }
    if (total.ops * *count > (total.indexesArray ? kBudgetWithArray : kBudget))
      continue;
    for (Block *block : loop.blocks)
      weights[block].ops *= *count;
    chosen[&loop] = simulator.outerLoops.takeVector();
  }
  for (const Loop &loop : loops) {
    auto found = chosen.find(&loop);
    if (found != chosen.end() &&
        llvm::all_of(found->second,
                     [&](const Loop *outer) { return chosen.contains(outer); }))
      loop.hintUnrolling();
    else
      chosen.erase(&loop);
  }
}

namespace {
struct HintUnrolling : impl::HintUnrollingPassBase<HintUnrolling> {
  LogicalResult run(ModuleOp module) override {
    CallGraph graph(module);
    SmallVector<uint32_t> groupSizeIds;
    if (spvk::ABIAttr abi = spvk::kABI.get(module))
      if (const auto &ids = abi.getValue().groupSizeIds)
        llvm::append_range(groupSizeIds, *ids);
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions)
        hintLoops(function, graph, groupSizeIds);
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv
