//===- Emitter.cpp - A folding builder for expansions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "llvm/IR/Instructions.h"

namespace mlir::spv {

Predicate withSign(Predicate predicate, bool isSigned) {
  using P = Predicate;
  static constexpr std::pair<P, P> kPairs[] = {
      {P::ult, P::slt}, {P::ule, P::sle}, {P::ugt, P::sgt}, {P::uge, P::sge}};
  for (auto [plain, twin] : kPairs)
    if (predicate == plain || predicate == twin)
      return isSigned ? twin : plain;
  return predicate;
}

Value Emitter::instruction(Inst inst, Type type, ValueRange operands,
                           LLVM::FastmathFlags flags) {
  auto op = create<spvk::InstOp>(inst, type, operands);
  if (flags != LLVM::FastmathFlags::none)
    op.setFastmathFlags(flags);
  return op.getResult();
}

Value Emitter::builtIn(BuiltIn variable, Type type) {
  return create<spvk::BuiltInOp>(type ? type : getI32Type(), variable);
}

Value Emitter::addressOf(LLVM::GlobalOp global) {
  return create<LLVM::AddressOfOp>(
      LLVM::LLVMPointerType::get(getContext(), global.getAddrSpace()),
      FlatSymbolRefAttr::get(global.getSymNameAttr()));
}

Value Emitter::createNamed(const Twine &name, Type type, ValueRange operands) {
  return OpBuilder::create(getLoc(), getStringAttr("llvm." + name), operands,
                           type)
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
  Operation *copy = clone(*op);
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
  // A quarter of all ops come from here. The builder would look up their name.
  LLVM::ConstantOp::Properties properties;
  properties.value = attribute;
  return insert(Operation::create(
                    getLoc(),
                    RegisteredOperationName::lookup(
                        TypeID::get<LLVM::ConstantOp>(), getContext())
                        .value(),
                    type, /*operands=*/{}, DictionaryAttr::get(getContext()),
                    &properties,
                    /*successors=*/{}, /*numRegions=*/0))
      ->getResult(0);
}

Value Emitter::constant(Type type, const ValueOrNumber &operand) {
  if (operand.value)
    return operand.value;
  APInt number = operand.number.sextOrTrunc(getWidth(type));
  return materialize(type, IntegerAttr::get(getLaneType(type), number));
}

Value Emitter::floatConstant(Type type, const APFloat &number) {
  auto scalar = cast<FloatType>(getElementTypeOrSelf(type));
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
  if (isa<IntegerType>(getElementTypeOrSelf(type)))
    return constant(type, 0);
  if (isa<FloatType>(getElementTypeOrSelf(type)))
    return floatConstant(type, 0.0);
  return create<LLVM::ZeroOp>(type);
}

Value Emitter::poison(Type type) { return create<LLVM::PoisonOp>(type); }

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

template <typename Op>
Value Emitter::binary(Value lhs, const ValueOrNumber &rhs) {
  // A number becomes a constant only if it does not fold away.
  if (Value folded = foldIntegers(*this, TypeID::get<Op>(), lhs, rhs))
    return folded;
  return create<Op>(lhs, constant(lhs.getType(), rhs));
}

Value Emitter::add(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::AddOp>(lhs, rhs);
}

Value Emitter::sub(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::SubOp>(lhs, rhs);
}

Value Emitter::mul(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::MulOp>(lhs, rhs);
}

Value Emitter::bitAnd(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::AndOp>(lhs, rhs);
}

Value Emitter::bitOr(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::OrOp>(lhs, rhs);
}

Value Emitter::bitXor(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::XOrOp>(lhs, rhs);
}

Value Emitter::shl(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::ShlOp>(lhs, rhs);
}

Value Emitter::lshr(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::LShrOp>(lhs, rhs);
}

Value Emitter::ashr(Value lhs, const ValueOrNumber &rhs) {
  return binary<LLVM::AShrOp>(lhs, rhs);
}

Value Emitter::negateIf(Value condition, Value value) {
  return select(condition, negate(value), value);
}

bool holds(Predicate predicate, const APInt &lhs, const APInt &rhs) {
  // In the order of `Predicate`.
  using llvm::CmpInst;
  static constexpr std::array kPredicates = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
      CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
      CmpInst::ICMP_UGE};
  return llvm::ICmpInst::compare(lhs, rhs,
                                 kPredicates[llvm::to_underlying(predicate)]);
}

Value Emitter::compare(Predicate predicate, Value lhs,
                       const ValueOrNumber &rhs) {
  Value other = constant(lhs.getType(), rhs);
  std::optional<APInt> left = getConstant(lhs), right = getConstant(other);
  if (!left || !right)
    return create<LLVM::ICmpOp>(predicate, lhs, other);

  return constant(withIntegerWidth(lhs.getType(), 1),
                  holds(predicate, *left, *right));
}

Value Emitter::eq(Value lhs, const ValueOrNumber &rhs) {
  return compare(Predicate::eq, lhs, rhs);
}

Value Emitter::ne(Value lhs, const ValueOrNumber &rhs) {
  return compare(Predicate::ne, lhs, rhs);
}

Value Emitter::ult(Value lhs, const ValueOrNumber &rhs) {
  return compare(Predicate::ult, lhs, rhs);
}

Value Emitter::ugt(Value lhs, const ValueOrNumber &rhs) {
  return compare(Predicate::ugt, lhs, rhs);
}

Value Emitter::isNegative(Value value) {
  return compare(Predicate::slt, value, 0);
}

Value Emitter::compare(FloatPredicate predicate, Value lhs, Value rhs) {
  return create<LLVM::FCmpOp>(predicate, lhs, rhs);
}

Value Emitter::select(Value condition, const ValueOrNumber &ifTrue,
                      const ValueOrNumber &ifFalse) {
  Type type = (ifTrue.value ? ifTrue : ifFalse).value.getType();
  if (std::optional<APInt> known = getConstant(condition))
    return constant(type, known->isZero() ? ifFalse : ifTrue);
  Value first = constant(type, ifTrue), second = constant(type, ifFalse);
  if (first == second)
    return first;
  return create<LLVM::SelectOp>(condition, first, second);
}

Value Emitter::pick(Predicate predicate, Value lhs, const ValueOrNumber &rhs) {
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
  return create<LLVM::ExtractElementOp>(composite,
                                        constant(getI32Type(), position));
}

Value Emitter::member(Value composite, uint64_t index) {
  auto position = static_cast<int64_t>(index);
  Member found = traceMember({composite, position});
  return found.path.empty() ? found.whole : extract(found.whole, index);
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
      result = create<LLVM::InsertElementOp>(result, value,
                                             constant(getI32Type(), position));
    else
      result = create<LLVM::InsertValueOp>(result, value, position);
  }
  return result;
}

Value Emitter::splat(Type type, Value scalar) {
  return compose(type, SmallVector<Value>(getMemberCount(type), scalar));
}

SmallVector<Value> Emitter::lanes(Value value) {
  return isa<VectorType>(value.getType()) ? members(value)
                                          : SmallVector<Value>{value};
}

Value Emitter::joinLanes(Type type, ArrayRef<Value> lanes) {
  return isa<VectorType>(type) ? compose(type, lanes) : lanes[0];
}

Value Emitter::mapLanes(Type type, ValueRange operands,
                        function_ref<Value(Type, ValueRange)> compute) {
  SmallVector<SmallVector<Value>, 3> columns;
  for (Value operand : operands)
    columns.push_back(lanes(operand));
  SmallVector<Value> results;
  for (unsigned lane = 0; lane < getLaneCount(type); ++lane) {
    SmallVector<Value, 3> scalars;
    for (ArrayRef<Value> column : columns)
      scalars.push_back(column[lane % column.size()]);
    results.push_back(compute(getElementTypeOrSelf(type), scalars));
  }
  return joinLanes(type, results);
}

Value Emitter::elementAddress(Value pointer, Type type, Value index) {
  if (std::optional<APInt> known = getConstant(index); known && known->isZero())
    return pointer;
  return create<LLVM::GEPOp>(pointer.getType(), type, pointer,
                             ValueRange(index));
}

} // namespace mlir::spv
