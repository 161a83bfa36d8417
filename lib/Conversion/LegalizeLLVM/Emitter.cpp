//===- Emitter.cpp - A folding builder for expansions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "llvm/IR/Instructions.h"

namespace mlir::spv::legalize {

/// The attribute of a scalar constant, or the one that a vector repeats.
static Attribute getScalarAttribute(Value value) {
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  if (!constant)
    return {};
  if (auto splat = dyn_cast<SplatElementsAttr>(constant.getValue()))
    return splat.getSplatValue<Attribute>();
  return constant.getValue();
}

/// Whether `value` is zero, undef or poison as a whole.
static bool isBlank(Value value) {
  return isa_and_nonnull<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(
      value.getDefiningOp());
}

std::optional<APInt> getConstant(Value value) {
  if (!isa<IntegerType>(getScalarType(value.getType())))
    return std::nullopt;
  if (isBlank(value))
    return APInt::getZero(getWidth(value));
  if (auto integer = dyn_cast_or_null<IntegerAttr>(getScalarAttribute(value)))
    return integer.getValue().sextOrTrunc(getWidth(value));
  return std::nullopt;
}

Value Emitter::createNamed(const Twine &name, Type type, ValueRange operands) {
  return builder
      .create(location, builder.getStringAttr("llvm." + name), operands, type)
      ->getResult(0);
}

Value Emitter::intrinsic(StringRef name, ValueRange operands) {
  Type type = operands[0].getType();
  if (name == "abs")
    return create<LLVM::AbsOp>(type, operands[0], false);
  if (name == "ctlz")
    return create<LLVM::CountLeadingZerosOp>(type, operands[0], false);
  if (name == "cttz")
    return create<LLVM::CountTrailingZerosOp>(type, operands[0], false);
  return createNamed("intr." + name, type, operands);
}

Value Emitter::recreate(Operation *op, Type type, ValueRange operands) {
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(type);
  return copy->getResult(0);
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Value Emitter::materialize(Type type, Attribute attribute) {
  if (isa<LLVM::ZeroAttr>(attribute))
    return zero(type);
  if (isa<LLVM::UndefAttr>(attribute))
    return create<LLVM::UndefOp>(type);
  if (isa<LLVM::PoisonAttr>(attribute))
    return poison(type);
  if (isa<VectorType>(type) && isa<IntegerAttr, FloatAttr>(attribute))
    attribute = DenseElementsAttr::get(cast<VectorType>(type), attribute);
  return create<LLVM::ConstantOp>(type, attribute);
}

Value Emitter::constant(Type type, const Operand &operand) {
  if (operand.value)
    return operand.value;
  APInt number = operand.number.sextOrTrunc(getWidth(type));
  return materialize(type, IntegerAttr::get(getScalarType(type), number));
}

Value Emitter::floatConstant(Type type, const APFloat &number) {
  auto scalar = cast<FloatType>(getScalarType(type));
  APFloat converted = number;
  bool losesInfo = false;
  if (&number.getSemantics() != &scalar.getFloatSemantics())
    converted.convert(scalar.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                      &losesInfo);
  return materialize(type, FloatAttr::get(scalar, converted));
}

Value Emitter::floatConstant(Type type, double number) {
  return floatConstant(type, APFloat(number));
}

Value Emitter::zero(Type type) {
  if (isa<IntegerType>(getScalarType(type)))
    return constant(type, 0);
  if (isa<FloatType>(getScalarType(type)))
    return floatConstant(type, 0.0);
  return create<LLVM::ZeroOp>(type);
}

Value Emitter::poison(Type type) { return create<LLVM::PoisonOp>(type); }

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

namespace {
/// How a binary operation folds.
struct Algebra {
  APInt (*evaluate)(const APInt &, const APInt &);
  /// The right operand that leaves the left one as it is.
  int64_t identity;
  /// The left operand that is also the result, whatever the right one.
  std::optional<int64_t> absorbing;
  bool commutes;
};
} // namespace

template <typename Op>
static Value emitBinary(Emitter &emit, Value lhs, Value rhs,
                        const APInt &number, const Algebra &algebra) {
  // Without `rhs`, `number` becomes a constant only if it does not fold away.
  std::optional<APInt> left = getConstant(lhs);
  std::optional<APInt> right =
      rhs ? getConstant(rhs) : number.sextOrTrunc(getWidth(lhs));
  if (left && right && right->trySExtValue() == algebra.identity &&
      lhs.getDefiningOp<LLVM::ConstantOp>())
    return lhs;
  if (left && right)
    return emit.constant(lhs.getType(), algebra.evaluate(*left, *right));

  auto equals = [](const std::optional<APInt> &known,
                   std::optional<int64_t> number) {
    return known && number && known->trySExtValue() == number;
  };
  if (equals(right, algebra.identity))
    return lhs;
  if (algebra.commutes && equals(left, algebra.identity))
    return rhs;
  if (equals(left, algebra.absorbing) ||
      (algebra.commutes && equals(right, algebra.absorbing)))
    return emit.constant(lhs.getType(), *algebra.absorbing);
  return emit.create<Op>(lhs, rhs ? rhs : emit.constant(lhs.getType(), number));
}

Value Emitter::add(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a + b; };
  return emitBinary<LLVM::AddOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, 0, {}, true});
}

Value Emitter::sub(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a - b; };
  return emitBinary<LLVM::SubOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, 0, {}, false});
}

Value Emitter::mul(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a * b; };
  return emitBinary<LLVM::MulOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, 1, 0, true});
}

Value Emitter::bitAnd(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a & b; };
  return emitBinary<LLVM::AndOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, -1, 0, true});
}

Value Emitter::bitOr(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a | b; };
  return emitBinary<LLVM::OrOp>(*this, lhs, rhs.value, rhs.number,
                                {evaluate, 0, -1, true});
}

Value Emitter::bitXor(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a ^ b; };
  return emitBinary<LLVM::XOrOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, 0, {}, true});
}

Value Emitter::shl(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a.shl(b); };
  return emitBinary<LLVM::ShlOp>(*this, lhs, rhs.value, rhs.number,
                                 {evaluate, 0, 0, false});
}

Value Emitter::lshr(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a.lshr(b); };
  return emitBinary<LLVM::LShrOp>(*this, lhs, rhs.value, rhs.number,
                                  {evaluate, 0, 0, false});
}

Value Emitter::ashr(Value lhs, const Operand &rhs) {
  auto evaluate = [](const APInt &a, const APInt &b) { return a.ashr(b); };
  return emitBinary<LLVM::AShrOp>(*this, lhs, rhs.value, rhs.number,
                                  {evaluate, 0, 0, false});
}

Value Emitter::negateIf(Value condition, Value value) {
  return select(condition, negate(value), value);
}

Value Emitter::compare(Predicate predicate, Value lhs, const Operand &rhs) {
  Value other = constant(lhs.getType(), rhs);
  std::optional<APInt> left = getConstant(lhs), right = getConstant(other);
  if (!left || !right)
    return create<LLVM::ICmpOp>(predicate, lhs, other);

  // In the order of `Predicate`.
  using llvm::CmpInst;
  static constexpr std::array kPredicates = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
      CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
      CmpInst::ICMP_UGE};
  bool holds = llvm::ICmpInst::compare(
      *left, *right, kPredicates[llvm::to_underlying(predicate)]);
  return constant(withIntegerWidth(lhs.getType(), 1), holds);
}

Value Emitter::eq(Value lhs, const Operand &rhs) {
  return compare(Predicate::eq, lhs, rhs);
}

Value Emitter::ne(Value lhs, const Operand &rhs) {
  return compare(Predicate::ne, lhs, rhs);
}

Value Emitter::ult(Value lhs, const Operand &rhs) {
  return compare(Predicate::ult, lhs, rhs);
}

Value Emitter::ugt(Value lhs, const Operand &rhs) {
  return compare(Predicate::ugt, lhs, rhs);
}

Value Emitter::isNegative(Value value) {
  return compare(Predicate::slt, value, 0);
}

Value Emitter::compare(FloatPredicate predicate, Value lhs, Value rhs) {
  return create<LLVM::FCmpOp>(predicate, lhs, rhs);
}

Value Emitter::select(Value condition, const Operand &ifTrue,
                      const Operand &ifFalse) {
  Type type = (ifTrue.value ? ifTrue : ifFalse).value.getType();
  if (std::optional<APInt> known = getConstant(condition))
    return constant(type, known->isZero() ? ifFalse : ifTrue);
  Value first = constant(type, ifTrue), second = constant(type, ifFalse);
  if (first == second)
    return first;
  return create<LLVM::SelectOp>(condition, first, second);
}

Value Emitter::pick(Predicate predicate, Value lhs, const Operand &rhs) {
  Value other = constant(lhs.getType(), rhs);
  return select(compare(predicate, lhs, other), lhs, other);
}

Value Emitter::resize(Value value, unsigned width, bool isSigned) {
  unsigned oldWidth = getWidth(value);
  if (oldWidth == width)
    return value;
  Type type = withIntegerWidth(value.getType(), width);
  if (std::optional<APInt> known = getConstant(value))
    return constant(type, isSigned ? known->sextOrTrunc(width)
                                   : known->zextOrTrunc(width));
  if (width < oldWidth)
    return create<LLVM::TruncOp>(type, value);
  if (isSigned)
    return create<LLVM::SExtOp>(type, value);
  return create<LLVM::ZExtOp>(type, value);
}

Value Emitter::bitcast(Value value, Type type) {
  if (auto earlier = value.getDefiningOp<LLVM::BitcastOp>())
    if (earlier.getArg().getType() == type)
      return earlier.getArg();
  if (value.getType() == type)
    return value;
  if (isBlank(value))
    return zero(type);
  if (auto number = dyn_cast_or_null<FloatAttr>(getScalarAttribute(value)))
    if (type == withIntegerWidth(value.getType(), getWidth(value)))
      return constant(type, number.getValue().bitcastToAPInt());
  return create<LLVM::BitcastOp>(type, value);
}

Value Emitter::toBits(Value value) {
  return bitcast(value, withIntegerWidth(value.getType(), getWidth(value)));
}

//===----------------------------------------------------------------------===//
// Vectors and aggregates
//===----------------------------------------------------------------------===//

/// The attribute for one member of a composite constant; null if unreadable.
static Attribute getMemberAttribute(LLVM::ConstantOp constant, uint64_t index) {
  if (auto array = dyn_cast<ArrayAttr>(constant.getValue()))
    return array[index];
  auto elements = dyn_cast<ElementsAttr>(constant.getValue());
  if (!elements)
    return {};
  auto scalars = elements.tryGetValues<Attribute>();
  if (!scalars)
    return {};
  Type type = getMemberType(constant.getType(), index);
  if (type.isIntOrFloat())
    return (*scalars)[index];

  // The attribute is flat, however the arrays and vectors nest.
  SmallVector<int64_t> shape;
  Type inner = type;
  for (; !inner.isIntOrFloat(); inner = getMemberType(inner, 0)) {
    if (!isa<VectorType, LLVM::LLVMArrayType>(inner))
      return {};
    shape.push_back(static_cast<int64_t>(getMemberCount(inner)));
  }
  ShapedType shaped = dyn_cast<VectorType>(type);
  if (!shaped)
    shaped = RankedTensorType::get(shape, elements.getElementType());
  uint64_t count = shaped.getNumElements();
  SmallVector<Attribute> slice;
  for (uint64_t position = 0; position < count; ++position)
    slice.push_back((*scalars)[index * count + position]);
  return DenseElementsAttr::get(shaped, slice);
}

/// The member that `op` replaces in its first operand by its second, if known.
static std::optional<uint64_t> getInsertedIndex(Operation *op) {
  if (auto insert = dyn_cast_or_null<LLVM::InsertValueOp>(op))
    if (insert.getPosition().size() == 1)
      return insert.getPosition().front();
  if (auto insert = dyn_cast_or_null<LLVM::InsertElementOp>(op))
    if (std::optional<APInt> index = getConstant(insert.getPosition()))
      if (index->ult(getMemberCount(insert.getType())))
        return index->getZExtValue();
  return std::nullopt;
}

Value Emitter::extract(Value composite, uint64_t index) {
  Type type = getMemberType(composite.getType(), index);
  if (composite.getDefiningOp<LLVM::ZeroOp>())
    return zero(type);
  if (isBlank(composite))
    return recreate(composite.getDefiningOp(), type, {});
  if (auto known = composite.getDefiningOp<LLVM::ConstantOp>())
    if (Attribute attribute = getMemberAttribute(known, index))
      return materialize(type, attribute);
  auto position = static_cast<int64_t>(index);
  if (isAggregate(composite.getType()))
    return create<LLVM::ExtractValueOp>(composite, position);
  return create<LLVM::ExtractElementOp>(
      composite, constant(builder.getI32Type(), position));
}

/// How far to look back through insertions, beyond the number of members
/// wanted. The bound keeps the passes linear.
constexpr uint64_t kLookBack = 64;

Value Emitter::member(Value composite, uint64_t index) {
  for (uint64_t step = 0; step < kLookBack; ++step) {
    Operation *op = composite.getDefiningOp();
    std::optional<uint64_t> inserted = getInsertedIndex(op);
    if (!inserted)
      break;
    if (*inserted == index)
      return op->getOperand(1);
    composite = op->getOperand(0);
  }
  return extract(composite, index);
}

SmallVector<Value> Emitter::members(Value composite) {
  SmallVector<Value> result(getMemberCount(composite.getType()));
  for (uint64_t step = 0; step < result.size() + kLookBack; ++step) {
    Operation *op = composite.getDefiningOp();
    std::optional<uint64_t> inserted = getInsertedIndex(op);
    if (!inserted)
      break;
    if (!result[*inserted])
      result[*inserted] = op->getOperand(1);
    composite = op->getOperand(0);
  }
  for (auto [index, value] : llvm::enumerate(result))
    if (!value)
      value = extract(composite, index);
  return result;
}

Value Emitter::compose(Type type, ArrayRef<Value> members) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector) {
    SmallVector<Attribute> scalars =
        llvm::map_to_vector(members, getScalarAttribute);
    if (llvm::all_of(scalars, [&](Attribute scalar) {
          auto typed = dyn_cast_or_null<TypedAttr>(scalar);
          return typed && typed.getType() == vector.getElementType();
        }))
      return materialize(type, DenseElementsAttr::get(vector, scalars));
  }
  Value result = poison(type);
  for (auto [index, value] : llvm::enumerate(members)) {
    auto position = static_cast<int64_t>(index);
    if (vector)
      result = create<LLVM::InsertElementOp>(
          result, value, constant(builder.getI32Type(), position));
    else
      result = create<LLVM::InsertValueOp>(result, value, position);
  }
  return result;
}

Value Emitter::splat(Type type, Value scalar) {
  return compose(type, SmallVector<Value>(getMemberCount(type), scalar));
}

Value Emitter::elementAddress(Value pointer, Type type, Value index) {
  if (std::optional<APInt> known = getConstant(index); known && known->isZero())
    return pointer;
  return create<LLVM::GEPOp>(pointer.getType(), type, pointer,
                             ValueRange(index));
}

} // namespace mlir::spv::legalize
