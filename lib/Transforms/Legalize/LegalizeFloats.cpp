//===- LegalizeFloats.cpp - Emulates half and bfloat ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value is kept as its bits, so moving it changes nothing, not even a NaN.
// An operation extends to float, computes, and rounds back. Float has more than
// twice the precision of either format, which makes the second rounding
// harmless for +, -, *, / and sqrt. Only fma needs more care.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Attributes.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEFLOATSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

constexpr auto kNearestEven = llvm::RoundingMode::NearestTiesToEven;

static Type getFloatType(Type shape) {
  return withElement(shape, Float32Type::get(shape.getContext()));
}

/// Whether the target's float arithmetic passes infinities and NaNs on.
static bool keepsSpecialFloats(Emitter &emit) {
  Operation *function = emit.getInsertionBlock()->getParentOp();
  spvk::TargetAttr target = spvk::kTarget.get(function->getParentOp());
  return target && (!target.getValue().isVulkan() ||
                    target.getValue().preservesSpecialFloats(32));
}

/// Takes a half's bits, sign-extended to a word. This prefers float
/// instructions, of which a GPU runs more at once than of integer ones. None of
/// them rounds or meets a denormal.
static Value extendHalf(Emitter &emit, ValueRange arguments) {
  Type type = getFloatType(arguments[0].getType());
  FloatFormat half(emit.getF16Type()), single(type);
  unsigned shift = single.fraction - half.fraction;
  // Setting the exponent's three new bits keeps infinities and NaNs, and makes
  // any other number 2^112 times as large.
  APInt halfExponent = half.getInfinity().zext(single.width) << shift;
  Value raised = emit.bitOr(emit.shl(arguments[0], shift),
                            single.getInfinity() ^ halfExponent);
  Value size = emit.intrinsic("fabs", emit.bitcast(raised, type));
  Value normal =
      emit.create<LLVM::FMulOp>(size, emit.floatConstant(type, 0x1p-112));

  // A denormal, read as a normal number, is half the smallest normal plus half
  // itself. Undoing that gives less than before only for a denormal.
  APFloat least = APFloat::getSmallestNormalized(APFloat::IEEEhalf());
  Value denormal =
      emit.intrinsic("fmuladd", {normal, emit.floatConstant(type, 2),
                                 emit.floatConstant(type, -least)});
  Value result =
      emit.intrinsic("umin", {emit.toBits(normal), emit.toBits(denormal)});
  if (!keepsSpecialFloats(emit))
    result =
        emit.select(emit.eq(emit.bitAnd(raised, halfExponent), halfExponent),
                    raised, result);
  Value sign = emit.bitAnd(raised, single.getSignBit());
  return emit.bitcast(emit.bitOr(result, sign), type);
}

Value extendBitsToFloat(Emitter &emit, Value bits, Type type) {
  if (getElementTypeOrSelf(type).isBF16())
    return emit.bitcast(emit.shl(emit.resize(bits, 32), 16),
                        getFloatType(type));
  if (std::optional<APInt> known = getConstant(bits))
    return emit.floatConstant(getFloatType(type),
                              APFloat(APFloat::IEEEhalf(), *known));
  // Outside the helper, the extension can become a part of a load.
  Value word = emit.resize(bits, 32, /*isSigned=*/true);
  return emit.callHelper("extend_half", getFloatType(type), word, extendHalf);
}

static StringRef getFormatName(Type type) {
  return getElementTypeOrSelf(type).isBF16() ? "bfloat" : "half";
}

/// The bits of the half or bfloat `type` that are nearest to `value`.
static Value round(Emitter &emit, Value value, Type type) {
  return emit.callHelper(
      "round_to_" + getFormatName(type), withIntegerWidth(type, 16), value,
      [&](Emitter &inner, ValueRange arguments) {
        return roundToNarrowFloat(inner, arguments[0], FloatFormat(type),
                                  kNearestEven);
      });
}

/// `a * b + c`, rounded to odd: an inexact result gets a last bit of one, which
/// tells the next rounding that it is no tie.
static Value fmaRoundedToOdd(Emitter &emit, ValueRange operands,
                             bool mayOverflow) {
  auto minus = [&](Value lhs, Value rhs) -> Value {
    return emit.create<LLVM::FSubOp>(lhs, rhs);
  };
  // The product is exact, so Knuth's two-sum gives the error of the sum.
  Value sum = emit.intrinsic(mayOverflow ? "fma" : "fmuladd", operands);
  Value product = emit.create<LLVM::FMulOp>(operands[0], operands[1]);
  Value addendPart = minus(sum, product);
  Value productError = minus(product, minus(sum, addendPart));
  Value error =
      emit.create<LLVM::FAddOp>(productError, minus(operands[2], addendPart));

  Value bits = emit.toBits(sum);
  Value tooLarge = emit.isNegative(emit.bitXor(bits, emit.toBits(error)));
  Value odd = emit.bitOr(emit.sub(bits, emit.resize(tooLarge, 32)), 1);
  Value inexact =
      emit.compare(FloatPredicate::one, error, emit.zero(sum.getType()));
  return emit.bitcast(emit.select(inexact, odd, bits), sum.getType());
}

Value fmaForRounding(Emitter &emit, ValueRange operands, Type type) {
  return emit.callHelper(
      "fma_to_odd_" + getFormatName(type), getFloatType(type), operands,
      [&](Emitter &inner, ValueRange arguments) {
        return fmaRoundedToOdd(inner, arguments,
                               getElementTypeOrSelf(type).isBF16());
      });
}

/// The operations that need no knowledge of the format but its sign bit.
static std::optional<Rewrite> rewriteOnBits(Emitter &emit,
                                            const RetypedOp &site) {
  Operation *op = site.op;
  if (isa<LLVM::ExtractElementOp, LLVM::InsertElementOp, LLVM::ShuffleVectorOp>(
          op))
    return Rewrite::keep();
  if (isa<LLVM::SelectOp>(op))
    return emit.select(site.operand(0), site.operand(1), site.operand(2));
  if (isa<LLVM::BitcastOp>(op))
    return emit.bitcast(site.operand(0), site.newType);
  if (isa<LLVM::ConstantOp>(op)) {
    Value old = op->getResult(0);
    if (!isa<VectorType>(site.oldType))
      return emit.toBits(old);
    SmallVector<Value> lanes = emit.members(old);
    for (Value &lane : lanes)
      lane = emit.toBits(lane);
    return emit.compose(site.newType, lanes);
  }
  if (!isa<LLVM::FNegOp, LLVM::FAbsOp, LLVM::CopySignOp>(op))
    return std::nullopt;

  APInt sign = APInt::getSignMask(getWidth(site.newType));
  if (isa<LLVM::FNegOp>(op))
    return emit.bitXor(site.operand(0), sign);
  Value magnitude = emit.bitAnd(site.operand(0), ~sign);
  if (isa<LLVM::FAbsOp>(op))
    return magnitude;
  return emit.bitOr(magnitude, emit.bitAnd(site.operand(1), sign));
}

static Rewrite rewriteFloatOp(Emitter &emit, const RetypedOp &site) {
  if (std::optional<Rewrite> onBits = rewriteOnBits(emit, site))
    return *onBits;
  Operation *op = site.op;
  bool losesDouble = site.oldType != site.newType &&
                     getElementTypeOrSelf(site.oldType).isF64();
  for (auto [operand, type] :
       llvm::zip_equal(op->getOperands(), site.oldOperandTypes))
    losesDouble |=
        operand.getType() != type && getElementTypeOrSelf(type).isF64();
  if (losesDouble)
    return emitError(
        op->getLoc(),
        "computing with double needs the capability Float64, which "
        "the target lacks; add +Float64 to it, or use float");
  auto isQuad = [](Type type) { return getElementTypeOrSelf(type).isF128(); };
  if (!isLanewise(op))
    return site.refuse();
  if (isQuad(site.oldType) || llvm::any_of(site.oldOperandTypes, isQuad))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' computes with fp128, which SPIR-V lacks; use double";

  SmallVector<Value> operands(op->getOperands());
  for (auto [operand, type] : llvm::zip_equal(operands, site.oldOperandTypes))
    if (operand.getType() != type)
      operand = extendBitsToFloat(emit, operand, type);
  if (site.newType == site.oldType)
    return site.newType == operands[0].getType() && isa<LLVM::FPExtOp>(op)
               ? operands[0]
               : emit.recreate(op, site.newType, operands);

  if (isa<LLVM::FPTruncOp>(op))
    return round(emit, operands[0], site.oldType);
  // An integer that float would round is beyond the range of half, but not of
  // bfloat.
  if (isa<LLVM::SIToFPOp, LLVM::UIToFPOp>(op) &&
      getElementTypeOrSelf(site.oldType).isBF16())
    return integerToFloat(emit, operands[0], readsSigned(op),
                          FloatFormat(site.oldType), kNearestEven);
  Type type = getFloatType(site.oldType);
  Value result = isa<LLVM::FMAOp, LLVM::FMulAddOp>(op)
                     ? fmaForRounding(emit, operands, site.oldType)
                     : emit.recreate(op, type, operands);
  return round(emit, result, site.oldType);
}

namespace {
struct LegalizeFloats
    : RewritingPass<impl::LegalizeFloatsPassBase<LegalizeFloats>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    LegalizeOptions options;
    options.nativeHalf = nativeHalf;
    options.nativeDouble = nativeDouble;
    auto convert = [&](Type type) {
      return isIllegalFloat(getElementTypeOrSelf(type), options)
                 ? withIntegerWidth(type, getWidth(type))
                 : type;
    };
    return retypeValues(module, convert, rewriteFloatOp);
  }
};
} // namespace

} // namespace mlir::spv::legalize
