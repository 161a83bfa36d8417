//===- FuseProducts.cpp - Joins products and sums that may contract -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A shader can only allow a driver to fuse and to reassociate at once. LLVM's
// `contract` allows just the fusing, so such operations are translated as
// strict ones, and this pass does the fusing that the driver then may not do.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_FUSEPRODUCTSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

using LLVM::FastmathFlags;

static FastmathFlags getFlags(Operation *op) {
  return cast<LLVM::FastmathFlagsInterface>(op).getFastmathAttr().getValue();
}

/// Whether `op` adds a zero whose sign matters. lavapipe 22 drops such a term
/// from an `Fma`, whereas a later pass makes a plain sum with zero exact.
static bool addsSignedZero(Operation *op) {
  auto isZero = [](Value term) {
    return matchPattern(term, m_AnyZeroFloat()) ||
           term.getDefiningOp<LLVM::ZeroOp>();
  };
  if (!isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulAddOp>(op) ||
      bitEnumContainsAll(getFlags(op), FastmathFlags::nsz))
    return false;
  return isa<LLVM::FMulAddOp>(op) ? isZero(op->getOperand(2))
                                  : llvm::any_of(op->getOperands(), isZero);
}

static bool mayFuse(Operation *op) {
  return bitEnumContainsAll(getFlags(op), FastmathFlags::contract) &&
         !addsSignedZero(op);
}

namespace {
/// A product, or one lane of it, as an operand of a sum or a difference.
struct Term {
  LLVM::FMulOp product;
  unsigned operandNumber = 0;
  bool isNegated = false;
  /// The `extractelement` that picks the lane, if there is one.
  LLVM::ExtractElementOp lane = nullptr;
};

using Terms = llvm::MapVector<Operation *, Term>;
} // namespace

/// The sums that use `product`. Empty if one of its uses cannot be fused, since
/// the product would then be computed anyway.
static Terms findSums(LLVM::FMulOp product, const Terms &taken) {
  Terms sums;
  SmallVector<std::pair<Operation *, Term>> worklist = {
      {product, Term{product}}};
  while (!worklist.empty()) {
    auto [op, reached] = worklist.pop_back_val();
    for (OpOperand &use : op->getUses()) {
      Operation *user = use.getOwner();
      Term term = reached;
      term.operandNumber = use.getOperandNumber();
      if (isa<LLVM::FNegOp>(user)) {
        term.isNegated = !term.isNegated;
        worklist.emplace_back(user, term);
      } else if (auto lane = dyn_cast<LLVM::ExtractElementOp>(user)) {
        term.lane = lane;
        worklist.emplace_back(user, term);
      } else if (!isa<LLVM::FAddOp, LLVM::FSubOp>(user) || !mayFuse(user) ||
                 taken.contains(user) || !sums.insert({user, term}).second) {
        return {};
      }
    }
  }
  return sums;
}

static Value fuse(Emitter &emit, Operation *sum, Term term) {
  Value lhs = term.product.getLhs(), rhs = term.product.getRhs();
  if (term.lane) {
    lhs = emit.create<LLVM::ExtractElementOp>(lhs, term.lane.getPosition());
    rhs = emit.create<LLVM::ExtractElementOp>(rhs, term.lane.getPosition());
  }
  Value addend = sum->getOperand(1 - term.operandNumber);
  FastmathFlags flags = getFlags(sum) & getFlags(term.product);
  bool subtracts = isa<LLVM::FSubOp>(sum);
  if (term.isNegated != (subtracts && term.operandNumber == 1))
    lhs = emit.create<LLVM::FNegOp>(lhs, flags);
  if (subtracts && term.operandNumber == 0)
    addend = emit.create<LLVM::FNegOp>(addend, flags);
  return emit.create<LLVM::FMulAddOp>(lhs, rhs, addend, flags);
}

static Value unfuse(Emitter &emit, LLVM::FMulAddOp op) {
  Value product = emit.create<LLVM::FMulOp>(op.getA(), op.getB(), getFlags(op));
  return emit.create<LLVM::FAddOp>(product, op.getC(), getFlags(op));
}

namespace {
struct FuseProducts : RewritingPass<impl::FuseProductsPassBase<FuseProducts>> {
  Outcome rewrite(ModuleOp module) override {
    Terms terms;
    SmallVector<Operation *> ops =
        findOps(module, llvm::IsaPred<LLVM::FMulOp, LLVM::FAddOp, LLVM::FSubOp,
                                      LLVM::FMulAddOp>);
    for (Operation *op : ops)
      if (auto product = dyn_cast<LLVM::FMulOp>(op);
          product && mayFuse(product))
        for (const auto &sum : findSums(product, terms))
          terms.insert(sum);
    llvm::erase_if(ops, [&](Operation *op) {
      return isa<LLVM::FMulAddOp>(op) ? !addsSignedZero(op)
                                      : !terms.contains(op);
    });
    return expandOps(module, ops, [&](Emitter &emit, Operation *op) {
      auto fused = dyn_cast<LLVM::FMulAddOp>(op);
      return Rewrite(fused ? unfuse(emit, fused)
                           : fuse(emit, op, terms.lookup(op)));
    });
  }
};
} // namespace

} // namespace mlir::spv::library
