//===- Folds.cpp - Folds of integers, selects and casts -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Simplify.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv;

namespace {
/// How an operation on two integers folds.
struct IntegerRule {
  TypeID opClass;
  APInt (*evaluate)(const APInt &, const APInt &);
  /// The right operand that leaves the left one as it is.
  int64_t identity;
  /// The left operand that is also the result, whatever the right one is.
  std::optional<int64_t> absorbing;
  bool commutes;
};
} // namespace

static const IntegerRule *findRule(TypeID opClass) {
  using namespace LLVM;
  using N = const APInt &;
  static const IntegerRule kRules[] = {
      {TypeID::get<AddOp>(), [](N a, N b) { return a + b; }, 0, {}, true},
      {TypeID::get<SubOp>(), [](N a, N b) { return a - b; }, 0, {}, false},
      {TypeID::get<MulOp>(), [](N a, N b) { return a * b; }, 1, 0, true},
      {TypeID::get<AndOp>(), [](N a, N b) { return a & b; }, -1, 0, true},
      {TypeID::get<OrOp>(), [](N a, N b) { return a | b; }, 0, -1, true},
      {TypeID::get<XOrOp>(), [](N a, N b) { return a ^ b; }, 0, {}, true},
      {TypeID::get<ShlOp>(), [](N a, N b) { return a.shl(b); }, 0, 0, false},
      {TypeID::get<LShrOp>(), [](N a, N b) { return a.lshr(b); }, 0, 0, false},
      {TypeID::get<AShrOp>(), [](N a, N b) { return a.ashr(b); }, 0, 0, false}};
  for (const IntegerRule &rule : kRules)
    if (rule.opClass == opClass)
      return &rule;
  return nullptr;
}

Value spv::foldIntegers(Emitter &emit, TypeID opClass, Value lhs,
                        const ValueOrNumber &rhs) {
  const IntegerRule *rule = findRule(opClass);
  if (!rule)
    return nullptr;
  std::optional<APInt> left = getConstant(lhs);
  std::optional<APInt> right = rhs.value
                                   ? getConstant(rhs.value)
                                   : rhs.number.sextOrTrunc(getWidth(lhs));
  auto equals = [](const std::optional<APInt> &known,
                   std::optional<int64_t> number) {
    return known && number && known->trySExtValue() == number;
  };
  // Of two constants, the result must be a definite number too.
  if (equals(right, rule->identity) && !isBlank(lhs))
    return lhs;
  if (left && right)
    return emit.constant(lhs.getType(), rule->evaluate(*left, *right));
  if (rule->commutes && equals(left, rule->identity))
    return rhs.value;
  if (equals(left, rule->absorbing) ||
      (rule->commutes && equals(right, rule->absorbing)))
    return emit.constant(lhs.getType(), *rule->absorbing);
  return nullptr;
}

std::optional<APInt> spv::evaluateIntegers(Operation *op,
                                           ArrayRef<APInt> operands) {
  using namespace LLVM;
  if (const IntegerRule *rule = findRule(op->getName().getTypeID()))
    return rule->evaluate(operands[0], operands[1]);
  if (auto compare = dyn_cast<ICmpOp>(op))
    return APInt(1, holds(compare.getPredicate(), operands[0], operands[1]));
  if (isa<SExtOp>(op))
    return operands[0].sext(getWidth(op->getResult(0)));
  if (isa<ZExtOp, TruncOp>(op))
    return operands[0].zextOrTrunc(getWidth(op->getResult(0)));
  if (!isa<SDivOp, UDivOp>(op) || operands[1].isZero())
    return std::nullopt;
  return isa<SDivOp>(op) ? operands[0].sdiv(operands[1])
                         : operands[0].udiv(operands[1]);
}

static Value foldComparison(LLVM::ICmpOp op) {
  if (op.getLhs() == op.getRhs())
    return Emitter(op).constant(
        op.getType(), holds(op.getPredicate(), APInt(1, 0), APInt(1, 0)));
  if (!getConstant(op.getLhs()) || !getConstant(op.getRhs()))
    return nullptr;
  return Emitter(op).compare(op.getPredicate(), op.getLhs(), op.getRhs());
}

static Value foldSelect(LLVM::SelectOp op) {
  if (!getConstant(op.getCondition()) &&
      op.getTrueValue() != op.getFalseValue())
    return nullptr;
  return Emitter(op).select(op.getCondition(), op.getTrueValue(),
                            op.getFalseValue());
}

/// Folds `trunc`, `zext` and `sext`.
static Value foldResize(Operation *op) {
  Value result = op->getResult(0), middle = op->getOperand(0);
  unsigned width = getWidth(result);
  if (getConstant(middle))
    return Emitter(op).resize(middle, width, isa<LLVM::SExtOp>(op));
  Operation *first = middle.getDefiningOp();
  if (!isa_and_present<LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp>(first) ||
      !first->getRawDictionaryAttrs().empty())
    return nullptr;
  // These pairs change the high bits twice.
  if (!isa<LLVM::TruncOp>(op) && !isa<LLVM::ZExtOp>(first) &&
      first->getName() != op->getName())
    return nullptr;

  Value source = first->getOperand(0);
  return Emitter(op).resize(source, width, isa<LLVM::SExtOp>(first));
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

Value spv::fold(Operation *op) {
  using namespace LLVM;
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<TruncOp, ZExtOp, SExtOp>(foldResize)
      .Case<BitcastOp>(foldBitcast)
      .Case<FPTruncOp>(foldRoundTrip<FPExtOp>)
      .Case<AddrSpaceCastOp>(foldRoundTrip<AddrSpaceCastOp>)
      .Case<ICmpOp>(foldComparison)
      .Case<SelectOp>(foldSelect)
      .Case<spvk::InstOp, ExtractValueOp, InsertValueOp, ExtractElementOp,
            InsertElementOp, ShuffleVectorOp>(foldMembers)
      .Default([](Operation *op) -> Value {
        if (op->getNumOperands() != 2)
          return nullptr;
        Emitter emit(op);
        return foldIntegers(emit, op->getName().getTypeID(), op->getOperand(0),
                            op->getOperand(1));
      });
}
