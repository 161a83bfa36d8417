//===- FlattenControlFlow.cpp - From scf regions to branches --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's patterns do the work, with two exceptions. Their loops test the
// counter after the step, which may have overflowed, and their switches compare
// only 32 bits.
//
//===----------------------------------------------------------------------===//

#include "FlattenControlFlow.h"

#include "Ranges.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using IntPredicate = arith::CmpIPredicate;

/// Restates a loop so that it tests its counter before the step:
///
///   if (i < end) do { body; again = i < end - step; i += step; } while (again)
///
/// The difference saturates, and is computed once.
static void testBeforeStep(scf::ForOp loop) {
  DeviceBuilder b(loop);
  Value end = loop.getUpperBound(), step = loop.getStep();
  IntPredicate less =
      loop.getUnsignedCmp() ? IntPredicate::ult : IntPredicate::slt;
  auto greater = loop.getUnsignedCmp() ? arith::AtomicRMWKind::maxu
                                       : arith::AtomicRMWKind::maxs;
  Value lowest = b.identity(greater, end.getType());
  Value limit = b.sub(b.combine(greater, end, b.add(lowest, step)), step);
  Value isEntered = b.compare(less, loop.getLowerBound(), end);

  auto scope = scf::ExecuteRegionOp::create(b, loop.getResultTypes());
  Region &region = scope.getRegion();
  region.takeBody(loop.getRegion());
  Block *body = &region.front();
  Block *exit =
      b.createBlock(&region, region.end(), loop.getResultTypes(),
                    SmallVector<Location>(loop.getNumResults(), loop.getLoc()));
  scf::YieldOp::create(b, exit->getArguments());
  auto branch = [&](Value runs, Value counter, ValueRange carried) {
    SmallVector<Value> arguments = {counter};
    llvm::append_range(arguments, carried);
    return cf::CondBranchOp::create(b, runs, body, arguments, exit, carried);
  };
  b.createBlock(body);
  branch(isEntered, loop.getLowerBound(), loop.getInitArgs());

  Operation *yield = body->getTerminator();
  b.setInsertionPoint(yield);
  Value counter = body->getArgument(0);
  Value again = b.compare(less, counter, limit);
  // An unrolling hint is such an attribute, and belongs on the back edge.
  branch(again, b.add(counter, step), yield->getOperands())
      ->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  yield->erase();
  replaceOp(loop, scope.getResults());
}

/// The cases that an index of this width can equal, with their numbers. With 32
/// bits, a number may be spelled as signed or as unsigned.
static SmallVector<std::pair<APInt, Region *>>
getPossibleCases(scf::IndexSwitchOp op, unsigned width) {
  SmallVector<std::pair<APInt, Region *>> cases;
  DenseSet<APInt> seen;
  for (auto [number, region] :
       llvm::zip_equal(op.getCases(), op.getCaseRegions())) {
    APInt bits = APInt(64, number).trunc(width);
    if ((llvm::isIntN(width, number) || llvm::isUIntN(width, number)) &&
        seen.insert(bits).second)
      cases.emplace_back(bits, &region);
  }
  return cases;
}

static void lowerSwitch(scf::IndexSwitchOp op, unsigned width) {
  DeviceBuilder b(op);
  auto cases = getPossibleCases(op, width);
  auto scope = scf::ExecuteRegionOp::create(b, op.getResultTypes());
  Region &body = scope.getRegion();
  b.createBlock(&body);
  auto adopt = [&](Region &region) {
    body.getBlocks().splice(body.end(), region.getBlocks());
    return &body.back();
  };
  SmallVector<APInt> numbers;
  SmallVector<Block *> targets;
  for (const auto &[number, region] : cases) {
    numbers.push_back(number);
    targets.push_back(adopt(*region));
  }
  Value selector =
      b.convert(op.getArg(), b.getIntegerType(width), /*isSigned=*/true);
  cf::SwitchOp::create(b, selector, adopt(op.getDefaultRegion()), ValueRange(),
                       numbers, targets,
                       SmallVector<ValueRange>(targets.size()));
  replaceOp(op, scope.getResults());
}

/// The op before `op` in the order of the text, without entering regions.
static Operation *getPrevious(Operation *op) {
  if (Operation *previous = op->getPrevNode())
    return previous;
  Block *block = op->getBlock()->getPrevNode();
  return block ? &block->back() : nullptr;
}

static bool cannotOverflow(scf::ForOp loop, const Ranges &ranges) {
  return ranges.lastStepFits(loop, ranges.getWidth(loop.getStep().getType()));
}

static DenseSet<Operation *> findSafeLoops(ModuleOp module,
                                           unsigned indexBitwidth) {
  Ranges ranges(indexBitwidth);
  DenseSet<Operation *> safe;
  for (Operation *op : orderByDominance(module)) {
    ranges.infer(op);
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && cannotOverflow(loop, ranges))
      safe.insert(op);
  }
  return safe;
}

void spv::device::flattenControlFlow(ModuleOp module, unsigned indexBitwidth) {
  for (Operation *op : collect<scf::IndexSwitchOp>(module))
    lowerSwitch(cast<scf::IndexSwitchOp>(op), indexBitwidth);
  DenseSet<Operation *> safeLoops = findSafeLoops(module, indexBitwidth);
  // The loops that an `scf.parallel` becomes are judged by their constants.
  Ranges constants(indexBitwidth);

  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(module.getContext());
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    // Each split of a block moves all that follows, so this goes backwards.
    // What replaces an op lies where the op was, and is visited next.
    Operation *done = &function.getFunctionBody().back().back();
    while (Operation *op = getPrevious(done)) {
      rewriter.setInsertionPoint(op);
      auto loop = dyn_cast<scf::ForOp>(op);
      if (loop && !safeLoops.erase(op) && !cannotOverflow(loop, constants))
        testBeforeStep(loop);
      else if (failed(applicator.matchAndRewrite(op, rewriter)))
        done = op;
    }
    joinBlocks(function.getFunctionBody());
  }
}
