//===- EmulateIntegers.cpp - Emulates the widths that a target lacks ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most 64-bit values are indices, whose upper limb never reaches an effect.
// Taking pairs apart at block arguments lets dead-code elimination see that,
// also around loops.
//
//===----------------------------------------------------------------------===//

#include "IntegerSteps.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EMULATEINTEGERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// Reports the first op that needs a missing width for more than a value.
static LogicalResult checkOnlyValuesRemain(ModuleOp module,
                                           IntegerWidths widths) {
  TypeFinder missing([&](Type type) { return widths.lacks(type); });
  WalkResult result = module->walk([&](Operation *op) {
    if (!isa<spvk::SpvkDialect>(op->getDialect()) && !getAccess(op))
      return WalkResult::advance();
    Type type = missing.findInValues(op);
    if (!type)
      return WalkResult::advance();

    emitError(op->getLoc())
        << "'" << getDisplayName(op) << "' on " << type
        << " needs the capability Int" << getWidth(type)
        << ", which the target lacks; add +Int" << getWidth(type) << " to it";
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

static void removeDeadLimbs(ModuleOp module) {
  IRRewriter rewriter(module.getContext());

  Type limb = rewriter.getI32Type(), pair = LLVM::LLVMArrayType::get(limb, 2);

  // Each pair gets two more arguments, and is itself left unused.
  SmallVector<BlockArgument> pairs;
  module->walk([&](Block *block) {
    if (!block->isEntryBlock())
      llvm::copy_if(block->getArguments(), std::back_inserter(pairs),
                    [&](Value value) { return value.getType() == pair; });
  });
  for (BlockArgument argument : pairs) {
    Block *block = argument.getOwner();
    Value low = block->addArgument(limb, argument.getLoc());
    Value high = block->addArgument(limb, argument.getLoc());
    argument.replaceAllUsesWith(
        Emitter(&block->front()).compose(pair, {low, high}));
  }
  for (BlockArgument argument : pairs) {
    for (BlockOperand &edge : argument.getOwner()->getUses()) {
      SuccessorOperands passed = getEdgeOperands(edge);
      passed.append(
          Emitter(edge.getOwner()).members(passed[argument.getArgNumber()]));
    }
  }

  module->walk([&](LLVM::ExtractValueOp op) {
    if (op.getContainer().getType() == pair &&
        op.getContainer().getDefiningOp<LLVM::InsertValueOp>())
      op.replaceAllUsesWith(
          Emitter(op).member(op.getContainer(), op.getPosition()[0]));
  });
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    (void)runRegionDCE(rewriter, function->getRegions());
}

namespace {
struct EmulateIntegers
    : RewritingPass<impl::EmulateIntegersPassBase<EmulateIntegers>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    IntegerWidths widths(missingWidths);
    auto isMissingVector = [&](Type type) {
      return isa<VectorType>(type) && widths.lacks(type);
    };
    auto regroups = [&](Operation *op) {
      if (!isa<LLVM::BitcastOp>(op))
        return false;
      Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
      return !haveSameShape(from, to) &&
             (widths.lacks(from) || widths.lacks(to));
    };
    auto succeeds = [](Outcome outcome) { return outcome != Outcome::Failed; };

    // Division and conversions count bits, which shaders spell differently.
    if (!succeeds(expandOps(module, regroups, expandBitcast)) ||
        !succeeds(splitVectors(module, isMissingVector)) ||
        !succeeds(expandWideArithmetic(module, widths)) ||
        !succeeds(lowerShaderOperations(module, widths)) ||
        !succeeds(narrowSubgroupOperations(module, widths)) ||
        failed(checkOnlyValuesRemain(module, widths)) ||
        !succeeds(legalizeIntegers(module, widths)))
      return Outcome::Failed;
    if (widths.getLimbWidth() == 32)
      removeDeadLimbs(module);
    return Outcome::Changed;
  }
};
} // namespace

} // namespace mlir::spv::legalize
