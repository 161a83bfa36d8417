//===- Folds.cpp - Folds constants, identities and pairs of casts ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// No fold makes a type, or a kind of operation on a type, that the legal form
// lacks.
//
//===----------------------------------------------------------------------===//

#include "CleanUp.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv::clean_up;

std::optional<APInt> spv::clean_up::getInteger(Value value) {
  auto type = dyn_cast<IntegerType>(value.getType());
  Operation *op = value.getDefiningOp();
  if (!type || !op)
    return std::nullopt;
  if (isa<LLVM::ZeroOp>(op))
    return APInt::getZero(type.getWidth());
  auto constant = dyn_cast<LLVM::ConstantOp>(op);
  auto number = constant ? dyn_cast<IntegerAttr>(constant.getValue()) : nullptr;
  if (!number)
    return std::nullopt;
  return number.getValue().sextOrTrunc(type.getWidth());
}

/// Also the integer that a vector repeats.
static std::optional<APInt> getSplat(Value value) {
  APInt number;
  if (isa<VectorType>(value.getType()) &&
      value.getDefiningOp<LLVM::ConstantOp>() &&
      matchPattern(value, m_ConstantInt(&number)))
    return number;
  return getInteger(value);
}

static Value makeConstant(Operation *op, const APInt &number) {
  OpBuilder builder(op);
  return LLVM::ConstantOp::create(builder, op->getLoc(),
                                  op->getResult(0).getType(), number);
}

namespace {
/// What an integer operation does with its right operand.
struct Rule {
  /// Gives the other operand.
  int64_t neutral;
  bool commutes;
  APInt (*compute)(const APInt &, const APInt &);
};
} // namespace

static std::optional<Rule> getRule(Operation *op) {
  using N = const APInt &;
  if (isa<LLVM::AddOp>(op))
    return Rule{0, true, [](N a, N b) { return a + b; }};
  if (isa<LLVM::SubOp>(op))
    return Rule{0, false, [](N a, N b) { return a - b; }};
  if (isa<LLVM::MulOp>(op))
    return Rule{1, true, [](N a, N b) { return a * b; }};
  if (isa<LLVM::AndOp>(op))
    return Rule{-1, true, [](N a, N b) { return a & b; }};
  if (isa<LLVM::OrOp>(op))
    return Rule{0, true, [](N a, N b) { return a | b; }};
  if (isa<LLVM::XOrOp>(op))
    return Rule{0, true, [](N a, N b) { return a ^ b; }};
  if (isa<LLVM::ShlOp>(op))
    return Rule{0, false, [](N a, N b) { return a.shl(b); }};
  if (isa<LLVM::LShrOp>(op))
    return Rule{0, false, [](N a, N b) { return a.lshr(b); }};
  if (isa<LLVM::AShrOp>(op))
    return Rule{0, false, [](N a, N b) { return a.ashr(b); }};
  return std::nullopt;
}

static Value foldArithmetic(Operation *op, const Rule &rule) {
  std::optional<APInt> known[] = {getSplat(op->getOperand(0)),
                                  getSplat(op->getOperand(1))};
  for (unsigned side = rule.commutes ? 0 : 1; side < 2; ++side) {
    if (!known[side])
      continue;
    if (known[side]->trySExtValue() == rule.neutral)
      return op->getOperand(1 - side);
    if (known[side]->isZero() && isa<LLVM::AndOp, LLVM::MulOp>(op))
      return op->getOperand(side);
  }
  if (known[0] && known[1] && isa<IntegerType>(op->getResult(0).getType()))
    return makeConstant(op, rule.compute(*known[0], *known[1]));
  return nullptr;
}

static Value foldComparison(LLVM::ICmpOp compare) {
  std::optional<APInt> lhs = getInteger(compare.getLhs());
  std::optional<APInt> rhs = lhs ? getInteger(compare.getRhs()) : std::nullopt;
  if (!rhs)
    return nullptr;
  using P = LLVM::ICmpPredicate;
  P predicate = compare.getPredicate();
  auto isAny = [&](std::initializer_list<P> all) {
    return llvm::is_contained(all, predicate);
  };
  bool isLess =
      isAny({P::slt, P::sle, P::sgt, P::sge}) ? lhs->slt(*rhs) : lhs->ult(*rhs);
  bool holds = *lhs == *rhs ? isAny({P::eq, P::sle, P::sge, P::ule, P::uge})
               : isLess     ? isAny({P::ne, P::slt, P::sle, P::ult, P::ule})
                            : isAny({P::ne, P::sgt, P::sge, P::ugt, P::uge});
  return makeConstant(compare, APInt(1, holds));
}

static Value foldSelect(LLVM::SelectOp select) {
  if (std::optional<APInt> condition = getInteger(select.getCondition()))
    return condition->isZero() ? select.getFalseValue() : select.getTrueValue();
  return select.getTrueValue() == select.getFalseValue() ? select.getTrueValue()
                                                         : Value();
}

static unsigned getWidth(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

/// Folds `trunc`, `zext` and `sext`.
static Value foldResize(Operation *op) {
  Value result = op->getResult(0), middle = op->getOperand(0);
  unsigned width = getWidth(result);
  if (std::optional<APInt> number = getInteger(middle))
    return makeConstant(op, isa<LLVM::SExtOp>(op) ? number->sext(width)
                                                  : number->zextOrTrunc(width));
  Operation *first = middle.getDefiningOp();
  if (!isa_and_present<LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp>(first) ||
      !first->getRawDictionaryAttrs().empty())
    return nullptr;
  // These pairs change the high bits twice.
  if (!isa<LLVM::TruncOp>(op) && !isa<LLVM::ZExtOp>(first) &&
      first->getName() != op->getName())
    return nullptr;

  Value source = first->getOperand(0);
  if (getWidth(source) == width)
    return source;
  OpBuilder builder(op);
  Type type = result.getType();
  if (getWidth(source) > width)
    return LLVM::TruncOp::create(builder, op->getLoc(), type, source);
  if (isa<LLVM::SExtOp>(first))
    return LLVM::SExtOp::create(builder, op->getLoc(), type, source);
  return LLVM::ZExtOp::create(builder, op->getLoc(), type, source);
}

/// The value before a cast of kind `First`, if `op` brings back its type.
template <typename First>
static Value foldRoundTrip(Operation *op) {
  auto first = op->getOperand(0).getDefiningOp<First>();
  return first && first->getRawDictionaryAttrs().empty() &&
                 first.getArg().getType() == op->getResult(0).getType()
             ? first.getArg()
             : Value();
}

static Value foldBitcast(LLVM::BitcastOp cast) {
  if (cast.getArg().getType() == cast.getType())
    return cast.getArg();
  if (Value source = foldRoundTrip<LLVM::BitcastOp>(cast))
    return source;
  // Of two vectors, the lanes of one must divide those of the other.
  auto first = cast.getArg().getDefiningOp<LLVM::BitcastOp>();
  if (!first || !(first.getArg().getType().isIntOrFloat() ||
                  cast.getType().isIntOrFloat()))
    return nullptr;
  OpBuilder builder(cast);
  return LLVM::BitcastOp::create(builder, cast.getLoc(), cast.getType(),
                                 first.getArg());
}

Value spv::clean_up::fold(Operation *op) {
  if (op->getNumOperands() == 0)
    return nullptr;
  if (std::optional<Rule> rule = getRule(op))
    return foldArithmetic(op, *rule);
  using namespace LLVM;
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<TruncOp, ZExtOp, SExtOp>(foldResize)
      .Case<BitcastOp>(foldBitcast)
      .Case<FPTruncOp>(foldRoundTrip<FPExtOp>)
      .Case<AddrSpaceCastOp>(foldRoundTrip<AddrSpaceCastOp>)
      .Case<ICmpOp>(foldComparison)
      .Case<SelectOp>(foldSelect)
      .Case<ExtractValueOp, InsertValueOp>(foldMembers)
      .Case<CallIntrinsicOp, ExtractElementOp, InsertElementOp,
            ShuffleVectorOp>(foldLanes)
      .Default(Value());
}
