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
//   min(min(a, -x), b), not on i64  It drops the negation.
//   (c ? -1 : 0) >= x, unsigned     If it finds x to be 0, it reads a sign.
//   for (; i < C; i += LARGE)       It unrolls as if C - i could not overflow.
//
// The driver also finds them after inlining, and after moving operations past
// each other. So the searches here follow a value back to where it may start.
//
// Most of the remedies pass a value through `extractBits`.
//
// Mesa 22 gives `sext(x) < C`, from i32 to i64, one result for every x. It may
// find that constant itself, so each such extension becomes two shifts.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"
#include "Matchers.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_HIDEMISFOLDEDINTEGERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static bool hasWidth(Value value, unsigned width) {
  return getLaneType(value.getType()).isInteger(width);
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
  return llvm::all_equal(op->getOperands()) ||
         llvm::any_of(op->getOperands(), [](Value operand) {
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
    if (!isa<IntegerType>(getLaneType(value.getType())))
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
           return known ? known->abs().isPowerOf2()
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

static bool isMisfoldedNegation(Operation *op) {
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op) ||
      getWidth(op->getResult(0)) < 16 || !mayBecomeNegation(op))
    return false;
  // Minima and maxima are instructions, or selects between unrelated values.
  // HideOperands may have put another instruction between those and a negation.
  Value negated = getNegated(op);
  return llvm::any_of(op->getUsers(), [&](Operation *user) {
    if (isa<LLVM::TruncOp>(user))
      return negated && hasWidth(user->getResult(0), 16);
    if (hasWidth(op->getResult(0), 64))
      return false;
    if (isa<LLVM::SelectOp>(user))
      return !llvm::is_contained(user->getOperands(), negated);
    return negated ? isa<spvk::InstOp>(user) || hasWidth(negated, 16)
                   : llvm::is_contained({Inst::GL_SMin, Inst::GL_SMax,
                                         Inst::GL_UMin, Inst::GL_UMax},
                                        getInst(user));
  });
}

/// Whether the lowest bit of `value` may come from an integer other than
/// i32. It may, if a search of `depth` ops does not tell.
static bool mayComeFromOtherWidth(Value value, unsigned depth = 5) {
  Operation *op = value.getDefiningOp();
  if (!isa<IntegerType>(getLaneType(value.getType())) || hasWidth(value, 1) ||
      matchPattern(value, m_Constant()))
    return false;
  if (!hasWidth(value, 32) || !op || isa<LLVM::CallOp>(op) || depth == 0)
    return true;
  return (onlyMovesValues(op) ||
          isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::AndOp, LLVM::OrOp,
              LLVM::XOrOp, LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp,
              LLVM::BitcastOp>(op)) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return mayComeFromOtherWidth(operand, depth - 1);
         });
}

/// For `x << k` or `x * factor`, perhaps masked, in which only the lowest bit
/// of x counts: x, and the place at which that bit ends up. Otherwise null.
static std::pair<Value, int64_t> getMovedBit(Operation *op) {
  std::optional<APInt> mask =
      isa<LLVM::AndOp>(op) ? getConstant(op->getOperand(1)) : std::nullopt;
  Operation *move = mask ? op->getOperand(0).getDefiningOp() : op;
  std::optional<APInt> known = isa_and_present<LLVM::ShlOp, LLVM::MulOp>(move)
                                   ? getConstant(move->getOperand(1))
                                   : std::nullopt;
  if (!known)
    return {};
  uint64_t place = isa<LLVM::MulOp>(move) ? known->countr_zero()
                                          : known->getLimitedValue(64);
  if (place + 1 != (mask ? mask->getActiveBits() : known->getBitWidth()))
    return {};
  return {move->getOperand(0), place};
}

/// The operand of which `op` uses only the lowest bit, or null.
static Value getSourceOfLowestBit(Operation *op) {
  if (Value moved = getMovedBit(op).first)
    return moved;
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

/// `value` as a product of a value and a constant, which may be 1.
static std::pair<Value, APInt> splitFactor(Value value) {
  if (auto product = value.getDefiningOp<LLVM::MulOp>())
    for (unsigned side : {0, 1})
      if (std::optional<APInt> factor = getConstant(product->getOperand(side)))
        return {product->getOperand(1 - side), *factor};
  return {value, APInt(getWidth(value), 1)};
}

/// What `op` shifts by a constant, and how far to the left. Else null. A driver
/// adds up the multiples of one value, and moves a negation elsewhere.
static std::pair<Value, int64_t> getShift(Operation *op) {
  if (isa_and_present<LLVM::MulOp>(op))
    if (auto [source, factor] = splitFactor(op->getResult(0));
        source != op->getResult(0) && factor.abs().isPowerOf2())
      return {source, factor.countr_zero()};
  if (isa_and_present<LLVM::AddOp, LLVM::SubOp>(op)) {
    auto [left, leftFactor] = splitFactor(op->getOperand(0));
    auto [right, rightFactor] = splitFactor(op->getOperand(1));
    APInt factor =
        leftFactor + (isa<LLVM::AddOp>(op) ? rightFactor : -rightFactor);
    if (left == right && factor.abs().isPowerOf2())
      return {left, factor.countr_zero()};
  }
  if (isa_and_present<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(op))
    if (std::optional<APInt> known = getConstant(op->getOperand(1))) {
      auto amount = static_cast<int64_t>(known->getLimitedValue(64));
      return {op->getOperand(0), isa<LLVM::ShlOp>(op) ? amount : -amount};
    }
  return {};
}

/// Whether `op` ends a run of shifts that moves a word up by 31 bits in an i64.
static bool scalesBySignBit(Operation *op) {
  constexpr unsigned kLongestRun = 4;
  if (op->getNumResults() != 1 || !hasWidth(op->getResult(0), 64))
    return false;
  int64_t missing = 31;
  for (unsigned length = 0; length < kLongestRun && missing <= 32; ++length) {
    auto [source, shift] = getShift(op);
    if (!source)
      return false;
    // Any shift by 32 or more leaves a word in the upper half.
    if (std::min<int64_t>(shift, 32) == missing)
      return true;
    missing -= shift;
    op = source.getDefiningOp();
  }
  return false;
}

/// A half is too small to saturate 32 bits.
static bool convertsToUnsignedLong(Operation *op) {
  return isa<LLVM::FPToUIOp>(op) && hasWidth(op->getResult(0), 64) &&
         getWidth(op->getOperand(0)) > 16;
}

static bool extendsSignedWord(Operation *op) {
  return isa<LLVM::SExtOp>(op) && hasWidth(op->getOperand(0), 32);
}

/// Whether `op` is a right shift whose result depends on a sign. The usual way
/// to extend an index from 32 bits comes out right.
static bool shiftsSignDown(Operation *op) {
  return isa<LLVM::AShrOp>(op) ? !isNumber(op->getOperand(1), 32)
                               : shiftsAllButOneBit<LLVM::LShrOp>(op);
}

/// Whether `op` compares a sum with one of its terms.
static bool testsCarry(Operation *op) {
  auto sum = op->getOperand(0).getDefiningOp<LLVM::AddOp>();
  return sum && llvm::is_contained(sum->getOperands(), op->getOperand(1));
}

/// Whether `value` is one of two constants, of which one has its top bit set.
static bool isNegativeChoice(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<LLVM::SExtOp>(op))
    return hasWidth(op->getOperand(0), 1);
  if (!isa_and_present<LLVM::SelectOp>(op))
    return false;
  std::optional<APInt> first = getConstant(op->getOperand(1));
  std::optional<APInt> second = getConstant(op->getOperand(2));
  return first && second && (*first | *second).isNegative();
}

/// Whether `op` compares such a choice without a sign.
static bool ordersNegativeChoice(Operation *op) {
  auto test = dyn_cast<LLVM::ICmpOp>(op);
  return test && !hasWidth(test.getLhs(), 1) &&
         llvm::any_of(op->getOperands(), isNegativeChoice) &&
         withSign(test.getPredicate(), true) != test.getPredicate();
}

static DenseSet<Operation *> findMisfolded(ModuleOp module) {
  auto isMisfolded = [&](Operation *op) {
    Value source = getSourceOfLowestBit(op);
    // A shift of the bit back down would be a negation, on any width.
    bool isSpread = source && getMovedBit(op).first &&
                    llvm::any_of(op->getUsers(), llvm::IsaPred<LLVM::AShrOp>);
    return (source && (isSpread || mayComeFromOtherWidth(source))) ||
           isMisfoldedNegation(op) || ordersNegativeChoice(op) ||
           convertsToUnsignedLong(op) || scalesBySignBit(op) ||
           extendsSignedWord(op);
  };
  // Another function may compare what this one passes or returns.
  auto mayTestSign = [](Operation *op) {
    bool tests =
        isa<LLVM::ICmpOp>(op)
            ? readsSigned(op) || testsCarry(op)
            : shiftsSignDown(op) || isa<LLVM::CallOp, LLVM::ReturnOp>(op);
    return tests && llvm::any_of(op->getOperands(), [](Value operand) {
             return hasWidth(operand, 64);
           });
  };
  DenseSet<Operation *> found;
  SetVector<Value> comparedWithSign;
  bool hasLargeSteps = false;
  for (Operation *op : findOps(module, [&](Operation *op) {
         return mayTestSign(op) || isLargeStep(op) || isMisfolded(op);
       })) {
    if (mayTestSign(op))
      comparedWithSign.insert_range(op->getOperands());
    if (isMisfolded(op))
      found.insert(op);
    hasLargeSteps |= isLargeStep(op);
  }
  findCompared(std::move(comparedWithSign), isLongShift, found);
  if (hasLargeSteps) {
    SetVector<Value> compared;
    for (Operation *op : findOps(module, llvm::IsaPred<LLVM::ICmpOp>))
      compared.insert_range(op->getOperands());
    findCompared(std::move(compared), isLargeStep, found);
  }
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

/// Gives `value`, hidden even from the driver's code generator. No word has 64
/// bits set, but the driver does not know that.
static Value makeUnknown(Emitter &emit, Value value) {
  Value word = emit.resize(value, 32);
  if (hasWidth(value, 64))
    word = emit.bitOr(word, emit.resize(emit.lshr(value, 32), 32));
  Value count = emit.instruction(Inst::BitCount, word.getType(), word);
  return emit.bitXor(
      value, emit.resize(extractBits(emit, count, 6, 1), getWidth(value)));
}

/// Rewrites an op that `findMisfolded` has picked.
static Rewrite respell(Emitter &emit, Operation *op) {
  Type type = op->getResult(0).getType();
  if (Value source = getSourceOfLowestBit(op)) {
    Value bit = extractBits(emit, source, 0, 1);
    if (auto [moved, place] = getMovedBit(op); moved)
      return hideInteger(emit,
                         emit.shl(emit.resize(bit, getWidth(type)), place));
    if (isa<LLVM::AndOp, LLVM::URemOp, LLVM::TruncOp>(op))
      return emit.resize(bit, getWidth(type));
    op->setOperand(op->getNumOperands() - 1, bit);
    return Rewrite::keep();
  }
  if (isa<LLVM::ICmpOp>(op)) {
    for (OpOperand &operand : op->getOpOperands())
      if (isNegativeChoice(operand.get()))
        operand.set(makeUnknown(emit, operand.get()));
    return Rewrite::keep();
  }
  if (isa<LLVM::FPToUIOp>(op))
    return convertThroughSigned(emit, op->getOperand(0), type);
  if (isa<LLVM::SExtOp>(op))
    return emit.ashr(emit.shl(emit.resize(op->getOperand(0), 64), 32), 32);

  unsigned width = getWidth(type);
  SmallVector<Value> operands(op->getOperands());
  if (scalesBySignBit(op)) {
    Value &source = operands[getConstant(operands[0]) ? 1 : 0];
    source = makeUnknown(emit, source);
  }
  Value result = emit.recreate(op, type, operands);
  if (isLargeStep(op))
    return makeUnknown(emit, result);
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
  Outcome rewrite(ModuleOp module) override {
    DenseSet<Operation *> misfolded = findMisfolded(module);
    if (misfolded.empty())
      return Outcome::Unchanged;
    return expandOps(
        module, [&](Operation *op) { return misfolded.contains(op); }, respell);
  }
};
} // namespace
} // namespace mlir::spv
