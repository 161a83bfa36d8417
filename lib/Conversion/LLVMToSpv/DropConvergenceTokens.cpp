//===- DropConvergenceTokens.cpp - Removes convergence tokens -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_DROPCONVERGENCETOKENSPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"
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

namespace {

struct DropConvergenceTokensPass
    : spv::impl::DropConvergenceTokensPassBase<DropConvergenceTokensPass> {
  void runOnOperation() override {
    SmallVector<Operation *> tokens;
    getOperation().walk([&](LLVM::CallIntrinsicOp call) {
      if (call.getIntrin().starts_with("llvm.experimental.convergence."))
        tokens.push_back(call);
    });
    for (Operation *token : tokens)
      for (Operation *user : llvm::to_vector(token->getUsers()))
        llvm::TypeSwitch<Operation *>(user)
            .Case<LLVM::CallOp, LLVM::CallIntrinsicOp>(
                [](auto call) { dropBundles(call); });
    for (Operation *token : tokens)
      if (token->use_empty())
        token->erase();
  }
};

} // namespace
