//===- SplitBranches.cpp - Splits oversized switches and phis -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SPLITBRANCHESPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

/// Makes a chain of switches, each the default of the one before.
static void splitSwitch(LLVM::SwitchOp whole, size_t limit) {
  auto values = llvm::to_vector(whole.getCaseValuesAttr().getValues<APInt>());
  auto targets = llvm::to_vector(whole.getCaseDestinations());
  auto operands = llvm::to_vector_of<ValueRange>(whole.getCaseOperands());
  OpBuilder builder(whole);
  for (size_t first = 0; first < values.size(); first += limit) {
    size_t count = std::min(limit, values.size() - first);
    bool isLast = first + count == values.size();
    Block *next = isLast ? whole.getDefaultDestination() : new Block;
    if (!isLast)
      next->insertAfter(builder.getInsertionBlock());
    LLVM::SwitchOp::create(builder, whole.getLoc(), whole.getValue(), next,
                           isLast ? ValueRange(whole.getDefaultOperands())
                                  : ValueRange(),
                           ArrayRef(values).slice(first, count),
                           ArrayRef(targets).slice(first, count),
                           ArrayRef(operands).slice(first, count));
    builder.setInsertionPointToEnd(next);
  }
  whole.erase();
}

/// Leads the edges into `block` through funnels, until few enough are left.
static void splitPhis(Block *block, size_t limit) {
  Location location = block->front().getLoc();
  OpBuilder builder(location.getContext());
  while (llvm::hasNItemsOrMore(block->getUses(), limit + 1)) {
    auto edges = llvm::to_vector(llvm::make_pointer_range(block->getUses()));
    Block *funnel = nullptr;
    for (auto [index, edge] : llvm::enumerate(edges)) {
      if (index % limit == 0) {
        funnel = builder.createBlock(
            block, block->getArgumentTypes(),
            SmallVector<Location>(block->getNumArguments(), location));
        LLVM::BrOp::create(builder, location, funnel->getArguments(), block);
      }
      edge->set(funnel);
    }
  }
}

namespace {

struct SplitBranchesPass : spv::impl::SplitBranchesPassBase<SplitBranchesPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    size_t most = std::clamp<unsigned>(limit, 2, spvk::kMaxSwitchCases);
    spv::forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions) {
        for (Block &block : function.getBody())
          if (auto branch = dyn_cast<LLVM::SwitchOp>(block.back());
              branch && branch.getCaseDestinations().size() > most)
            splitSwitch(branch, most);
        for (Block &block : function.getBody())
          if (!block.args_empty())
            splitPhis(&block, most);
      }
    });
    return success();
  }
};

} // namespace
