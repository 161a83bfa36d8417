//===- ExpandSpecialFloats.cpp - Finds NaNs and infinities by their bits --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without SignedZeroInfNanPreserve, a driver may assume that no float is a NaN
// or an infinity, and that zero has no sign. It then turns `x != x` into false
// and `x * 0` into 0. It can assume nothing of integers, so this pass decides
// those cases from the bits of the operands.
//
// Mesa 22's lavapipe drops arithmetic with a constant zero even under that
// mode, and Mesa 26's takes a constant -0 for +0 in a minimum or a maximum. So
// those operations are expanded for every target, as are the comparisons that
// NVIDIA's driver misfolds.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDSPECIALFLOATSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

using LLVM::FastmathFlags;

static bool hasFlags(Operation *op, FastmathFlags flags) {
  return bitEnumContainsAll(
      cast<LLVM::FastmathFlagsInterface>(op).getFastmathAttr().getValue(),
      flags);
}

/// The value of a float constant, or of a vector that repeats one.
static std::optional<APFloat> getFloat(Value value) {
  APFloat known(0.0);
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return APFloat::getZero(
        cast<FloatType>(getElementTypeOrSelf(value.getType()))
            .getFloatSemantics());
  if (matchPattern(value, m_ConstantFloat(&known)))
    return known;
  return std::nullopt;
}

static bool isZero(Value value) {
  std::optional<APFloat> known = getFloat(value);
  return known && known->isZero();
}

static bool isInfinity(Value value) {
  std::optional<APFloat> known = getFloat(value);
  return known && known->isInfinity();
}

/// Compares the magnitude of `value` with that of infinity: a NaN's is greater.
static Value compareWithInfinity(Emitter &emit, Predicate predicate,
                                 Value value) {
  return emit.compare(predicate, getMagnitudeBits(emit, value),
                      FloatFormat(value.getType()).getInfinity());
}

static Value isNaN(Emitter &emit, Value value) {
  return compareWithInfinity(emit, Predicate::ugt, value);
}

/// Maps floats that are no NaNs to signed integers that compare as they do.
static Value toOrderedInteger(Emitter &emit, Value value) {
  return emit.negateIf(emit.isNegative(emit.toBits(value)),
                       getMagnitudeBits(emit, value));
}

namespace {
struct Comparison {
  FloatPredicate ordered, unordered;
  Predicate ofIntegers;
};
} // namespace

static constexpr Comparison kComparisons[] = {
    {FloatPredicate::oeq, FloatPredicate::ueq, Predicate::eq},
    {FloatPredicate::one, FloatPredicate::une, Predicate::ne},
    {FloatPredicate::olt, FloatPredicate::ult, Predicate::slt},
    {FloatPredicate::ole, FloatPredicate::ule, Predicate::sle},
    {FloatPredicate::ogt, FloatPredicate::ugt, Predicate::sgt},
    {FloatPredicate::oge, FloatPredicate::uge, Predicate::sge}};

/// Whether `value` is a constant that is -0, or has such a lane.
static bool hasNegativeZero(Value value) {
  if (DenseFPElementsAttr lanes; matchPattern(value, m_Constant(&lanes)))
    return llvm::any_of(lanes,
                        [](const APFloat &lane) { return lane.isNegZero(); });
  return matchPattern(value, m_NegZeroFloat());
}

/// NVIDIA's driver makes a minimum of `x < -0 ? x : -0`, which loses the sign,
/// and takes `fabs(x)` to exceed a negative constant even if it is a NaN.
static bool isMisfoldedComparison(Operation *op) {
  if (!isa<LLVM::FCmpOp>(op))
    return false;
  auto choosesNegativeZero = [](Operation *user) {
    return isa<LLVM::SelectOp>(user) &&
           llvm::any_of(user->getOperands(), hasNegativeZero);
  };
  return llvm::any_of(llvm::seq(2), [&](unsigned side) {
    Value bound = op->getOperand(side);
    std::optional<APFloat> known = getFloat(bound);
    return hasNegativeZero(bound) ||
           (known && known->isZero() &&
            llvm::any_of(op->getUsers(), choosesNegativeZero)) ||
           (known && known->isNegative() &&
            op->getOperand(1 - side).getDefiningOp<LLVM::FAbsOp>());
  });
}

static Rewrite expandComparison(Emitter &emit, LLVM::FCmpOp op) {
  Value lhs = op.getLhs(), rhs = op.getRhs();
  FloatPredicate predicate = op.getPredicate();
  Value hasNaN = isNaN(emit, lhs);
  if (rhs != lhs)
    hasNaN = emit.bitOr(hasNaN, isNaN(emit, rhs));
  if (predicate == FloatPredicate::ord || predicate == FloatPredicate::uno)
    return emit.bitXor(hasNaN, predicate == FloatPredicate::ord);

  for (const Comparison &comparison : kComparisons) {
    if (predicate != comparison.ordered && predicate != comparison.unordered)
      continue;
    Value holds;
    if (isInfinity(lhs) || isInfinity(rhs) || isMisfoldedComparison(op)) {
      Value left = toOrderedInteger(emit, lhs);
      holds = emit.compare(comparison.ofIntegers, left,
                           toOrderedInteger(emit, rhs));
    } else {
      holds = emit.compare(comparison.ordered, lhs, rhs);
    }
    return predicate == comparison.ordered
               ? emit.bitAnd(holds, emit.bitNot(hasNaN))
               : emit.bitOr(holds, hasNaN);
  }
  return Rewrite::keep();
}

static bool isSignedChoice(Operation *op) {
  return isa<LLVM::MinNumOp, LLVM::MaxNumOp>(op) &&
         !hasFlags(op, FastmathFlags::nsz);
}

/// The minima and maxima with an operand that a driver may know to be -0: such
/// a constant, or anything that is computed from constants alone.
static SmallVector<Operation *, 0> findChoicesOfNegativeZero(Region &body) {
  DenseSet<Value> computed;
  auto isKnown = [&](Value value) {
    return !isa<LLVM::LLVMPointerType>(value.getType()) &&
           (computed.contains(value) || matchPattern(value, m_Constant()));
  };
  auto mayBeNegativeZero = [&](Value value) {
    return computed.contains(value) || hasNegativeZero(value);
  };
  SmallVector<Operation *, 0> found;
  for (Operation &op : body.getOps()) {
    if (op.getNumOperands() != 0 && llvm::all_of(op.getOperands(), isKnown))
      computed.insert_range(op.getResults());
    if (isSignedChoice(&op) &&
        llvm::any_of(op.getOperands(), mayBeNegativeZero))
      found.push_back(&op);
  }
  return found;
}

/// Searches the functions that hold `ops`.
static DenseSet<Operation *>
findChoicesOfNegativeZero(ArrayRef<Operation *> ops) {
  SetVector<Operation *> functions;
  for (Operation *op : prefetchedOps(ops))
    if (isSignedChoice(op))
      functions.insert(op->getParentOp());
  DenseSet<Operation *> found;
  for (ArrayRef<Operation *> own :
       mapInParallel(functions.getArrayRef(), [](Operation *function) {
         return findChoicesOfNegativeZero(function->getRegion(0));
       }))
    found.insert_range(own);
  return found;
}

/// A `result` of +0 is right only if an operand of `op` is +0, and else is -0.
static Value restoreNegativeZero(Emitter &emit, Operation *op, Value result) {
  Value bits = emit.toBits(result), isWrong = emit.eq(bits, 0);
  for (Value operand : op->getOperands())
    isWrong = emit.bitAnd(isWrong, emit.ne(emit.toBits(operand), 0));
  APInt sign = FloatFormat(result.getType()).getSignBit();
  return emit.bitcast(emit.select(isWrong, sign, bits), result.getType());
}

/// `minnum` and `maxnum` give the other operand if one is a NaN.
static Value expandExtremum(Emitter &emit, Operation *op, bool mayLoseSign) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  Value result = emit.recreate(op, lhs.getType(), op->getOperands());
  if (mayLoseSign)
    result = restoreNegativeZero(emit, op, result);
  result = emit.select(isNaN(emit, lhs), rhs, result);
  return emit.select(isNaN(emit, rhs), lhs, result);
}

/// The float with the bits `zero` if `value` is finite, and else a NaN.
static Value zeroIfFinite(Emitter &emit, Value value, Value zero) {
  FloatFormat format(value.getType());
  Value isFinite = compareWithInfinity(emit, Predicate::ult, value);
  return emit.bitcast(
      emit.select(isFinite, zero, format.getInfinity() | format.getQuietBit()),
      value.getType());
}

/// Expands `x * 0`, `x * 0 + y`, `x - x`, and sums and differences with a zero.
static Value expandArithmetic(Emitter &emit, Operation *op) {
  Type type = op->getResult(0).getType();
  APInt sign = FloatFormat(type).getSignBit();
  Value other = op->getOperand(isZero(op->getOperand(0)) ? 1 : 0);
  Value lhs = emit.toBits(op->getOperand(0));
  Value rhs = emit.toBits(op->getOperand(1));
  if (isa<LLVM::FMulOp, LLVM::FMulAddOp>(op)) {
    Value product =
        zeroIfFinite(emit, other, emit.bitAnd(emit.bitXor(lhs, rhs), sign));
    if (isa<LLVM::FMulOp>(op))
      return product;
    return emit.create<LLVM::FAddOp>(product, op->getOperand(2));
  }
  if (isa<LLVM::FSubOp>(op)) {
    if (op->getOperand(0) == op->getOperand(1))
      return zeroIfFinite(emit, other, emit.zero(lhs.getType()));
    rhs = emit.bitXor(rhs, sign);
  }
  // The sum of two zeros is negative only if both are.
  Value bothZero = emit.eq(getMagnitudeBits(emit, other), 0);
  return emit.bitcast(emit.select(bothZero, emit.bitAnd(lhs, rhs),
                                  isZero(op->getOperand(0)) ? rhs : lhs),
                      type);
}

static bool dependsOnSpecialValues(Operation *op) {
  if (isa<LLVM::FCmpOp, LLVM::MinNumOp, LLVM::MaxNumOp>(op))
    return !hasFlags(op, FastmathFlags::nnan) ||
           (isa<LLVM::FCmpOp>(op) &&
            llvm::any_of(op->getOperands(), isInfinity));
  return isa<LLVM::FSubOp>(op) && op->getOperand(0) == op->getOperand(1) &&
         !hasFlags(op, FastmathFlags::nnan);
}

static bool computesWithZero(Operation *op) {
  if (!isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp, LLVM::FMulAddOp>(op) ||
      llvm::none_of(op->getOperands().take_front(2), isZero))
    return false;
  return !hasFlags(op, isa<LLVM::FMulOp, LLVM::FMulAddOp>(op)
                           ? FastmathFlags::nnan | FastmathFlags::nsz
                           : FastmathFlags::nsz);
}

namespace {
struct ExpandSpecialFloats
    : RewritingPass<impl::ExpandSpecialFloatsPassBase<ExpandSpecialFloats>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    auto needsExpansion = [&](Operation *op) {
      return computesWithZero(op) || isMisfoldedComparison(op) ||
             (!widths.empty() && dependsOnSpecialValues(op) &&
              llvm::is_contained(widths, getWidth(op->getOperand(0))));
    };
    SmallVector<Operation *> ops = findOps(module, [&](Operation *op) {
      return isa<LLVM::MinNumOp, LLVM::MaxNumOp>(op) || needsExpansion(op);
    });
    DenseSet<Operation *> choices = findChoicesOfNegativeZero(ops);
    llvm::erase_if(ops, [&](Operation *op) {
      return !choices.contains(op) && !needsExpansion(op);
    });
    auto expand = [&](Emitter &emit, Operation *op) -> Rewrite {
      if (auto comparison = dyn_cast<LLVM::FCmpOp>(op))
        return expandComparison(emit, comparison);
      if (isa<LLVM::MinNumOp, LLVM::MaxNumOp>(op))
        return expandExtremum(emit, op, choices.erase(op));
      return expandArithmetic(emit, op);
    };
    return expandOps(module, ops, expand);
  }
};
} // namespace

} // namespace mlir::spv::library
