//===- NativeMath.cpp - Math that needs no library ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NativeMath.h"

#include "FloatFacts.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/APSInt.h"

namespace mlir::spv::library {

using LLVM::FastmathFlags;

namespace {
/// A function as `after * instruction(before * x)`.
struct Approximation {
  StringLiteral function;
  Inst instruction;
  double before = 1, after = 1;
};
} // namespace

/// The others are no faster natively, or break down for ordinary arguments, as
/// Pow does for negative ones and Tanh for large ones.
static constexpr Approximation kApproximations[] = {
    {"sqrt", Inst::GL_Sqrt},
    {"closeSqrt", Inst::GL_Sqrt},
    {"rsqrt", Inst::GL_InverseSqrt},
    {"sin", Inst::GL_Sin},
    {"cos", Inst::GL_Cos},
    {"tan", Inst::GL_Tan},
    {"asin", Inst::GL_Asin},
    {"acos", Inst::GL_Acos},
    {"atan", Inst::GL_Atan},
    {"exp", Inst::GL_Exp},
    {"exp2", Inst::GL_Exp2},
    {"exp10", Inst::GL_Exp2, llvm::numbers::ln10 / llvm::numbers::ln2},
    {"log", Inst::GL_Log},
    {"log2", Inst::GL_Log2},
    {"log10", Inst::GL_Log2, 1, llvm::numbers::ln2 / llvm::numbers::ln10},
    {"powr", Inst::GL_Pow},
};

static Value multiply(Emitter &emit, Value value, double factor) {
  if (factor == 1)
    return value;
  return emit.create<LLVM::FMulOp>(value,
                                   emit.floatConstant(value.getType(), factor));
}

/// Null if there is no instruction for it.
static Value approximate(Emitter &emit, const Intrinsic &call,
                         SmallVector<Value> operands) {
  Type type = operands[0].getType();
  const Approximation *found =
      llvm::find_if(kApproximations,
                    [&](const auto &row) { return row.function == call.name; });
  if (found == std::end(kApproximations) ||
      (getWidth(type) == 64 && !call.name.ends_with_insensitive("sqrt")))
    return nullptr;
  operands[0] = multiply(emit, operands[0], found->before);
  return multiply(emit,
                  emit.instruction(found->instruction, type, operands,
                                   call.getFastmathFlags()),
                  found->after);
}

bool allowsError(Operation *op, double error) {
  ArrayAttr bound = getMetadata(op, "fpmath");
  auto ulps = bound && !bound.empty() ? dyn_cast<FloatAttr>(bound[0]) : nullptr;
  return ulps && ulps.getValueAsDouble() >= error;
}

/// Null if only the library is exact enough.
static Value divideNatively(Emitter &emit, const Intrinsic &call,
                            Value dividend, Value divisor) {
  Type type = divisor.getType();
  auto divide = [&] {
    return emit.create<LLVM::FDivOp>(dividend, divisor,
                                     call.getFastmathFlags());
  };
  // On double, FDiv may be no more accurate than on float.
  if (bitEnumContainsAll(call.getFastmathFlags(), FastmathFlags::afn) ||
      (bitEnumContainsAll(call.getFastmathFlags(), FastmathFlags::arcp) &&
       getWidth(type) == 32))
    return divide();
  APFloat known(0.0), inverse(0.0);
  bool isKnown = matchPattern(divisor, m_ConstantFloat(&known));
  if (isKnown && known.getExactInverse(&inverse))
    return emit.create<LLVM::FMulOp>(
        dividend, emit.floatConstant(type, inverse), call.getFastmathFlags());
  if (!allowsError(call.op, kDivisionError) || getWidth(type) != 32)
    return nullptr;
  // lavapipe takes the quotient by a constant zero for undefined.
  if (isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(
          divisor.getDefiningOp()) &&
      llvm::any_of(emit.lanes(divisor), [](Value lane) {
        return matchPattern(lane, m_AnyZeroFloat()) ||
               lane.getDefiningOp<LLVM::ZeroOp>();
      }))
    return nullptr;

  // FDiv keeps its bound only while the divisor's reciprocal is normal.
  constexpr int kLimit = 96;
  if (isKnown && known.isNormal() && std::abs(ilogb(known)) < kLimit)
    return divide();
  auto power = [&](int exponent) {
    return emit.floatConstant(type, std::ldexp(1.0, exponent));
  };
  Value size = emit.intrinsic("fabs", divisor), scale = power(0);
  for (int sign : {1, -1}) {
    if (sign < 0 && isWellAboveZero(divisor))
      break;
    Value isBeyond =
        emit.compare(sign > 0 ? FloatPredicate::ogt : FloatPredicate::olt, size,
                     power(sign * kLimit));
    scale = emit.select(isBeyond, power(-sign * 32), scale);
  }
  dividend = emit.create<LLVM::FMulOp>(dividend, scale);
  divisor = emit.create<LLVM::FMulOp>(divisor, scale);
  return divide();
}

/// Null unless the exponent is a constant from 1 to 16. The roundings then stay
/// within the 16 ULP of `pow`, and `powi` may multiply in any order.
static Value raiseByMultiplying(Emitter &emit, Value base, Value exponent) {
  std::optional<APInt> known = getConstant(exponent);
  if (APFloat number(0.0); matchPattern(exponent, m_ConstantFloat(&number))) {
    llvm::APSInt whole(32);
    bool isExact = false;
    number.convertToInteger(whole, APFloat::rmTowardZero, &isExact);
    known = isExact ? std::optional<APInt>(whole) : std::nullopt;
  }
  if (!known || known->isZero() || known->ugt(16))
    return nullptr;
  Value result = base;
  for (unsigned bit = known->logBase2(); bit-- > 0;) {
    result = emit.create<LLVM::FMulOp>(result, result);
    if ((*known)[bit])
      result = emit.create<LLVM::FMulOp>(result, base);
  }
  return result;
}

Value computeWithoutLibrary(Emitter &emit, const Intrinsic &call,
                            ArrayRef<Value> operands) {
  if (call.name == "divide")
    return divideNatively(emit, call, operands[0], operands[1]);
  if (llvm::is_contained({"pow", "pown"}, call.name))
    return raiseByMultiplying(emit, operands[0], operands[1]);
  // InverseSqrt has the bound of rsqrt, but no result for zero or less.
  if (bitEnumContainsAll(call.getFastmathFlags(), FastmathFlags::afn) ||
      (call.name == "rsqrt" && getWidth(operands[0]) == 32 &&
       isWellAboveZero(operands[0])))
    return approximate(emit, call, SmallVector<Value>(operands));
  return nullptr;
}

/// The operand of `value`, if that is a square root that may be 3 ULP off.
static Value getLooseRadicand(Value value) {
  Operation *op = value.getDefiningOp();
  auto call = dyn_cast_or_null<spvk::LibraryCallOp>(op);
  // The root of OpenCL C is exact only under an option that takes `!fpmath`
  // from the divisions too.
  if ((call && llvm::is_contained({"sqrt", "closeSqrt"}, call.getFunction())) ||
      (isa_and_present<LLVM::SqrtOp>(op) && allowsError(op, kOpenCLRootError)))
    return op->getOperand(0);
  return nullptr;
}

static bool dividesByLooseRoot(Operation *op) {
  auto division = dyn_cast<LLVM::FDivOp>(op);
  if (!division || !getElementTypeOrSelf(division.getType()).isF32() ||
      !allowsError(op, kDivisionError))
    return false;
  // A root that may be native is cheaper as it is.
  return llvm::all_of(
      llvm::seq(getLaneCount(division.getType())), [&](unsigned lane) {
        Value root = traceLane(division.getRhs(), lane).first;
        return getLooseRadicand(root) &&
               !bitEnumContainsAll(
                   Intrinsic{root.getDefiningOp(), {}}.getFastmathFlags(),
                   FastmathFlags::afn);
      });
}

static Rewrite multiplyByInverseRoot(Emitter &emit, Operation *op) {
  auto division = cast<LLVM::FDivOp>(op);
  SmallVector<Value> inverses;
  for (unsigned lane : llvm::seq(getLaneCount(division.getType()))) {
    auto [root, position] = traceLane(division.getRhs(), lane);
    Value radicand = getLooseRadicand(root);
    if (isa<VectorType>(radicand.getType()))
      radicand = emit.member(radicand, position);
    inverses.push_back(emit.create<spvk::LibraryCallOp>(
        radicand.getType(), "rsqrt", radicand, FastmathFlags::none));
  }
  Value inverse = emit.joinLanes(division.getType(), inverses);
  if (matchPattern(division.getLhs(), m_OneFloat()))
    return inverse;
  return emit
      .create<LLVM::FMulOp>(division.getLhs(), inverse,
                            division.getFastmathFlags())
      .getResult();
}

Outcome multiplyByInverseRoots(ModuleOp module, ArrayRef<Operation *> ops) {
  return expandOps(module, llvm::filter_to_vector(ops, dividesByLooseRoot),
                   multiplyByInverseRoot);
}

} // namespace mlir::spv::library
