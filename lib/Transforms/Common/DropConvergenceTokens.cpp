//===- DropConvergenceTokens.cpp - Removes convergence tokens -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_DROPCONVERGENCETOKENSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

/// A call that has a token has no other bundle that SPIR-V could use.
template <typename Call>
static void dropBundles(Call call) {
  int32_t &count = call.getProperties().operandSegmentSizes[1];
  call->eraseOperands(call->getNumOperands() - count, count);
  count = 0;
  call.setOpBundleSizes({});
  call.removeOpBundleTagsAttr();
}

/// Invocations may reconverge in the middle of a block, between the last use of
/// a loop's token and the first of an outer one. Ends the block there.
static void splitAtOtherTokens(ArrayRef<Operation *> tokens) {
  DenseMap<Operation *, Operation *> tokenOf;
  llvm::SetVector<Block *> blocks;
  for (Operation *token : tokens) {
    for (Operation *user : token->getUsers()) {
      if (user->getBlock() != token->getBlock()) {
        tokenOf[user] = token;
        blocks.insert(user->getBlock());
      }
    }
  }
  for (Block *block : blocks) {
    SmallVector<Operation *> ends;
    Operation *previous = nullptr;
    for (Operation &op : *block) {
      if (!tokenOf.contains(&op))
        continue;
      if (previous && tokenOf[previous] != tokenOf[&op])
        ends.push_back(previous);
      previous = &op;
    }
    for (Operation *end : llvm::reverse(ends)) {
      Block *rest = block->splitBlock(end->getNextNode());
      OpBuilder builder = OpBuilder::atBlockEnd(block);
      LLVM::BrOp::create(builder, end->getLoc(), rest);
    }
  }
}

/// Markers are ordinary ops, so that no later stage has to know of bundles.
static void addMarkers(Operation *token) {
  OpBuilder builder(token);
  Value definition;
  llvm::SmallPtrSet<Block *, 8> marked = {token->getBlock()};
  for (Operation *user : token->getUsers()) {
    if (!marked.insert(user->getBlock()).second)
      continue;
    if (!definition)
      definition = spvk::DefineTokenOp::create(builder, token->getLoc(),
                                               builder.getI32Type());
    builder.setInsertionPoint(user);
    spvk::UseTokenOp::create(builder, user->getLoc(), definition);
  }
}

namespace {

struct DropConvergenceTokensPass
    : spv::impl::DropConvergenceTokensPassBase<DropConvergenceTokensPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    SmallVector<Operation *> tokens = spv::findOps(module, [](Operation *op) {
      auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
      return call &&
             call.getIntrin().starts_with("llvm.experimental.convergence.");
    });
    if (leaveMarkers) {
      splitAtOtherTokens(tokens);
      llvm::for_each(tokens, addMarkers);
    }
    for (Operation *token : tokens)
      for (Operation *user : llvm::to_vector(token->getUsers()))
        llvm::TypeSwitch<Operation *>(user)
            .Case<LLVM::CallOp, LLVM::CallIntrinsicOp>(
                [](auto call) { dropBundles(call); });
    for (Operation *token : tokens)
      if (token->use_empty())
        token->erase();
    return success();
  }
};

} // namespace
