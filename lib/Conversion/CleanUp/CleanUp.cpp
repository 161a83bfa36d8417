//===- CleanUp.cpp - Removes what is redundant, in one walk ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// Blocks are visited in the preorder of the dominator tree, so an operation's
// operands are final when it is reached. It is then folded, or replaced by an
// equal one that dominates it. A function gets a second walk only if
// a branch was folded, which leaves phis with one value.
//
//===----------------------------------------------------------------------===//

#include "CleanUp.h"

#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Conversion/CleanUp/Passes.h"
#include "SpvDialect/Conversion/Parallel.h"
#include "SpvDialect/Conversion/ShaderForm.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/DepthFirstIterator.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CLEANUPPASS
#include "SpvDialect/Conversion/CleanUp/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::clean_up;

static bool isNumeric(Type type) {
  return isa<IntegerType, FloatType, VectorType>(type);
}

static bool isPureCall(LLVM::CallIntrinsicOp call) {
  if (Type type = call->getResult(0).getType();
      (!isNumeric(type) && !isa<LLVM::LLVMArrayType>(type)) ||
      !llvm::all_of(call->getOperandTypes(), isNumeric))
    return false;
  const spv::InstInfo *info = spv::getCalledInstruction(call);
  if (!info)
    return spv::getReadVariable(call);
  if (info->set != spv::InstructionSet::Core)
    return true;
  // The dialect may register its ops only when it is asked for them.
  auto *dialect = call.getContext()->getLoadedDialect<spv::SpvDialect>();
  return dialect && info->form == spv::Form::Local &&
         dialect->getOpName(info->inst)
             .hasTrait<OpTrait::AlwaysSpeculatableImplTrait>();
}

bool spv::clean_up::isComputation(Operation *op) {
  if (op->getNumResults() != 1)
    return false;
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return isPureCall(call);
  return !isa<LLVM::LoadOp>(op) && isMemoryEffectFree(op);
}

bool spv::clean_up::hasPlainEdges(Block *block) {
  return llvm::all_of(block->getUsers(),
                      llvm::IsaPred<LLVM::BrOp, LLVM::CondBrOp>);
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
  bool dominates(Value value, Block *block) const;
  void joinBlocks();

  /// The last operation with some hash, and its block's depth in the tree.
  struct Candidate {
    Operation *op = nullptr;
    size_t depth = 0;
  };
  DenseMap<uint64_t, Candidate> candidates;
  /// Of the graph before any branch was folded.
  DominanceInfo dominance;
  /// From the entry to the current block.
  SmallVector<Block *> dominators;
  SmallVector<Block *> visited;
  bool hasLostEdges = false;
  /// Convergence markers say where a block must end, and a buffer that is
  /// picked from an array is no operand of the address in it.
  bool hasMarkers = false, picksBuffers = false;
};
} // namespace

/// An equal value that dominates `op`, or else its own result.
Value Cleaner::share(Operation *op) {
  Value result = op->getResult(0);
  // A null pointer takes its pointee from its uses.
  bool isPointer = isa<LLVM::LLVMPointerType>(result.getType());
  if (isPointer
          ? picksBuffers ||
                !isa<LLVM::AddressOfOp, LLVM::GEPOp, LLVM::AddrSpaceCastOp>(op)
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
  std::optional<APInt> condition = getInteger(branch.getCondition());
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
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op)) {
    hasMarkers |= call.getIntrin() == spv::kDefineTokenIntrinsic;
    picksBuffers |= call.getIntrin() == spv::kPickBufferIntrinsic;
  }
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

/// The one value that all edges give to `phi`, or null.
static Value getOnlyIncoming(BlockArgument phi) {
  Value only;
  for (BlockOperand &edge : phi.getOwner()->getUses()) {
    Value incoming =
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber())[phi.getArgNumber()];
    if (incoming == phi)
      continue;
    if (only && only != incoming)
      return nullptr;
    only = incoming;
  }
  return only;
}

/// The only value of a phi does, unless a folded branch has cut `block` off.
bool Cleaner::dominates(Value value, Block *block) const {
  return !hasLostEdges ||
         dominance.properlyDominates(value.getParentBlock(), block);
}

void Cleaner::visit(Block *block, unsigned depth) {
  dominators.truncate(depth);
  dominators.push_back(block);
  visited.push_back(block);
  if (depth > 0 && !block->args_empty() && hasPlainEdges(block))
    for (BlockArgument phi : block->getArguments())
      if (Value only = getOnlyIncoming(phi); only && dominates(only, block))
        phi.replaceAllUsesWith(only);
  for (Operation &op : llvm::make_early_inc_range(*block))
    visit(&op);
}

/// In preorder each operation moves at most once.
void Cleaner::joinBlocks() {
  for (Block *block : visited) {
    while (auto jump =
               block->empty() ? nullptr : dyn_cast<LLVM::BrOp>(block->back())) {
      Block *next = jump.getDest();
      if (!next->hasOneUse() || jump.getLoopAnnotationAttr())
        break;
      for (auto [phi, incoming] :
           llvm::zip_equal(next->getArguments(), jump.getOperands()))
        phi.replaceAllUsesWith(incoming);
      jump.erase();
      block->getOperations().splice(block->end(), next->getOperations());
    }
  }
  for (Block *block : visited)
    if (block->empty())
      block->erase();
}

bool Cleaner::run(Region &body) {
  if (body.hasOneBlock()) {
    visit(&body.front(), 0);
    eraseDeadValues(body);
    return false;
  }
  for (DominanceInfoNode *node :
       llvm::depth_first(dominance.getRootNode(&body)))
    visit(node->getBlock(), node->getLevel());

  if (hasLostEdges || !llvm::hasNItems(body, visited.size())) {
    IRRewriter rewriter(body.getContext());
    (void)eraseUnreachableBlocks(rewriter, body);
    DenseSet<Block *> left(llvm::from_range, llvm::make_pointer_range(body));
    llvm::erase_if(visited, [&](Block *each) { return !left.contains(each); });
  }
  if (!hasMarkers)
    joinBlocks();
  eraseDeadValues(body);
  return hasLostEdges;
}

namespace {
struct CleanUpPass : spv::impl::CleanUpPassBase<CleanUpPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<spv::SpvDialect>();
  }
  void runOnOperation() override {
    spv::forEachShare(getOperation(), [](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions)
        if (Cleaner().run(function.getBody()))
          Cleaner().run(function.getBody());
    });
  }
};
} // namespace
