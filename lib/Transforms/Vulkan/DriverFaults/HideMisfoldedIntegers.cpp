//===- HideMisfoldedIntegers.cpp - Hides patterns from drivers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver folds these patterns wrongly:
//
//   (x << k) < C, signed, on i64    It masks x instead, and loses the sign.
//   x & 1, x % 2 on all but i32     It uses a wrong mask.
//   sext(x) << 31, from i32         It multiplies by -2^31.
//   trunc(fptoui x to i64)          It converts to 32 bits, which saturates.
//   sext(-x) on i8 and i16          It negates after extending.
//   min(min(a, -x), b) on i32       It drops the negation.
//   max(a, b) == a on i16           It gives a <= b.
//   for (; i < C; i += LARGE)       It unrolls as if C - i could not overflow.
//
// The driver also finds them after inlining, and after moving operations past
// each other. So the searches here follow a value back to where it may start.
//
// Most of the remedies pass a value through `extractBits`.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"
#include "Matchers.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_HIDEMISFOLDEDINTEGERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

using legalize::IntegerWidths;

static bool hasWidth(Value value, unsigned width) {
  return getElementTypeOrSelf(value.getType()).isInteger(width);
}

static bool onlyMovesValues(Operation *op) {
  return isa<LLVM::SelectOp, LLVM::ExtractElementOp, LLVM::InsertElementOp,
             LLVM::ShuffleVectorOp>(op);
}

/// Whether a driver may merge `op` into a comparison of its result.
static bool mergesIntoComparison(Operation *op) {
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp,
           LLVM::AShrOp>(op))
    return onlyMovesValues(op);
  return llvm::any_of(op->getOperands(), [](Value operand) {
    return matchPattern(operand, m_Constant());
  });
}

/// Adds to `found` the ops that satisfy `isWanted` and whose results a driver
/// may end up comparing in place of the given `values`.
static void findCompared(SetVector<Value> values,
                         function_ref<bool(Operation *)> isWanted,
                         DenseSet<Operation *> &found) {
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (!isa<IntegerType>(getElementTypeOrSelf(value.getType())))
      continue;
    if (isa<BlockArgument>(value)) {
      for (OpOperand *incoming : getIncoming(value))
        values.insert(incoming->get());
      continue;
    }
    Operation *op = value.getDefiningOp();
    if (isWanted(op))
      found.insert(op);
    if (mergesIntoComparison(op))
      values.insert_range(op->getOperands());
  }
}

/// Whether a driver may turn `op` into a left shift of i64.
static bool isLongShift(Operation *op) {
  if (!isa<LLVM::ShlOp, LLVM::MulOp, LLVM::AddOp>(op) ||
      !hasWidth(op->getResult(0), 64))
    return false;
  if (isa<LLVM::AddOp>(op))
    return op->getOperand(0) == op->getOperand(1);
  return isa<LLVM::ShlOp>(op) ||
         llvm::any_of(op->getOperands(), [](Value factor) {
           std::optional<APInt> known = getConstant(factor);
           return known ? known->isPowerOf2()
                        : matchPattern(factor, m_Constant());
         });
}

/// Whether `op` advances a counter so fast that a loop of a plausible length
/// covers half of the type's range.
static bool isLargeStep(Operation *op) {
  if (!isa<LLVM::AddOp, LLVM::SubOp>(op) ||
      !isa<BlockArgument>(op->getOperand(0)))
    return false;
  std::optional<APInt> step = getConstant(op->getOperand(1));
  return step &&
         step->getSignificantBits() > (step->getBitWidth() == 64 ? 32U : 24U);
}

/// Whether a driver may make a negation of `op`, as of `~x + 1`, `-a - b` and
/// `a - (a + x)`.
static bool mayBecomeNegation(Operation *op) {
  if (getNegated(op))
    return true;
  return isa<LLVM::AddOp, LLVM::SubOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value term) {
           Operation *inner = term.getDefiningOp();
           if (isa_and_present<LLVM::XOrOp>(inner))
             return bool(getOperandBeside(inner, -1));
           return isa_and_present<LLVM::SubOp>(inner) || getNegated(inner) ||
                  (isa<LLVM::SubOp>(op) && isa_and_present<LLVM::AddOp>(inner));
         });
}

static bool isMisfoldedNegation(Operation *op, IntegerWidths widths) {
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op) ||
      widths.lacks(op->getResultTypes()[0]) || !mayBecomeNegation(op))
    return false;
  if (!hasWidth(op->getResult(0), 32))
    return getWidth(op->getResult(0)) < 32;
  // Minima and maxima are instructions, or selects between unrelated values.
  // HideOperands may have put another instruction between those and a negation.
  Value negated = getNegated(op);
  return llvm::any_of(op->getUsers(), [&](Operation *user) {
    if (isa<LLVM::SelectOp>(user))
      return !llvm::is_contained(user->getOperands(), negated);
    return negated ? isa<spvk::InstOp>(user)
                   : llvm::is_contained({Inst::GL_SMin, Inst::GL_SMax,
                                         Inst::GL_UMin, Inst::GL_UMax},
                                        getInst(user));
  });
}

/// Whether the lowest bit of `value` may come from a native integer other than
/// i32. It may, if a search of `depth` ops does not tell.
static bool mayComeFromOtherWidth(Value value, IntegerWidths widths,
                                  unsigned depth = 5) {
  Operation *op = value.getDefiningOp();
  if (!isa<IntegerType>(getElementTypeOrSelf(value.getType())) ||
      hasWidth(value, 1) || widths.lacks(value.getType()) ||
      matchPattern(value, m_Constant()))
    return false;
  if (!hasWidth(value, 32) || !op || isa<LLVM::CallOp>(op) || depth == 0)
    return true;
  return (onlyMovesValues(op) ||
          isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::AndOp, LLVM::OrOp,
              LLVM::XOrOp, LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp,
              LLVM::BitcastOp>(op)) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return mayComeFromOtherWidth(operand, widths, depth - 1);
         });
}

/// The operand of which `op` uses only the lowest bit, or null.
static Value getSourceOfLowestBit(Operation *op) {
  if (isa<LLVM::AndOp>(op))
    return getOperandBeside(op, 1);
  if (isa<LLVM::URemOp>(op) && getConstant(op->getOperand(1)) == 2)
    return op->getOperand(0);
  if (isa<LLVM::TruncOp>(op) && hasWidth(op->getResult(0), 1))
    return op->getOperand(0);
  if (isa<LLVM::ExtractElementOp, LLVM::InsertElementOp>(op) &&
      getMemberCount(op->getOperand(0).getType()) == 2)
    return op->getOperands().back();
  return {};
}

/// The i64 that `op` multiplies by 2^31, or null.
static Value getScaledBySignBit(Operation *op) {
  if (!isa<LLVM::ShlOp, LLVM::MulOp>(op) || !hasWidth(op->getResult(0), 64))
    return {};
  return getOperandBeside(op, isa<LLVM::ShlOp>(op) ? 31 : INT64_C(1) << 31);
}

/// A half is too small to saturate 32 bits.
static bool convertsToUnsignedLong(Operation *op) {
  return isa<LLVM::FPToUIOp>(op) && hasWidth(op->getResult(0), 64) &&
         getWidth(op->getOperand(0)) > 16;
}

/// For a comparison of a narrow minimum or maximum with one of its operands,
/// that instruction and the order in which it takes its first operand.
static std::pair<spvk::InstOp, Predicate> getComparedExtremum(Operation *op) {
  static constexpr std::pair<Inst, Predicate> kOrders[] = {
      {Inst::GL_SMax, Predicate::sge},
      {Inst::GL_SMin, Predicate::sle},
      {Inst::GL_UMax, Predicate::uge},
      {Inst::GL_UMin, Predicate::ule}};
  auto test = dyn_cast<LLVM::ICmpOp>(op);
  if (!test || (test.getPredicate() != Predicate::eq &&
                test.getPredicate() != Predicate::ne))
    return {};
  for (unsigned side : {0, 1})
    if (auto extremum = op->getOperand(side).getDefiningOp<spvk::InstOp>();
        extremum &&
        llvm::is_contained(extremum.getArgs(), op->getOperand(1 - side)))
      for (auto [inst, order] : kOrders)
        if (extremum.getInst() == inst && getWidth(extremum.getResult()) < 32)
          return {extremum, order};
  return {};
}

static DenseSet<Operation *> findMisfolded(ModuleOp module,
                                           IntegerWidths widths) {
  bool hasLongs = widths.getLimbWidth() == 64;
  auto isMisfolded = [&](Operation *op) {
    Value source = getSourceOfLowestBit(op);
    return (source && mayComeFromOtherWidth(source, widths)) ||
           isMisfoldedNegation(op, widths) || getComparedExtremum(op).first ||
           (hasLongs && (convertsToUnsignedLong(op) || getScaledBySignBit(op)));
  };
  auto isRelevant = [&](Operation *op) {
    return isa<LLVM::ICmpOp, LLVM::CallOp, LLVM::ReturnOp>(op) ||
           isMisfolded(op);
  };
  DenseSet<Operation *> found;
  SetVector<Value> compared, comparedWithSign;
  for (Operation *op : findOps(module, isRelevant)) {
    if (isa<LLVM::ICmpOp>(op))
      compared.insert_range(op->getOperands());
    // Another function may compare what this one passes or returns.
    if ((isa<LLVM::ICmpOp>(op) && readsSigned(op)) ||
        isa<LLVM::CallOp, LLVM::ReturnOp>(op))
      comparedWithSign.insert_range(op->getOperands());
    if (isMisfolded(op))
      found.insert(op);
  }
  findCompared(std::move(compared), isLargeStep, found);
  if (hasLongs)
    findCompared(std::move(comparedWithSign), isLongShift, found);
  return found;
}

/// Does the work of an `fptoui` to i64 with an `fptosi`.
static Value convertThroughSigned(Emitter &emit, Value number, Type type) {
  Value topBit = emit.floatConstant(number.getType(), 0x1p63);
  Value isLarge = emit.compare(FloatPredicate::oge, number, topBit);
  Value rest = emit.create<LLVM::FSubOp>(number, topBit);
  Value result =
      emit.create<LLVM::FPToSIOp>(type, emit.select(isLarge, rest, number));
  return emit.select(isLarge, emit.bitOr(result, INT64_MIN), result);
}

/// Rewrites an op that `findMisfolded` has picked.
static Rewrite respell(Emitter &emit, Operation *op) {
  Type type = op->getResult(0).getType();
  if (Value source = getSourceOfLowestBit(op)) {
    Value bit = extractBits(emit, source, 0, 1);
    if (isa<LLVM::AndOp, LLVM::URemOp, LLVM::TruncOp>(op))
      return emit.resize(bit, getWidth(type));
    op->setOperand(op->getNumOperands() - 1, bit);
    return Rewrite::keep();
  }
  if (auto [extremum, order] = getComparedExtremum(op); extremum) {
    Value first = extremum.getArgs()[0], second = extremum.getArgs()[1];
    if (!llvm::is_contained(op->getOperands(), first))
      std::swap(first, second);
    return emit.bitXor(emit.compare(order, first, second),
                       cast<LLVM::ICmpOp>(op).getPredicate() == Predicate::ne);
  }
  if (isa<LLVM::FPToUIOp>(op))
    return convertThroughSigned(emit, op->getOperand(0), type);

  unsigned width = getWidth(type);
  SmallVector<Value> operands(op->getOperands());
  if (Value scaled = getScaledBySignBit(op))
    llvm::replace(operands, scaled, hideInteger(emit, scaled));
  Value result = emit.recreate(op, type, operands);
  if (isLargeStep(op)) {
    // No word has 64 bits set, but the driver does not know that this is zero.
    Value word = emit.resize(result, 32);
    Value count = emit.instruction(Inst::BitCount, word.getType(), word);
    return emit.bitXor(result,
                       emit.resize(extractBits(emit, count, 6, 1), width));
  }
  // An i32 here is a negation, which the driver's code generator would find
  // even when hidden. Its optimizer turns `~-x` into `x - 1` before that.
  if (width == 32)
    return emit.bitNot(hideInteger(emit, emit.bitNot(result)));
  return hideInteger(emit, result);
}

namespace {
struct HideMisfoldedIntegers
    : RewritingPass<
          impl::HideMisfoldedIntegersPassBase<HideMisfoldedIntegers>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    IntegerWidths widths(missingWidths);
    DenseSet<Operation *> misfolded = findMisfolded(module, widths);
    if (misfolded.empty())
      return Outcome::Unchanged;
    return expandOps(
        module, [&](Operation *op) { return misfolded.contains(op); }, respell);
  }
};
} // namespace
} // namespace mlir::spv
