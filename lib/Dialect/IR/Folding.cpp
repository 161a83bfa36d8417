//===- Folding.cpp - Folders and canonicalization patterns ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Floating-point arithmetic is not folded: its result depends on execution
// modes and on the device. Neither is an op with a decoration, which would be
// lost.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/OpBase.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::spv;

static bool isDecorated(Operation *op) {
  AnnotationsAttr annotations = getAnnotations(op);
  return annotations && !annotations.getDecorations().empty();
}

/// Nothing where the instruction is no integer operation, or is undefined.
static std::optional<APInt> evaluate(Inst inst, const APInt &a, const APInt &b,
                                     unsigned width) {
  auto truth = [](bool value) { return APInt(1, value); };
  auto when = [](bool isDefined, auto compute) -> std::optional<APInt> {
    return isDefined ? std::optional(compute()) : std::nullopt;
  };
  bool divides = !b.isZero();
  bool dividesSigned = divides && !(a.isMinSignedValue() && b.isAllOnes());
  bool shifts = b.ult(a.getBitWidth());
  // clang-format off
  switch (inst) {
  case Inst::SNegate:           return -a;
  case Inst::Not:
  case Inst::LogicalNot:        return ~a;
  case Inst::UConvert:          return a.zextOrTrunc(width);
  case Inst::SConvert:          return a.sextOrTrunc(width);
  case Inst::IAdd:              return a + b;
  case Inst::ISub:              return a - b;
  case Inst::IMul:              return a * b;
  case Inst::UDiv:              return when(divides, [&] { return a.udiv(b); });
  case Inst::UMod:              return when(divides, [&] { return a.urem(b); });
  case Inst::SDiv:              return when(dividesSigned, [&] { return a.sdiv(b); });
  case Inst::SRem:              return when(dividesSigned, [&] { return a.srem(b); });
  case Inst::BitwiseAnd:
  case Inst::LogicalAnd:        return a & b;
  case Inst::BitwiseOr:
  case Inst::LogicalOr:         return a | b;
  case Inst::BitwiseXor:        return a ^ b;
  case Inst::ShiftLeftLogical:  return when(shifts, [&] { return a.shl(b); });
  case Inst::ShiftRightLogical: return when(shifts, [&] { return a.lshr(b); });
  case Inst::ShiftRightArithmetic: return when(shifts, [&] { return a.ashr(b); });
  case Inst::IEqual:
  case Inst::LogicalEqual:      return truth(a == b);
  case Inst::INotEqual:
  case Inst::LogicalNotEqual:   return truth(a != b);
  case Inst::ULessThan:         return truth(a.ult(b));
  case Inst::ULessThanEqual:    return truth(a.ule(b));
  case Inst::UGreaterThan:      return truth(a.ugt(b));
  case Inst::UGreaterThanEqual: return truth(a.uge(b));
  case Inst::SLessThan:         return truth(a.slt(b));
  case Inst::SLessThanEqual:    return truth(a.sle(b));
  case Inst::SGreaterThan:      return truth(a.sgt(b));
  case Inst::SGreaterThanEqual: return truth(a.sge(b));
  default:                      return std::nullopt;
  }
  // clang-format on
}

/// The integer in one lane of a constant scalar or vector.
static IntegerAttr getLane(Attribute constant, uint64_t lane) {
  if (isa_and_present<DenseElementsAttr>(constant))
    constant = getConstantElement(constant, lane);
  return dyn_cast_if_present<IntegerAttr>(constant);
}

static Attribute foldIntegers(Inst inst, Type type,
                              ArrayRef<Attribute> constants) {
  auto scalar = dyn_cast<IntegerType>(getScalarType(type));
  if (!scalar || !isa<IntegerType, VectorType>(type) || constants.empty() ||
      constants.size() > 2)
    return {};
  // A module that only stores narrow integers may not have constants of them.
  if ((inst == Inst::UConvert || inst == Inst::SConvert) &&
      scalar.getWidth() < 32)
    return {};
  SmallVector<Attribute, 4> lanes;
  for (uint64_t lane = 0; lane < getNumElements(type).value_or(1); ++lane) {
    IntegerAttr a = getLane(constants.front(), lane);
    IntegerAttr b = getLane(constants.back(), lane);
    std::optional<APInt> value =
        a && b ? evaluate(inst, a.getValue(), b.getValue(), scalar.getWidth())
               : std::nullopt;
    if (!value)
      return {};
    lanes.push_back(IntegerAttr::get(scalar, *value));
  }
  return type == scalar ? lanes.front() : getCompositeConstant(type, lanes);
}

static std::optional<APInt> getSplat(Attribute constant) {
  if (auto splat = dyn_cast_if_present<SplatElementsAttr>(constant))
    constant = splat.getSplatValue<Attribute>();
  if (auto integer = dyn_cast_if_present<IntegerAttr>(constant))
    return integer.getValue();
  return std::nullopt;
}

/// The operand that `x OP constant` equals, or null.
static Value foldIdentity(Inst inst, Operation *op, const APInt &constant) {
  Value left = op->getOperand(0), right = op->getOperand(1);
  switch (inst) {
  case Inst::IAdd:
  case Inst::ISub:
  case Inst::BitwiseXor:
  case Inst::ShiftLeftLogical:
  case Inst::ShiftRightLogical:
  case Inst::ShiftRightArithmetic:
    return constant.isZero() ? left : Value();
  case Inst::IMul:
    return constant.isOne() ? left : constant.isZero() ? right : Value();
  case Inst::UDiv:
  case Inst::SDiv:
    return constant.isOne() ? left : Value();
  case Inst::BitwiseAnd:
  case Inst::LogicalAnd:
    return constant.isAllOnes() ? left : constant.isZero() ? right : Value();
  case Inst::BitwiseOr:
  case Inst::LogicalOr:
    return constant.isZero() ? left : constant.isAllOnes() ? right : Value();
  default:
    return {};
  }
}

static ArrayRef<int32_t> getIndices(Operation *op) {
  return op->getAttrOfType<DenseI32ArrayAttr>("indexes");
}

/// The op that makes `value`, if it is an undecorated `inst`.
static Operation *getProducer(Value value, Inst inst) {
  Operation *op = value.getDefiningOp();
  return isInst(op, inst) && !isDecorated(op) ? op : nullptr;
}

static OpFoldResult foldExtract(Operation *op, Attribute constant) {
  ArrayRef<int32_t> indices = getIndices(op);
  if (constant) {
    for (int32_t index : indices)
      if (constant)
        constant = getConstantElement(constant, static_cast<uint32_t>(index));
    return constant;
  }
  Value composite = op->getOperand(0);
  if (Operation *insert = getProducer(composite, Inst::CompositeInsert))
    if (getIndices(insert) == indices)
      return insert->getOperand(0);
  if (Operation *construct = getProducer(composite, Inst::CompositeConstruct))
    if (indices.size() == 1 &&
        getNumElements(composite.getType()) == construct->getNumOperands())
      return construct->getOperand(indices.front());
  return {};
}

static OpFoldResult fold(Operation *op, Inst inst,
                         ArrayRef<Attribute> constants) {
  Type type = op->getResult(0).getType();
  if (Attribute folded = foldIntegers(inst, type, constants))
    return folded;
  switch (inst) {
  case Inst::CompositeExtract:
    return foldExtract(op, constants.front());
  case Inst::CompositeConstruct:
    if (getNumElements(type) == constants.size() &&
        llvm::all_of(constants, [](Attribute each) {
          return isa_and_present<IntegerAttr, FloatAttr, DenseElementsAttr,
                                 CompositeAttr, NullAttr>(each);
        }))
      return getCompositeConstant(type, constants);
    return {};
  case Inst::Select:
    if (std::optional<APInt> condition = getSplat(constants.front()))
      return op->getOperand(condition->isOne() ? 1 : 2);
    return op->getOperand(1) == op->getOperand(2) ? op->getOperand(1) : Value();
  case Inst::CopyObject:
  case Inst::Bitcast:
    return op->getOperand(0);
  case Inst::Not:
  case Inst::LogicalNot:
  case Inst::SNegate:
    if (Operation *inner = getProducer(op->getOperand(0), inst))
      return inner->getOperand(0);
    return {};
  default:
    if (constants.size() == 2)
      if (std::optional<APInt> right = getSplat(constants.back()))
        return foldIdentity(inst, op, *right);
    return {};
  }
}

/// Pointers and handles stay as they are: where they come from is subject to
/// rules of its own.
static bool isPlainData(Type type) {
  return getScalarType(type).isIntOrFloat() || isa<ArrayType, StructType>(type);
}

LogicalResult
spv::detail::foldInstruction(Operation *op, ArrayRef<Attribute> constants,
                             SmallVectorImpl<OpFoldResult> &results) {
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      !isPlainData(op->getResult(0).getType()) || isDecorated(op))
    return failure();

  OpFoldResult folded = fold(op, getInfo(op)->inst, constants);
  // An operand may differ from the result in its sign.
  if (auto value = dyn_cast_if_present<Value>(folded))
    if (value.getType() != op->getResult(0).getType())
      folded = {};
  if (folded) {
    results.push_back(folded);
    return success();
  }
  if (op->hasTrait<OpTrait::IsCommutative>())
    return OpTrait::impl::foldCommutative(op, constants, results);
  return failure();
}

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

namespace {
/// Lets an undecorated `inst` read from further up its chain of producers.
class Shortcut : public RewritePattern {
public:
  using Finder = Value (*)(Operation *);

  Shortcut(const SpvDialect &dialect, Inst inst, Finder findSource)
      : RewritePattern(getInfo(inst).spelling, 1, dialect.getContext()),
        findSource(findSource) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Value source = isDecorated(op) ? Value() : findSource(op);
    if (!source || source == op->getOperand(0))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op->setOperand(0, source); });
    return success();
  }

private:
  Finder findSource;
};
} // namespace

/// extract(insert(x, c, i), j) reads c where i and j lead apart.
static Value skipUnrelatedInsert(Operation *extract) {
  Operation *insert =
      getProducer(extract->getOperand(0), Inst::CompositeInsert);
  if (!insert)
    return {};
  for (auto [written, read] :
       llvm::zip(getIndices(insert), getIndices(extract)))
    if (written != read)
      return insert->getOperand(1);
  return {};
}

/// bitcast(bitcast(x)) casts x, unless pointers limit what casts to what.
static Value skipInnerBitcast(Operation *outer) {
  Operation *inner = getProducer(outer->getOperand(0), Inst::Bitcast);
  if (!inner)
    return {};
  Type from = inner->getOperand(0).getType();
  Type to = outer->getResult(0).getType();
  if (!type_class::isNumbers(from) || !type_class::isNumbers(to) ||
      !type_class::isNumbers(inner->getResult(0).getType()))
    return {};
  // One vector's length must be a multiple of the other's.
  uint64_t a = getNumElements(from).value_or(1);
  uint64_t b = getNumElements(to).value_or(1);
  return a && b && (a % b == 0 || b % a == 0) ? inner->getOperand(0) : Value();
}

void SpvDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  patterns.add<Shortcut>(*this, Inst::CompositeExtract, skipUnrelatedInsert);
  patterns.add<Shortcut>(*this, Inst::Bitcast, skipInnerBitcast);
}
