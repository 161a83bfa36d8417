//===- LowerShaderOperations.cpp - What shaders spell differently ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The legal form has the operations of a kernel. In a shader, some of them are
// GLSL.std.450 instructions, and some exist only for 32 bits or leave cases
// undefined that LLVM defines.
//
//===----------------------------------------------------------------------===//

#include "IntegerSteps.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/DivisionByConstantInfo.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERSHADEROPERATIONSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// The GLSL.std.450 instruction for an intrinsic; Nop if there is none.
static Inst getCounterpart(const Intrinsic &call) {
  bool hasNoNaNs =
      bitEnumContainsAll(call.getFastmathFlags(), LLVM::FastmathFlags::nnan);
  return llvm::StringSwitch<Inst>(call.name)
      .Case("abs", Inst::GL_SAbs)
      .Case("smin", Inst::GL_SMin)
      .Case("smax", Inst::GL_SMax)
      .Case("umin", Inst::GL_UMin)
      .Case("umax", Inst::GL_UMax)
      .Case("fabs", Inst::GL_FAbs)
      .Case("floor", Inst::GL_Floor)
      .Case("ceil", Inst::GL_Ceil)
      .Case("trunc", Inst::GL_Trunc)
      .Cases({"rint", "nearbyint", "roundeven"}, Inst::GL_RoundEven)
      .Case("fmuladd", Inst::GL_Fma)
      .Case("minnum", hasNoNaNs ? Inst::GL_FMin : Inst::GL_NMin)
      .Case("maxnum", hasNoNaNs ? Inst::GL_FMax : Inst::GL_NMax)
      .Default(Inst::Nop);
}

/// Counts in words of 32 bits.
static Value countBits(Emitter &emit, const Intrinsic &call) {
  int64_t width = getWidth(call[0]);
  Value low = emit.resize(call[0], 32);
  auto ofWord = [&](Value word) {
    Type type = word.getType();
    if (call.name == "ctpop")
      return emit.instruction(Inst::BitCount, type, word);
    // Both searches give -1 for zero.
    if (call.name == "ctlz")
      return emit.sub(emit.constant(type, std::min<int64_t>(width, 32) - 1),
                      emit.instruction(Inst::GL_FindUMsb, type, word));
    return emit.pick(Predicate::ult,
                     emit.instruction(Inst::GL_FindILsb, type, word),
                     std::min<int64_t>(width, 32));
  };
  if (width <= 32)
    return emit.resize(ofWord(low), width);

  Value first = low, second = emit.resize(emit.lshr(call[0], 32), 32);
  if (call.name == "ctlz")
    std::swap(first, second);
  Value more = ofWord(second);
  if (call.name != "ctpop")
    more = emit.select(emit.eq(first, 0), more, 0);
  return emit.resize(emit.add(ofWord(first), more), width);
}

static Value copySign(Emitter &emit, Value magnitude, Value sign) {
  APInt bit = FloatFormat(sign.getType()).getSignBit();
  Value kept = emit.bitAnd(emit.toBits(magnitude), ~bit);
  return emit.bitcast(emit.bitOr(kept, emit.bitAnd(emit.toBits(sign), bit)),
                      sign.getType());
}

/// Round may take a half either way, and lavapipe's RoundEven takes halves of a
/// double down.
static Value roundToNearest(Emitter &emit, Value x, bool tiesToEven) {
  Type type = x.getType();
  auto floor = [&](Value value) {
    return emit.instruction(Inst::GL_Floor, type, value);
  };
  Value half = emit.floatConstant(type, 0.5);
  Value size = emit.instruction(Inst::GL_FAbs, type, x), whole = floor(size);
  Value rest = emit.create<LLVM::FSubOp>(size, whole);
  Value goesUp = emit.compare(FloatPredicate::oge, rest, half);
  if (tiesToEven) {
    Value halved = emit.create<LLVM::FMulOp>(whole, half);
    Value isOdd = emit.compare(FloatPredicate::olt, floor(halved), halved);
    goesUp = emit.select(isOdd, goesUp,
                         emit.compare(FloatPredicate::ogt, rest, half));
  }
  Value above = emit.create<LLVM::FAddOp>(whole, emit.floatConstant(type, 1));
  return copySign(emit, emit.select(goesUp, above, whole), x);
}

static Rewrite lowerIntrinsic(Emitter &emit, const Intrinsic &call,
                              IntegerWidths widths) {
  if (llvm::is_contained({"ctlz", "cttz", "ctpop"}, call.name))
    return countBits(emit, call);
  if (call.name == "copysign")
    return copySign(emit, call[0], call[1]);
  bool tiesToEven = getCounterpart(call) == Inst::GL_RoundEven;
  if (call.name == "round" || (tiesToEven && getWidth(call[0]) == 64))
    return roundToNearest(emit, call[0], tiesToEven);
  if (call.name.ends_with(".sat") || widths.lacks(call.getType()))
    return expandToComparisons(emit, call);

  Value result = emit.instruction(getCounterpart(call), call.getType(),
                                  call.getOperands(), call.getFastmathFlags());
  // lavapipe 22 truncates a negative double to +0.
  if (call.name == "trunc" && getWidth(result) == 64)
    return copySign(emit, result, call[0]);
  return result;
}

/// The divisor of `op`, if that is a constant of one word and no power of two.
static std::optional<APInt> getUnevenDivisor(Operation *op) {
  std::optional<APInt> divisor = getConstant(op->getOperand(1));
  if (!divisor || divisor->getBitWidth() > 32 || divisor->abs().popcount() < 2)
    return std::nullopt;
  return divisor->sext(32);
}

/// The quotient of an `sdiv` or an `srem`. For a constant divisor, NVIDIA's
/// driver takes over twice as long as this multiplication.
static Value divideSigned(Emitter &emit, Operation *op) {
  std::optional<APInt> divisor = getUnevenDivisor(op);
  if (!divisor)
    return emit.create<LLVM::SDivOp>(op->getOperand(0), op->getOperand(1));
  auto [magic, shift] = llvm::SignedDivisionByConstantInfo::get(*divisor);
  Value dividend = emit.resize(op->getOperand(0), 32, /*isSigned=*/true);
  Type type = dividend.getType();
  Value halves = emit.instruction(
      Inst::SMulExtended,
      LLVM::LLVMStructType::getLiteral(emit.getContext(), {type, type}),
      {dividend, emit.constant(type, magic)});
  Value quotient = emit.member(halves, 1);
  // A factor of 32 bits reads as 2^32 less, or more, than it is.
  if (magic.isNegative() != divisor->isNegative())
    quotient = magic.isNegative() ? emit.add(quotient, dividend)
                                  : emit.sub(quotient, dividend);
  quotient = emit.ashr(quotient, shift);
  return emit.resize(emit.add(quotient, emit.lshr(quotient, 31)),
                     getWidth(op->getResult(0)));
}

static Value compareOrder(Emitter &emit, LLVM::FCmpOp op) {
  Value unordered = emit.zero(op.getType());
  for (Value operand : op->getOperands().drop_back(op.getLhs() == op.getRhs()))
    if (!matchPattern(operand, m_AnyZeroFloat()))
      unordered = emit.bitOr(
          unordered, emit.instruction(Inst::IsNan, op.getType(), operand));
  return emit.bitXor(unordered, op.getPredicate() == FloatPredicate::ord);
}

/// Whether `op` converts to or from half by anything but float. Drivers go
/// through float, which would round a double twice, or lack the conversion.
static bool isIndirectHalfConversion(Operation *op) {
  if (!isa<LLVM::FPTruncOp, LLVM::SIToFPOp, LLVM::UIToFPOp>(op))
    return false;
  return getWidth(op->getResult(0)) == 16 &&
         !getElementTypeOrSelf(op->getOperand(0).getType()).isF32();
}

static Value convertToHalf(Emitter &emit, Operation *op) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType();
  if (isa<LLVM::FPTruncOp>(op))
    return emit.bitcast(
        narrowFloat(emit, emit.toBits(source), FloatFormat(source.getType()),
                    FloatFormat(type), llvm::RoundingMode::NearestTiesToEven),
        type);
  // An integer that float would round is beyond the range of half.
  Type single = withElement(type, emit.getF32Type());
  return emit.create<LLVM::FPTruncOp>(type, emit.recreate(op, single, source));
}

/// NVIDIA's driver may take the wrong lane of 64 bits at a run-time index.
/// Selects come out right.
static bool indexesWideLanes(Operation *op) {
  if (!isa<LLVM::ExtractElementOp, LLVM::InsertElementOp>(op))
    return false;
  Type lane = getElementTypeOrSelf(op->getOperandTypes()[0]);
  return (lane.isInteger(64) || lane.isF64()) &&
         !getConstant(op->getOperands().back());
}

/// lavapipe tests a constant's range before it drops the fraction, and so turns
/// -128.5 into the byte 0. Only a float with more digits than the integer has
/// such values.
static bool mayLieBelowLowest(Operation *op) {
  if (!isa<LLVM::FPToSIOp>(op))
    return false;
  Value source = op->getOperand(0);

  return FloatFormat(source.getType()).fraction >= getWidth(op->getResult(0)) &&
         getInst(source.getDefiningOp()) != Inst::GL_Trunc;
}

/// HideOperands.cpp must see that this chooses between -1 and 0.
static bool convertsSignedBoolean(Operation *op) {
  return isa<LLVM::SIToFPOp>(op) && getWidth(op->getOperand(0)) == 1;
}

static bool needsLowering(Operation *op) {
  if (auto comparison = dyn_cast<LLVM::FCmpOp>(op))
    return comparison.getPredicate() == FloatPredicate::ord ||
           comparison.getPredicate() == FloatPredicate::uno;
  if (isa<LLVM::SDivOp>(op))
    return getUnevenDivisor(op).has_value();
  if (isa<LLVM::SRemOp>(op) || isIndirectHalfConversion(op) ||
      indexesWideLanes(op) || mayLieBelowLowest(op) ||
      convertsSignedBoolean(op))
    return true;
  std::optional<Intrinsic> call = Intrinsic::get(op);
  return call && !call->isCall() &&
         (getCounterpart(*call) != Inst::Nop ||
          llvm::is_contained({"ctlz", "cttz", "ctpop", "copysign", "round",
                              "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"},
                             call->name));
}

Outcome lowerShaderOperations(ModuleOp module, IntegerWidths widths) {
  auto lower = [&](Emitter &emit, Operation *op) -> Rewrite {
    if (auto comparison = dyn_cast<LLVM::FCmpOp>(op))
      return compareOrder(emit, comparison);
    if (isa<LLVM::SDivOp>(op))
      return divideSigned(emit, op);
    // Vulkan's remainder is undefined for negative operands.
    if (auto remainder = dyn_cast<LLVM::SRemOp>(op))
      return emit.sub(remainder.getLhs(),
                      emit.mul(divideSigned(emit, op), remainder.getRhs()));
    if (auto conversion = dyn_cast<LLVM::FPToSIOp>(op)) {
      Value source = conversion.getArg();
      return emit.recreate(
          op, conversion.getType(),
          emit.instruction(Inst::GL_Trunc, source.getType(), source));
    }
    if (isa<LLVM::ExtractElementOp>(op))
      return extractLane(emit, op->getOperand(0), op->getOperand(1));
    if (isa<LLVM::InsertElementOp>(op))
      return insertLane(emit, op->getOperand(0), op->getOperand(1),
                        op->getOperand(2));
    if (convertsSignedBoolean(op)) {
      Type type = op->getResult(0).getType();
      return emit.select(op->getOperand(0), emit.floatConstant(type, -1),
                         emit.zero(type));
    }
    if (isIndirectHalfConversion(op))
      return convertToHalf(emit, op);
    return lowerIntrinsic(emit, *Intrinsic::get(op), widths);
  };
  return expandOps(module, needsLowering, lower);
}

namespace {
struct LowerShaderOperations
    : RewritingPass<
          impl::LowerShaderOperationsPassBase<LowerShaderOperations>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    return lowerShaderOperations(module, IntegerWidths(missingWidths));
  }
};
} // namespace

} // namespace mlir::spv::legalize
