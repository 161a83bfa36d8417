//===- LegalizeIntegers.cpp - Rewrites integers to legal widths -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every integer is a list of limbs, lowest first: one for a narrow integer, and
// several of the widest legal width for a wide one.
//
//   i24    [ spare 8 | 24 ]
//   i100   [ spare 28 | 36 ] [ 64 ]
//
// The spare bits may hold anything. So phis, calls and the operations that only
// carry upwards (add, mul, shl) need no masks, and those that read the top
// (icmp, division, right shifts, extensions) extend into the spare bits first.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEINTEGERSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

using Limbs = SmallVector<Value>;

static Type convertInteger(Type type, IntegerWidths widths) {
  if (!isa<IntegerType>(type) || !widths.lacks(type))
    return type;
  unsigned width = getWidth(type), container = widths.getContainerWidth(width);
  Type limb = IntegerType::get(type.getContext(), container);
  if (width < container)
    return limb;
  return LLVM::LLVMArrayType::get(limb, llvm::divideCeil(width, container));
}

namespace {
class IntegerRewriter {
public:
  IntegerRewriter(Emitter &emit, const RetypedOp &site, IntegerWidths widths)
      : emit(emit), site(site), op(site.op), isSigned(readsSigned(op)),
        widths(widths), limbWidth(widths.getLimbWidth()) {}

  Rewrite run();

private:
  /// The limbs of an operand, with its spare bits as they are.
  Limbs getLimbs(unsigned index);
  /// The same, with the spare bits zero or copies of the sign.
  Limbs getExtendedLimbs(unsigned index, bool withSign);
  /// The result with these limbs, cut or filled up to its type.
  Value makeResult(Limbs limbs, bool withSign = false);

  Limbs add(const Limbs &lhs, const Limbs &rhs, Value carry);
  Limbs multiply(const Limbs &lhs, const Limbs &rhs);
  Value multiplyHigh(Value lhs, Value rhs);
  Limbs shift();
  Value compare(Predicate predicate, const Limbs &lhs, const Limbs &rhs);
  Rewrite rewriteSwitch(LLVM::SwitchOp branch);
  Rewrite rewriteOnOneLimb();
  Value reinterpret();

  Emitter &emit;
  const RetypedOp &site;
  Operation *op;
  bool isSigned;
  IntegerWidths widths;
  unsigned limbWidth;
};
} // namespace

Limbs IntegerRewriter::getLimbs(unsigned index) {
  Value value = site.operand(index);
  return isAggregate(value.getType()) ? emit.members(value) : Limbs{value};
}

Limbs IntegerRewriter::getExtendedLimbs(unsigned index, bool withSign) {
  Limbs limbs = getLimbs(index);
  Value &top = limbs.back();
  unsigned width = getWidth(top);
  unsigned spare = limbs.size() * width - getWidth(site.oldOperandTypes[index]);
  top = withSign ? emit.ashr(emit.shl(top, spare), spare)
                 : emit.bitAnd(top, APInt::getLowBitsSet(width, width - spare));
  return limbs;
}

Value IntegerRewriter::makeResult(Limbs limbs, bool withSign) {
  if (!isAggregate(site.newType))
    return emit.resize(limbs[0], getWidth(site.newType), withSign);
  Value top = limbs.back() = emit.resize(limbs.back(), limbWidth, withSign);
  limbs.resize(getMemberCount(site.newType), withSign
                                                 ? emit.ashr(top, limbWidth - 1)
                                                 : emit.zero(top.getType()));
  return emit.compose(site.newType, limbs);
}

/// The carry, 0 or 1, out of `sum`, which is `addend` plus something.
static Value getCarry(Emitter &emit, Value sum, Value addend) {
  if (sum == addend || getConstant(addend) == 0U)
    return emit.zero(sum.getType());
  return emit.resize(emit.ult(sum, addend), getWidth(sum));
}

Limbs IntegerRewriter::add(const Limbs &lhs, const Limbs &rhs, Value carry) {
  Limbs result;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs)) {
    Value sum = emit.add(left, right);
    result.push_back(emit.add(sum, carry));
    carry = emit.bitOr(getCarry(emit, sum, left),
                       getCarry(emit, result.back(), sum));
  }
  return result;
}

/// The upper limb of a product, from the products of half limbs.
Value IntegerRewriter::multiplyHigh(Value lhs, Value rhs) {
  unsigned half = limbWidth / 2;
  auto low = [&](Value limb) {
    return emit.bitAnd(limb, APInt::getLowBitsSet(limbWidth, half));
  };
  auto high = [&](Value limb) { return emit.lshr(limb, half); };
  Value a0 = low(lhs), a1 = high(lhs), b0 = low(rhs), b1 = high(rhs);
  Value first = emit.add(emit.mul(a1, b0), high(emit.mul(a0, b0)));
  Value second = emit.add(emit.mul(a0, b1), low(first));
  return emit.add(emit.add(emit.mul(a1, b1), high(first)), high(second));
}

Limbs IntegerRewriter::multiply(const Limbs &lhs, const Limbs &rhs) {
  Value zero = emit.zero(lhs[0].getType());
  Limbs result(lhs.size(), zero);
  for (unsigned row = 0; row < lhs.size(); ++row) {
    Value carry = zero;
    for (unsigned column = 0; row + column < lhs.size(); ++column) {
      Value &total = result[row + column];
      Value product = emit.mul(lhs[row], rhs[column]);
      Value partial = emit.add(product, carry);
      total = emit.add(partial, total);
      carry = emit.add(multiplyHigh(lhs[row], rhs[column]),
                       getCarry(emit, partial, product));
      carry = emit.add(carry, getCarry(emit, total, partial));
    }
  }
  return result;
}

/// Moves whole limbs by each set bit of the amount, and then the bits.
Limbs IntegerRewriter::shift() {
  bool left = isa<LLVM::ShlOp>(op);
  Limbs limbs = left ? getLimbs(0) : getExtendedLimbs(0, isSigned);
  Value amount = getLimbs(1)[0];
  Value fill = isSigned ? emit.ashr(limbs.back(), limbWidth - 1)
                        : emit.zero(amount.getType());
  // In this order, bits move towards the front in both directions.
  if (left)
    std::reverse(limbs.begin(), limbs.end());
  auto at = [&](unsigned index) {
    return index < limbs.size() ? limbs[index] : fill;
  };

  for (unsigned step = 1; step < limbs.size(); step *= 2) {
    Value moves = emit.ne(emit.bitAnd(amount, step * limbWidth), 0);
    for (auto [index, limb] : llvm::enumerate(limbs))
      limb = emit.select(moves, at(index + step), limb);
  }
  Value bits = emit.bitAnd(amount, limbWidth - 1);
  Value opposite = emit.bitAnd(emit.negate(amount), limbWidth - 1);
  Value aligned = emit.eq(bits, 0);
  for (auto [index, limb] : llvm::enumerate(limbs)) {
    Value own = left ? emit.shl(limb, bits) : emit.lshr(limb, bits);
    Value next = left ? emit.lshr(at(index + 1), opposite)
                      : emit.shl(at(index + 1), opposite);
    limb = emit.select(aligned, limb, emit.bitOr(own, next));
  }
  if (left)
    std::reverse(limbs.begin(), limbs.end());
  return limbs;
}

/// The highest limb that differs decides, and only the top one has a sign.
Value IntegerRewriter::compare(Predicate predicate, const Limbs &lhs,
                               const Limbs &rhs) {
  constexpr auto kSignedToUnsigned =
      llvm::to_underlying(Predicate::ult) - llvm::to_underlying(Predicate::slt);
  Predicate lower =
      isSigned ? Predicate(llvm::to_underlying(predicate) + kSignedToUnsigned)
               : predicate;
  Value result = emit.compare(lower, lhs[0], rhs[0]);
  for (unsigned index = 1; index < lhs.size(); ++index) {
    Value own = emit.compare(index + 1 == lhs.size() ? predicate : lower,
                             lhs[index], rhs[index]);
    result = emit.select(emit.eq(lhs[index], rhs[index]), result, own);
  }
  return result;
}

Rewrite IntegerRewriter::rewriteSwitch(LLVM::SwitchOp branch) {
  Limbs selector = getExtendedLimbs(0, /*withSign=*/false);
  DenseIntElementsAttr cases = branch.getCaseValuesAttr();
  if (selector.size() == 1 || !cases) {
    widenSwitch(branch, selector[0]);
    return Rewrite::keep();
  }

  // Switch on the number of the case that matches.
  Value match = emit.word(-1);
  SmallVector<int32_t> numbers;
  for (const APInt &value : cases) {
    Limbs limbs;
    for (unsigned low = 0; low < value.getBitWidth(); low += limbWidth)
      limbs.push_back(emit.constant(selector[0].getType(), value.lshr(low)));
    numbers.push_back(static_cast<int32_t>(numbers.size()));
    match = emit.select(compare(Predicate::eq, selector, limbs), numbers.back(),
                        match);
  }
  branch.getValueMutable().assign(match);
  branch.setCaseValuesAttr(emit.getI32VectorAttr(numbers));
  return Rewrite::keep();
}

/// Keeps the op, on extended operands. Of a wide index, size or address, only
/// the lowest limb can matter.
Rewrite IntegerRewriter::rewriteOnOneLimb() {
  bool readsTop = !isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp>(op);
  bool shifts = isa<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(op);
  SmallVector<Value> operands(op->getOperands());
  for (auto [index, operand] : llvm::enumerate(operands)) {
    bool isAmount = shifts && index == 1;
    if (widths.lacks(site.oldOperandTypes[index]) && (readsTop || isAmount))
      operand = getExtendedLimbs(index, isSigned && !isAmount)[0];
  }
  if (site.newType == site.oldType) {
    op->setOperands(operands);
    return Rewrite::keep();
  }
  // A new op, since the flags of the old one speak of another width.
  Type type =
      isAggregate(site.newType) ? getMemberType(site.newType, 0) : site.newType;
  return makeResult(
      {emit.createNamed(op->getName().stripDialect(), type, operands)});
}

/// Between an integer of a missing width and a float or a 64-bit address, both
/// of which a vector of two halves can stand for.
Value IntegerRewriter::reinterpret() {
  auto convert = [&](Value value, Type type) {
    return isa<LLVM::BitcastOp>(op)
               ? emit.bitcast(value, type)
               : emit.instruction(Inst::Bitcast, type, value);
  };
  Value source = site.operand(0);
  Type word = emit.getI32Type(), words = VectorType::get(2, word);
  if (isAggregate(source.getType()))
    return convert(emit.compose(words, getLimbs(0)), site.newType);
  if (isAggregate(site.newType))
    return makeResult(emit.members(convert(source, words)));
  Type halves = VectorType::get(2, emit.getF16Type());
  if (source.getType() == word)
    return emit.member(convert(source, halves), 0);
  return convert(emit.splat(halves, source), word);
}

Rewrite IntegerRewriter::run() {
  using namespace LLVM;
  auto limbwise = [&](unsigned first, function_ref<Value(Value, Value)> apply) {
    Limbs result = getLimbs(first);
    for (auto [limb, other] : llvm::zip_equal(result, getLimbs(first + 1)))
      limb = apply(limb, other);
    return makeResult(result);
  };

  if (isa<ConstantOp>(op)) {
    std::optional<APInt> value = getConstant(op->getResult(0));
    if (!value)
      return site.refuse();
    Limbs limbs;
    for (unsigned low = 0; low < value->getBitWidth(); low += limbWidth)
      limbs.push_back(emit.constant(emit.getIntegerType(limbWidth),
                                    value->lshr(low).zextOrTrunc(limbWidth)));
    return makeResult(limbs);
  }
  if (isa<TruncOp>(op))
    return makeResult(getLimbs(0));
  if (isa<ZExtOp, SExtOp>(op))
    return makeResult(getExtendedLimbs(0, isSigned), isSigned);
  if (isa<AndOp>(op))
    return limbwise(0, [&](Value a, Value b) { return emit.bitAnd(a, b); });
  if (isa<OrOp>(op))
    return limbwise(0, [&](Value a, Value b) { return emit.bitOr(a, b); });
  if (isa<XOrOp>(op))
    return limbwise(0, [&](Value a, Value b) { return emit.bitXor(a, b); });
  if (isa<SelectOp>(op))
    return limbwise(1, [&](Value a, Value b) {
      return emit.select(site.operand(0), a, b);
    });
  if (auto branch = dyn_cast<SwitchOp>(op))
    return rewriteSwitch(branch);

  bool isWide = llvm::any_of(op->getOperandTypes(), isAggregate);
  if (isWide && isa<AddOp, SubOp>(op)) {
    bool subtracts = isa<SubOp>(op);
    Limbs lhs = getLimbs(0), rhs = getLimbs(1);
    for (Value &limb : rhs)
      limb = subtracts ? emit.bitNot(limb) : limb;
    return makeResult(
        add(lhs, rhs, emit.constant(lhs[0].getType(), subtracts)));
  }
  if (isWide && isa<MulOp>(op)) {
    Limbs lhs = getLimbs(0);
    return makeResult(multiply(lhs, getLimbs(1)));
  }
  if (isWide && isa<ShlOp, LShrOp, AShrOp>(op))
    return makeResult(shift());
  if (isWide && isa<ICmpOp>(op)) {
    Limbs lhs = getExtendedLimbs(0, isSigned);
    return compare(cast<ICmpOp>(op).getPredicate(), lhs,
                   getExtendedLimbs(1, isSigned));
  }

  bool hasWideAddress = limbWidth < kLimbWidth &&
                        isa<PtrToIntOp, IntToPtrOp>(op) &&
                        (isWide || isAggregate(site.newType));
  if (isa<BitcastOp>(op) && site.oldType == site.oldOperandTypes[0])
    return site.operand(0);
  if (isa<BitcastOp>(op) || hasWideAddress)
    return reinterpret();
  if (isa<GEPOp, AllocaOp, ExtractElementOp, InsertElementOp, PtrToIntOp,
          IntToPtrOp>(op))
    return rewriteOnOneLimb();
  if (isa<AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, ShlOp, LShrOp,
          AShrOp, ICmpOp, SIToFPOp, UIToFPOp, FPToSIOp, FPToUIOp>(op) &&
      !isWide && !isAggregate(site.newType))
    return rewriteOnOneLimb();
  return site.refuse();
}

Outcome legalizeIntegers(ModuleOp module, IntegerWidths widths) {
  return retypeValues(
      module, [&](Type type) { return convertInteger(type, widths); },
      [&](Emitter &emit, const RetypedOp &site) {
        return IntegerRewriter(emit, site, widths).run();
      });
}

namespace {
struct LegalizeIntegers
    : RewritingPass<impl::LegalizeIntegersPassBase<LegalizeIntegers>> {
  Outcome rewrite(ModuleOp module) override {
    return legalizeIntegers(module, IntegerWidths());
  }
};
} // namespace

} // namespace mlir::spv::legalize
