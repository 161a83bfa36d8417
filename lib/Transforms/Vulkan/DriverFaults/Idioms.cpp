//===- Idioms.cpp - Idioms that a driver must not recognize ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer of NVIDIA's driver turns some idioms into single operations,
// which its code generator then refuses or gets wrong. It knows more of them in
// a kernel that also divides i64 or tests a double for NaN, so a fault can come
// and go with code that is far away.
//
// The optimizer knows many spellings of each idiom. So a rule here looks for
// one part that all spellings have. It leaves the usual arithmetic of indices
// alone, which must become constant when the driver unrolls a loop. Otherwise
// private arrays stay in memory, and constant tables were seen to read as zero.
//
//===----------------------------------------------------------------------===//

#include "Idioms.h"

#include "Matchers.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"

namespace mlir::spv {

using Parts = SetVector<OpOperand *>;

/// No idiom chooses among more values than this.
constexpr size_t kMostChoices = 4;

/// The op that defines `value` if it is one of `Ops`, else null.
template <typename... Ops>
static Operation *getMaker(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<Ops...>(op) ? op : nullptr;
}

static bool isChoice(Value value) {
  return isPhi(value) || getMaker<LLVM::SelectOp>(value);
}

/// The operands among which a select or a phi chooses.
static SmallVector<OpOperand *> getChoices(Value value) {
  return getSources(value, Through::Choices, kMostChoices);
}

/// Whether `value` is `source` combined with `number` by an `Op`.
template <typename Op>
static bool combines(Value value, Value source, int64_t number) {
  Operation *op = getMaker<Op>(value);
  return op && llvm::is_contained(op->getOperands(), source) &&
         llvm::any_of(op->getOperands(),
                      [&](Value operand) { return isNumber(operand, number); });
}

static void addUses(Value value, Parts &parts) {
  parts.insert_range(llvm::make_pointer_range(value.getUses()));
}

//===----------------------------------------------------------------------===//
// Three-way comparisons, on which the driver fails
//===----------------------------------------------------------------------===//

using Signs = llvm::SmallSetVector<int64_t, 3>;

/// The numbers that `value` can be, if a search of `depth` ops shows that they
/// lie from -1 to 1. Otherwise none.
static Signs findSigns(Value value, unsigned depth = 4) {
  Signs signs;
  auto add = [&](int64_t number) {
    signs.insert(number);
    return number >= -1 && number <= 1;
  };
  if (std::optional<APInt> known = getConstant(value))
    return add(known->trySExtValue().value_or(2)) ? signs : Signs();
  if (Operation *op = value.getDefiningOp();
      shiftsAllButOneBit<LLVM::LShrOp, LLVM::AShrOp>(op)) {
    add(0);
    add(isa<LLVM::LShrOp>(op) ? 1 : -1);
    return signs;
  }
  if (depth == 0)
    return {};
  if (Operation *cast =
          getMaker<LLVM::ZExtOp, LLVM::SExtOp, LLVM::TruncOp>(value)) {
    if (getWidth(cast->getOperand(0)) != 1)
      return findSigns(cast->getOperand(0), depth - 1);
    signs.insert(0);
    signs.insert(isa<LLVM::ZExtOp>(cast) ? 1 : -1);
  } else if (Operation *op =
                 getMaker<LLVM::AddOp, LLVM::SubOp, LLVM::OrOp>(value)) {
    for (int64_t lhs : findSigns(op->getOperand(0), depth - 1))
      for (int64_t rhs : findSigns(op->getOperand(1), depth - 1))
        if (!add(isa<LLVM::SubOp>(op) ? lhs - rhs : lhs + rhs))
          return {};
  }
  for (OpOperand *choice : getChoices(value)) {
    Signs chosen = findSigns(choice->get(), depth - 1);
    if (chosen.empty())
      return {};
    signs.insert_range(chosen);
  }
  return signs;
}

/// Whether `value` is either zero or all ones.
static bool isMask(Value value) {
  Signs signs = findSigns(value);
  return signs.size() == 2 && !signs.contains(1);
}

static void findThreeWayComparison(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::AddOp, LLVM::SubOp, LLVM::OrOp>(value);
  if ((!op && !isChoice(value)) || findSigns(value).size() != 3)
    return;
  if (op)
    parts.insert(&op->getOpOperand(getConstant(op->getOperand(0)) ? 1 : 0));
  parts.insert_range(getChoices(value));
}

//===----------------------------------------------------------------------===//
// Unsigned saturating sums and differences, which give wrong numbers
//===----------------------------------------------------------------------===//

static bool isLimit(Value value) {
  return isNumber(value, 0) || isNumber(value, -1);
}

/// Whether `op` adds a constant to an i32 that is not a widened number. The
/// driver gets the saturation of such a sum right, and it is often an index.
static bool stepsWord(Operation *op) {
  return getWidth(op->getResult(0)) == 32 &&
         (getConstant(op->getOperand(1)) ||
          (isa<LLVM::AddOp>(op) && getConstant(op->getOperand(0)))) &&
         llvm::none_of(op->getOperands(), getMaker<LLVM::ZExtOp>);
}

/// `fits ? a - b : 0`, also with a mask in place of the choice.
static void findChosenLimit(Value value, Parts &parts) {
  SmallVector<OpOperand *> operands = getChoices(value);
  if (Operation *op = getMaker<LLVM::AndOp, LLVM::OrOp>(value))
    operands = {&op->getOpOperand(0), &op->getOpOperand(1)};
  if (llvm::none_of(operands, [](OpOperand *operand) {
        return isLimit(operand->get()) || isMask(operand->get());
      }))
    return;
  for (OpOperand *operand : operands)
    if (Operation *sum = getMaker<LLVM::AddOp, LLVM::SubOp>(operand->get());
        sum && !stepsWord(sum))
      parts.insert(operand);
}

/// `max(a, b) - b` and `min(a, ~b) + b`, with a choice for the extremum.
static void findClampedTerm(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::AddOp, LLVM::SubOp>(value);
  if (!op || stepsWord(op))
    return;
  for (OpOperand &term : op->getOpOperands()) {
    Value other = op->getOperand(1 - term.getOperandNumber());
    std::optional<APInt> known = getConstant(other);
    for (OpOperand *choice : getChoices(term.get())) {
      std::optional<APInt> bound = getConstant(choice->get());
      if (known && bound ? llvm::is_contained({-*known, ~*known}, *bound) ||
                               (isa<LLVM::SubOp>(op) && known == bound)
                         : choice->get() == other ||
                               combines<LLVM::XOrOp>(choice->get(), other, -1))
        parts.insert(&term);
    }
  }
}

//===----------------------------------------------------------------------===//
// Tests of a product for overflow, on which the driver fails
//===----------------------------------------------------------------------===//

/// Whether `user` compares its operand, or some of its bits.
static bool compares(Operation *user, unsigned depth = 2) {
  if (isa<LLVM::ICmpOp>(user))
    return true;
  return depth > 0 && isa<LLVM::LShrOp, LLVM::AndOp, LLVM::TruncOp>(user) &&
         llvm::any_of(user->getUsers(), [&](Operation *next) {
           return compares(next, depth - 1);
         });
}

/// A product of numbers that may be widened, which is compared.
static void findWideProduct(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::MulOp>(value);
  if (!op ||
      !llvm::all_of(
          op->getOperands(),
          getMaker<LLVM::ZExtOp, LLVM::SExtOp, LLVM::AndOp, LLVM::LShrOp>))
    return;
  for (OpOperand &use : value.getUses())
    if (compares(use.getOwner()))
      parts.insert(&use);
}

/// `a * b / a` and `MAX / a`.
static void findUndoneProduct(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::UDivOp, LLVM::SDivOp>(value);
  if (!op)
    return;
  Operation *product = getMaker<LLVM::MulOp>(op->getOperand(0));
  if (product ? llvm::is_contained(product->getOperands(), op->getOperand(1))
              : isNumber(op->getOperand(0), -1))
    parts.insert(&op->getOpOperand(0));
}

//===----------------------------------------------------------------------===//
// Masks of one bit, which become a truncation that the driver gets wrong
//===----------------------------------------------------------------------===//

/// Whether the driver may find that `value` is 0 or 1, by `depth` ops.
static bool mayBeBit(Value value, unsigned depth = 6) {
  if (Signs signs = findSigns(value, 1); !signs.empty())
    return !signs.contains(-1);
  if (depth == 0)
    return false;
  auto mayBe = [&](Value source) { return mayBeBit(source, depth - 1); };
  if (Operation *op = getMaker<LLVM::OrOp, LLVM::XOrOp, LLVM::AddOp>(value))
    return llvm::all_of(op->getOperands(), mayBe);
  if (Operation *op = value.getDefiningOp(); getInst(op) == Inst::BitCount)
    return mayBe(op->getOperand(0));
  if (Operation *op = getMaker<LLVM::AndOp>(value))
    return llvm::any_of(op->getOperands(), mayBe);
  if (Operation *op =
          getMaker<LLVM::ZExtOp, LLVM::SExtOp, LLVM::TruncOp, LLVM::SubOp,
                   LLVM::LShrOp, LLVM::UDivOp, LLVM::URemOp>(value))
    return mayBe(op->getOperand(0));
  // Choices have more operands, so their search ends sooner.
  return llvm::any_of(getChoices(value), [&](OpOperand *choice) {
    return mayBeBit(choice->get(), depth / 2);
  });
}

/// `x & bit`. HideMisfoldedIntegers.cpp deals with a constant bit.
static void findMaskByBit(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::AndOp>(value);
  if (!op || llvm::any_of(op->getOperands(), getConstant))
    return;
  for (OpOperand &operand : op->getOpOperands())
    if (mayBeBit(operand.get()))
      parts.insert(&operand);
}

/// `x | bit`, where x may hold that bit already. This becomes a reversal of one
/// bit, which the driver gets wrong too.
static void findRepeatedBit(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::OrOp>(value);
  if (!op)
    return;
  for (OpOperand &operand : op->getOpOperands())
    if (Operation *bit = getMaker<LLVM::ZExtOp>(operand.get());
        bit && getWidth(bit->getOperand(0)) == 1 &&
        !(bit->hasOneUse() && bit->getOperand(0).hasOneUse()))
      parts.insert(&operand);
}

//===----------------------------------------------------------------------===//
// Differences of shifts, which the driver takes for rotations of i64
//===----------------------------------------------------------------------===//

static void findShiftDifference(Value value, Parts &parts) {
  Operation *op = getMaker<LLVM::SubOp>(value);
  if (op && getWidth(value) == 64 &&
      llvm::all_of(op->getOperands(),
                   getMaker<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>))
    parts.insert(&op->getOpOperand(1));
}

//===----------------------------------------------------------------------===//
// Swaps of two bytes, which the driver narrows to 16 bits and then gets wrong
//===----------------------------------------------------------------------===//

/// Whether shifts and masks may have put `value` together from 16 bits.
static bool mayComeFromShort(Value value) {
  // A swap of eight bytes takes fewer values than this.
  constexpr size_t kSearchBudget = 24;
  llvm::SmallSetVector<Value, kSearchBudget> values;
  values.insert(value);
  for (size_t next = 0; next < std::min(values.size(), kSearchBudget); ++next) {
    if (Operation *mask = getMaker<LLVM::AndOp>(values[next]);
        mask && isNumber(mask->getOperand(1), 0xFFFF))
      return true;
    if (Operation *join =
            getMaker<LLVM::OrOp, LLVM::InsertElementOp, LLVM::ShuffleVectorOp>(
                values[next]))
      values.insert_range(join->getOperands().take_front(2));
    else if (Operation *op =
                 getMaker<LLVM::AndOp, LLVM::ShlOp, LLVM::LShrOp, LLVM::ZExtOp,
                          LLVM::TruncOp>(values[next]))
      values.insert(op->getOperand(0));
  }
  return false;
}

/// Whether no more than the lowest byte of its operand passes `shift`.
static bool movesOneByte(Operation *shift) {
  auto keepsOnly = [](Operation *op, int64_t mask, unsigned width) {
    return isa_and_present<LLVM::AndOp>(op)
               ? isNumber(op->getOperand(1), mask)
               : isa_and_present<LLVM::TruncOp>(op) &&
                     getWidth(op->getResult(0)) == width;
  };
  Value source = shift->getOperand(0);
  if (Operation *extension = getMaker<LLVM::ZExtOp>(source))
    source = extension->getOperand(0);
  return keepsOnly(source.getDefiningOp(), 0xFF, 8) ||
         llvm::any_of(shift->getUsers(), [&](Operation *user) {
           return keepsOnly(user, 0xFF00, 16);
         });
}

/// A swap of two bytes moves one of them down and the other up.
static void findByteSwap(Value value, Parts &parts) {
  Operation *shift = getMaker<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(value);
  if (shift && isNumber(shift->getOperand(1), 8) &&
      (isa<LLVM::ShlOp>(shift) ? movesOneByte(shift)
                               : mayComeFromShort(shift->getOperand(0))))
    addUses(value, parts);
}

/// What a step of a byte swap, `(x & mask) << k | ...`, starts from. Else null.
static Value getSwapped(Value value) {
  Operation *join = getMaker<LLVM::OrOp>(value);
  Operation *shift =
      join ? getMaker<LLVM::ShlOp>(join->getOperand(0)) : nullptr;
  if (!shift)
    return {};
  // The mask may have become a truncation and an extension.
  value = shift->getOperand(0);
  if (Operation *extension = getMaker<LLVM::ZExtOp>(value))
    value = extension->getOperand(0);
  Operation *mask = getMaker<LLVM::AndOp, LLVM::TruncOp>(value);
  return mask ? mask->getOperand(0) : value;
}

/// The last step of a longer swap, which the driver shortens to two bytes if
/// only those are used, or if the others are zero.
static void findLongByteSwap(Value value, Parts &parts) {
  Operation *join = getMaker<LLVM::OrOp>(value);
  Operation *shift =
      join ? getMaker<LLVM::ShlOp>(join->getOperand(0)) : nullptr;
  if (!shift || getWidth(value) < 32 || !isNumber(shift->getOperand(1), 8))
    return;
  Operation *mask = getMaker<LLVM::AndOp>(shift->getOperand(0));
  if (!mask || getConstant(mask->getOperand(1)) !=
                   APInt::getSplat(getWidth(value), APInt(16, 0xFF)))
    return;
  addUses(value, parts);
  Value input = value;
  for (unsigned width = getWidth(value); input && width > 8; width /= 2)
    input = getSwapped(input);
  if (input &&
      getMaker<LLVM::ShlOp, LLVM::MulOp, LLVM::AndOp, LLVM::SelectOp>(input))
    addUses(input, parts);
}

//===----------------------------------------------------------------------===//
// Magnitudes, which the driver takes never to be the lowest integer
//===----------------------------------------------------------------------===//

/// The instruction, `x < 0 ? -x : x`, `a < b ? b - a : a - b`, and
/// `(x ^ sign) - sign`.
static void findMagnitude(Value value, Parts &parts) {
  if (getInst(value.getDefiningOp()) == Inst::GL_SAbs)
    addUses(value, parts);
  SmallVector<OpOperand *> choices = getChoices(value);
  bool allSubtract = llvm::all_of(choices, [](OpOperand *choice) {
    return getMaker<LLVM::SubOp>(choice->get());
  });
  for (OpOperand *choice : choices)
    if (allSubtract || getNegated(choice->get().getDefiningOp()))
      parts.insert(choice);
  if (Operation *op = getMaker<LLVM::XOrOp>(value))
    for (OpOperand &operand : op->getOpOperands())
      if (isMask(operand.get()))
        parts.insert(&operand);
}

//===----------------------------------------------------------------------===//
// All rules
//===----------------------------------------------------------------------===//

void findIdiomParts(Value value, Parts &parts) {
  // No rule starts at any other op, and most ops are such.
  if (!isChoice(value) &&
      !getMaker<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::UDivOp,
                LLVM::SDivOp, LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp, LLVM::ShlOp,
                LLVM::LShrOp, LLVM::AShrOp, spvk::InstOp>(value))
    return;
  if (!isa<IntegerType>(getLaneType(value.getType())) || getWidth(value) == 1)
    return;
  for (auto find :
       {findThreeWayComparison, findChosenLimit, findClampedTerm,
        findWideProduct, findUndoneProduct, findMaskByBit, findRepeatedBit,
        findShiftDifference, findByteSwap, findLongByteSwap, findMagnitude})
    find(value, parts);
}

} // namespace mlir::spv
