//===- RespellConstantSums.cpp - Adds float constants with Fma ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When NVIDIA's driver adds two float constants, it may round a tie toward zero
// although the shader asks for ties to even. `a * 1 + b` is the same number at
// the same cost, fused or not, and comes out right.
//
// The driver finds more constants than this compiler does, for example in the
// first iteration of a loop. So the search here errs on the side of "constant".
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RESPELLCONSTANTSUMSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// The values that a driver may know, at least on one path or in one lane.
static SetVector<Value> findPossibleConstants(ModuleOp module) {
  SetVector<Value> known;
  SymbolTable symbols(module);
  DenseMap<Operation *, SmallVector<Value>> callResults;
  auto getCallee = [&](LLVM::CallOp call) {
    return symbols.lookup<LLVM::LLVMFuncOp>(call.getCallee().value_or(""));
  };
  for (Operation *op :
       findOps(module,
               llvm::IsaPred<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::CallOp>)) {
    if (auto call = dyn_cast<LLVM::CallOp>(op))
      llvm::append_range(callResults[getCallee(call)], call->getResults());
    else
      known.insert(op->getResult(0));
  }

  auto follow = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    unsigned number = use.getOperandNumber();
    if (auto branch = user->hasSuccessors() ? dyn_cast<BranchOpInterface>(user)
                                            : nullptr) {
      if (auto argument = branch.getSuccessorBlockArgument(number))
        known.insert(*argument);
    } else if (auto call = dyn_cast<LLVM::CallOp>(user)) {
      if (auto callee = getCallee(call); callee && !callee.isExternal())
        known.insert(callee.getArgument(number));
    } else if (isa<LLVM::ReturnOp>(user)) {
      known.insert_range(std::exchange(callResults[user->getParentOp()], {}));
    } else if (isa<LLVM::SelectOp>(user)) {
      if (number != 0)
        known.insert(user->getResult(0));
    } else if (isa<LLVM::InsertElementOp, LLVM::InsertValueOp,
                   LLVM::ShuffleVectorOp>(user)) {
      if (number < 2)
        known.insert(user->getResult(0));
    } else if (llvm::all_of(user->getOperands(), [&](Value operand) {
                 return known.contains(operand);
               })) {
      known.insert_range(user->getResults());
    }
  };
  for (size_t next = 0; next < known.size(); ++next)
    for (OpOperand &use : known[next].getUses())
      follow(use);
  return known;
}

namespace {
struct RespellConstantSums
    : RewritingPass<impl::RespellConstantSumsPassBase<RespellConstantSums>> {
  Outcome rewrite(ModuleOp module) override {
    auto isSum = [](Operation *op) {
      return isa<LLVM::FAddOp, LLVM::FSubOp>(op) &&
             getWidth(op->getResult(0)) == 32;
    };
    SmallVector<Operation *> sums = findOps(module, isSum);
    if (sums.empty())
      return Outcome::Unchanged;
    SetVector<Value> known = findPossibleConstants(module);
    auto isConstantSum = [&](Operation *op) {
      return isSum(op) && known.contains(op->getResult(0));
    };
    if (llvm::none_of(sums, isConstantSum))
      return Outcome::Unchanged;
    return expandOps(module, isConstantSum, [](Emitter &emit, Operation *op) {
      Value lhs = op->getOperand(0), rhs = op->getOperand(1);
      Value sign =
          emit.floatConstant(lhs.getType(), isa<LLVM::FAddOp>(op) ? 1.0 : -1.0);
      auto flags = cast<LLVM::FastmathFlagsInterface>(op).getFastmathAttr();
      return Rewrite(
          emit.create<LLVM::FMulAddOp>(rhs, sign, lhs, flags.getValue()));
    });
  }
};
} // namespace
} // namespace mlir::spv
