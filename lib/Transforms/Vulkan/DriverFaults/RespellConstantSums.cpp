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

#include "Matchers.h"

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RESPELLCONSTANTSUMSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// The results of `ops`, and all that a driver can see them computed from.
static SetVector<Value> findInputs(ArrayRef<Operation *> ops,
                                   CallGraph &graph) {
  SetVector<Value> inputs;
  for (Operation *op : ops)
    inputs.insert(op->getResult(0));
  std::optional<CallGraph::Callers> callers;
  DenseSet<Operation *> entered;
  for (size_t next = 0; next < inputs.size(); ++next) {
    Value value = inputs[next];
    Operation *op = value.getDefiningOp();
    if (isPhi(value)) {
      for (OpOperand *incoming : getIncoming(value))
        inputs.insert(incoming->get());
    } else if (!op) {
      if (!callers)
        callers = graph.findCallers();
      for (LLVM::CallOp call :
           (*callers)[value.getParentBlock()->getParentOp()])
        inputs.insert(
            call.getOperand(cast<BlockArgument>(value).getArgNumber()));
    } else if (LLVM::LLVMFuncOp callee = graph.getCallee(op)) {
      if (entered.insert(callee).second)
        for (auto exit : callee.getOps<LLVM::ReturnOp>())
          inputs.insert(exit.getArg());
    } else if (!isa<LLVM::LoadOp>(op) || isOwnMemory(op->getOperand(0))) {
      inputs.insert_range(op->getOperands());
    }
  }
  return inputs;
}

/// Values that a driver may know, at least on one path or in one lane. The
/// answer is complete only for `sums`.
static SetVector<Value> findPossibleConstants(ModuleOp module,
                                              ArrayRef<Operation *> sums) {
  SetVector<Value> known;
  CallGraph graph(module);
  DenseMap<Operation *, SmallVector<Value>> callResults;
  for (Value input : findInputs(sums, graph)) {
    Operation *op = input.getDefiningOp();
    if (isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(op) ||
        (isa_and_present<LLVM::AddressOfOp>(op) && isOwnMemory(input)))
      known.insert(input);
    else if (isa_and_present<LLVM::CallOp>(op))
      callResults[graph.getCallee(op)].push_back(input);
  }

  auto follow = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    unsigned number = use.getOperandNumber();
    if (user->hasSuccessors()) {
      if (auto argument =
              cast<BranchOpInterface>(user).getSuccessorBlockArgument(number))
        known.insert(*argument);
    } else if (isa<LLVM::CallOp>(user)) {
      if (LLVM::LLVMFuncOp callee = graph.getCallee(user))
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
    SetVector<Value> known = findPossibleConstants(module, sums);
    llvm::erase_if(
        sums, [&](Operation *op) { return !known.contains(op->getResult(0)); });
    expandInParallel(sums, [](Emitter &emit, Operation *op) {
      Value lhs = op->getOperand(0), rhs = op->getOperand(1);
      Value sign =
          emit.floatConstant(lhs.getType(), isa<LLVM::FAddOp>(op) ? 1.0 : -1.0);
      auto flags = cast<LLVM::FastmathFlagsInterface>(op).getFastmathAttr();
      return Rewrite(
          emit.create<LLVM::FMulAddOp>(rhs, sign, lhs, flags.getValue()));
    });
    return sums.empty() ? Outcome::Unchanged : Outcome::Changed;
  }
};
} // namespace
} // namespace mlir::spv
