//===- CleanUp.cpp - Removes what is redundant, in one walk ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Blocks are visited in the preorder of the dominator tree, so an operation's
// operands are final when it is reached. It is then folded, or replaced by an
// equal one that dominates it. A function gets a second walk only if
// a branch was folded, which leaves phis with one value.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CLEANUPPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static bool isNumeric(Type type) {
  return isa<IntegerType, FloatType, VectorType>(type);
}

namespace {
class Cleaner {
public:
  /// Returns whether a branch was folded.
  bool run(Region &body);

private:
  void visit(Block *block, unsigned depth);
  void visit(Operation *op);
  void foldBranch(LLVM::CondBrOp branch);
  Value share(Operation *op);
  bool dominates(Value value) const;

  /// The last operation with some hash, and its block's depth in the tree.
  struct Candidate {
    Operation *op = nullptr;
    size_t depth = 0;
  };
  DenseMap<uint64_t, Candidate> candidates;
  /// From the entry to the current block, before any branch was folded.
  SmallVector<Block *> dominators;
  /// The depth of each block. Only a folded branch makes that needed.
  DenseMap<Block *, unsigned> depths;
  bool hasLostEdges = false;
  /// Convergence markers say where a block must end.
  bool hasMarkers = false;
};
} // namespace

/// An equal value that dominates `op`, or else its own result.
Value Cleaner::share(Operation *op) {
  Value result = op->getResult(0);
  // A null pointer takes its pointee from its uses.
  bool isPointer = isa<LLVM::LLVMPointerType>(result.getType());
  if (isPointer ? !isa<LLVM::AddressOfOp, LLVM::GEPOp, LLVM::AddrSpaceCastOp,
                       spvk::PickBufferOp>(op)
                : !isNumeric(result.getType()))
    return result;

  using Equivalence = OperationEquivalence;
  size_t hash = Equivalence::computeHash(op, Equivalence::directHashValue,
                                         Equivalence::ignoreHashValue,
                                         Equivalence::IgnoreLocations);
  // The map reserves the highest keys.
  Candidate &known = candidates[hash >> 1];
  // The structurizer would have to copy a pointer back to each other block.
  size_t least = isPointer ? dominators.size() - 1 : 0;
  if (known.op && known.depth >= least && known.depth < dominators.size() &&
      dominators[known.depth] == known.op->getBlock() &&
      Equivalence::isEquivalentTo(op, known.op, Equivalence::exactValueMatch,
                                  nullptr, Equivalence::IgnoreLocations))
    return known.op->getResult(0);
  known = {op, dominators.size() - 1};
  return result;
}

void Cleaner::foldBranch(LLVM::CondBrOp branch) {
  std::optional<APInt> condition = getConstant(branch.getCondition());
  if (!condition || branch.getLoopAnnotationAttr())
    return;
  unsigned taken = condition->isZero();
  OpBuilder builder(branch);
  LLVM::BrOp::create(builder, branch.getLoc(),
                     branch.getSuccessorOperands(taken).getForwardedOperands(),
                     branch->getSuccessor(taken));
  branch.erase();
  hasLostEdges = true;
}

void Cleaner::visit(Operation *op) {
  if (auto branch = dyn_cast<LLVM::CondBrOp>(op))
    return foldBranch(branch);
  hasMarkers |= isa<spvk::DefineTokenOp>(op);
  if (!isComputation(op) || op->use_empty())
    return;
  Operation *previous = op->getPrevNode();
  Value value = op->getRawDictionaryAttrs().empty() ? fold(op) : nullptr;
  if (!value)
    value = share(op);
  else if (op->getPrevNode() != previous)
    value = share(op->getPrevNode());
  if (value.getDefiningOp() != op) {
    op->getResult(0).replaceAllUsesWith(value);
    op->erase();
  }
}

/// Whether `value`, the only one that a phi of the current block gets,
/// dominates that block. It does unless a folded branch has cut the block off.
bool Cleaner::dominates(Value value) const {
  if (!hasLostEdges)
    return true;
  Block *home = value.getParentBlock();
  size_t depth = depths.lookup(home);
  return depth + 1 < dominators.size() && dominators[depth] == home;
}

void Cleaner::visit(Block *block, unsigned depth) {
  dominators.truncate(depth);
  dominators.push_back(block);
  if (depth > 0 && !block->args_empty() && hasPlainEdges(block))
    for (BlockArgument phi : block->getArguments())
      if (Value only = getOnlyIncoming(phi); only && dominates(only))
        phi.replaceAllUsesWith(only);
  for (Operation &op : llvm::make_early_inc_range(*block))
    visit(&op);
}

bool Cleaner::run(Region &body) {
  if (body.hasOneBlock()) {
    visit(&body.front(), 0);
    eraseDeadValues(body);
    return false;
  }
  auto order = getDominatorOrder(body);
  auto blocks = llvm::to_vector(llvm::make_first_range(order));
  for (auto [block, depth] : llvm::zip_equal(prefetchedBlocks(blocks),
                                             llvm::make_second_range(order))) {
    if (hasLostEdges && depths.empty())
      depths.insert_range(order);
    visit(block, depth);
  }

  if (hasLostEdges || !llvm::hasNItems(body, order.size()))
    (void)getLiveBlocks(cast<LLVM::LLVMFuncOp>(body.getParentOp()));
  if (!hasMarkers)
    joinBlocks(body);
  eraseDeadValues(body);
  return hasLostEdges;
}

namespace {
struct CleanUpPass : spv::impl::CleanUpPassBase<CleanUpPass> {

  LogicalResult run(ModuleOp module) override {
    spv::forEachShare(module, [](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions)
        if (Cleaner().run(function.getBody()))
          Cleaner().run(function.getBody());
    });
    return success();
  }
};
} // namespace
