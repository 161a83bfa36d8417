//===- BitOperations.cpp - Moves, logic, shifts and bit fields ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/Rewrite/Addresses.h"

namespace mlir::spv::ptx {

//===----------------------------------------------------------------------===//
// Moves
//===----------------------------------------------------------------------===//

Type getType(Builder &builder, DataType type) {
  if (type.kind >= DataType::TF32)
    return builder.getIntegerType(type.getTotalWidth());
  Type element = type.isInteger() ? builder.getIntegerType(type.width)
                 : type.kind == DataType::BFloat ? Type(builder.getBF16Type())
                 : type.width == 16              ? Type(builder.getF16Type())
                 : type.width == 32              ? Type(builder.getF32Type())
                                                 : Type(builder.getF64Type());
  return getVectorOrScalar(element, type.lanes);
}

static unsigned getTotalWidth(Type type) {
  return getWidth(type) * getLaneCount(type);
}

/// The constant of `type` with these bits, in plain sight of later lowerings.
static Value spellConstant(Emitter &emit, const APInt &bits, Type type) {
  Type element = getElementTypeOrSelf(type);
  unsigned width = getWidth(type);
  SmallVector<Value> lanes;
  for (unsigned lane : llvm::seq(getLaneCount(type))) {
    APInt part = bits.extractBits(width, lane * width);
    auto format = dyn_cast<FloatType>(element);
    lanes.push_back(
        format ? emit.floatConstant(element,
                                    APFloat(format.getFloatSemantics(), part))
               : emit.constant(element, part));
  }
  return emit.joinLanes(type, lanes);
}

Value reinterpret(Emitter &emit, Value value, Type type) {
  if (value.getType() == type)
    return value;
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  if (pointer && isPointer(value)) {
    // Two named spaces only meet in the generic one.
    Type generic = LLVM::LLVMPointerType::get(emit.getContext(), kGeneric);
    return castTo(emit, castTo(emit, value, generic), type);
  }
  if (isPointer(value))
    value = emit.create<LLVM::PtrToIntOp>(
        emit.getIntegerType(getTotalWidth(type)), value);
  else if (pointer || getTotalWidth(value.getType()) != getTotalWidth(type))
    value = emit.bitcast(value,
                         emit.getIntegerType(getTotalWidth(value.getType())));
  if (pointer)
    return emit.create<LLVM::IntToPtrOp>(type, value);
  if (!isa<IntegerType>(value.getType()))
    return emit.bitcast(value, type);
  value = emit.resize(value, getTotalWidth(type));
  std::optional<APInt> known = getConstant(value);
  return known ? spellConstant(emit, *known, type) : emit.bitcast(value, type);
}

Value extractField(Emitter &emit, Value whole, unsigned position,
                   unsigned width, bool isSigned) {
  unsigned total = getWidth(whole);
  if (isSigned)
    return emit.ashr(emit.shl(whole, total - position - width), total - width);
  return emit.bitAnd(emit.lshr(whole, position),
                     APInt::getLowBitsSet(total, width));
}

Value pack(Emitter &emit, ArrayRef<Value> parts) {
  unsigned width = getWidth(parts[0]), total = width * parts.size();
  Value whole = emit.zero(emit.getIntegerType(total));
  for (auto [index, part] : llvm::enumerate(parts))
    whole = emit.bitOr(
        whole, emit.shl(emit.resize(emit.toBits(part), total), index * width));
  return whole;
}

static Results lowerMove(Emitter &emit, const Call &call) {
  Value whole =
      call.arguments.size() == 1 ? call[0] : pack(emit, call.arguments);
  if (call.resultTypes.size() == 1)
    return whole;
  SmallVector<Value> parts;
  for (auto [index, type] : llvm::enumerate(call.resultTypes))
    parts.push_back(
        emit.resize(emit.lshr(whole, index * getWidth(type)), getWidth(type)));
  return parts;
}

//===----------------------------------------------------------------------===//
// Logic
//===----------------------------------------------------------------------===//

template <Value (Emitter::*Combine)(Value, const ValueOrNumber &)>
static Results lowerLogic(Emitter &emit, const Call &call) {
  return (emit.*Combine)(call[0], call[1]);
}

static Results lowerNot(Emitter &emit, const Call &call) {
  return emit.bitNot(call[0]);
}

static Results lowerLogicalNot(Emitter &emit, const Call &call) {
  return emit.resize(emit.eq(call[0], 0), getWidth(call[0]));
}

/// The function with the truth table `table`, in which the first of `inputs`
/// chooses the half. It is a sum of products, whose constant terms fold away.
static Value applyTruthTable(Emitter &emit, unsigned table,
                             ArrayRef<Value> inputs) {
  if (inputs.empty())
    return emit.word(-int64_t(table & 1));
  unsigned high = table >> (1U << (inputs.size() - 1));
  Value change = applyTruthTable(emit, table ^ high, inputs.drop_front());
  return emit.bitXor(applyTruthTable(emit, table, inputs.drop_front()),
                     emit.bitAnd(inputs[0], change));
}

static Results lowerLop3(Emitter &emit, const Call &call) {
  uint64_t table = getConstant(call[3])->getZExtValue();
  if (!llvm::isUInt<8>(table))
    return call.refuse() << "its truth table must be from 0 to 255";
  Value result =
      applyTruthTable(emit, table, ArrayRef(call.arguments).take_front(3));
  if (call.modifiers.empty())
    return result;
  return {result, combine(emit, call, emit.ne(result, 0), call[4])};
}

//===----------------------------------------------------------------------===//
// Shifts and fields
//===----------------------------------------------------------------------===//

// In these three the amount is an i32, which may exceed the width.

static Value shiftLeft(Emitter &emit, Value value, Value amount) {
  unsigned width = getWidth(value);
  return emit.select(emit.ult(amount, width),
                     emit.shl(value, emit.resize(amount, width)), 0);
}

static Value shiftRight(Emitter &emit, Value value, Value amount,
                        bool isSigned) {
  unsigned width = getWidth(value);
  if (isSigned)
    return emit.ashr(
        value,
        emit.resize(emit.pick(Predicate::ult, amount, width - 1), width));
  return emit.select(emit.ult(amount, width),
                     emit.lshr(value, emit.resize(amount, width)), 0);
}

static Value getLowMask(Emitter &emit, Type type, Value amount) {
  return emit.bitNot(shiftLeft(emit, emit.constant(type, -1), amount));
}

/// Extends the lowest `length` bits of `value`.
static Value extendField(Emitter &emit, Value value, Value length,
                         bool isSigned) {
  if (!isSigned)
    return emit.bitAnd(value, getLowMask(emit, value.getType(), length));
  Value width = emit.word(getWidth(value));
  Value excess = emit.sub(width, emit.pick(Predicate::ult, length, width));
  return shiftRight(emit, shiftLeft(emit, value, excess), excess, isSigned);
}

static Value wrapIfAsked(Emitter &emit, const Call &call, Value amount) {
  return call.has("wrap") ? emit.bitAnd(amount, 31) : amount;
}

static Results lowerShl(Emitter &emit, const Call &call) {
  return shiftLeft(emit, call[0], call[1]);
}

static Results lowerShr(Emitter &emit, const Call &call) {
  return shiftRight(emit, call[0], call[1], call.isSigned());
}

static Results lowerFunnelShift(Emitter &emit, const Call &call) {
  bool isLeft = call.has("l");
  Value result =
      emit.intrinsic(isLeft ? "fshl" : "fshr", {call[1], call[0], call[2]});
  if (call.has("wrap"))
    return result;
  return emit.select(emit.ult(call[2], 32), result, call[isLeft ? 0 : 1]);
}

static Results lowerExtract(Emitter &emit, const Call &call) {
  Value shifted =
      shiftRight(emit, call[0], emit.bitAnd(call[1], 0xff), call.isSigned());
  return extendField(emit, shifted, emit.bitAnd(call[2], 0xff),
                     call.isSigned());
}

static Results lowerInsert(Emitter &emit, const Call &call) {
  Value position = emit.bitAnd(call[2], 0xff);
  Value mask = getLowMask(emit, call[0].getType(), emit.bitAnd(call[3], 0xff));
  mask = shiftLeft(emit, mask, position);
  Value field = emit.bitAnd(shiftLeft(emit, call[0], position), mask);
  return emit.bitOr(field, emit.bitAnd(call[1], emit.bitNot(mask)));
}

static Results lowerExtend(Emitter &emit, const Call &call) {
  return extendField(emit, call[0], wrapIfAsked(emit, call, call[1]),
                     call.isSigned());
}

static Results lowerMask(Emitter &emit, const Call &call) {
  Value mask =
      getLowMask(emit, emit.getI32Type(), wrapIfAsked(emit, call, call[1]));
  return shiftLeft(emit, mask, wrapIfAsked(emit, call, call[0]));
}

/// Each of the four digits of the selector picks one of eight bytes, or with
/// its top bit that byte's sign.
static Results lowerPermute(Emitter &emit, const Call &call) {
  // The selector for each value of the lowest two bits of the operand.
  static constexpr std::pair<StringLiteral, std::array<int64_t, 4>> kModes[] = {
      {"f4e", {0x3210, 0x4321, 0x5432, 0x6543}},
      {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
      {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}},
      {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
      {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}},
      {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}}};
  Value selector = call[2];
  for (auto [mode, selectors] : kModes)
    if (call.has(mode))
      for (int64_t index : llvm::seq(4))
        selector = emit.select(emit.eq(emit.bitAnd(call[2], 3), index),
                               selectors[index], selector);

  Value result = emit.word(0);
  for (int64_t index : llvm::seq(4)) {
    Value digit = emit.lshr(selector, 4 * index);
    auto hasBit = [&](int64_t bit) {
      return emit.ne(emit.bitAnd(digit, bit), 0);
    };
    Value byte = emit.lshr(emit.select(hasBit(4), call[1], call[0]),
                           emit.shl(emit.bitAnd(digit, 3), 3));
    byte = emit.select(hasBit(8), extractField(emit, byte, 7, 1, true), byte);
    result = emit.bitOr(result, emit.shl(emit.bitAnd(byte, 0xff), 8 * index));
  }
  return result;
}

//===----------------------------------------------------------------------===//
// Counting
//===----------------------------------------------------------------------===//

static Results lowerCount(Emitter &emit, const Call &call) {
  StringRef name = call.form->name == "popc" ? "ctpop" : "ctlz";
  return emit.resize(emit.intrinsic(name, call[0]), 32);
}

static Results lowerReverse(Emitter &emit, const Call &call) {
  return emit.intrinsic("bitreverse", call[0]);
}

static Results lowerFindHighest(Emitter &emit, const Call &call) {
  Value value = call[0];
  unsigned highest = getWidth(value) - 1;
  if (call.isSigned())
    value = emit.bitXor(value, emit.ashr(value, highest));
  Value zeros = emit.resize(emit.intrinsic("ctlz", value), 32);
  if (call.has("shiftamt"))
    return emit.select(emit.eq(value, 0), -1, zeros);
  return emit.sub(emit.word(highest), zeros);
}

/// Searches upwards by halving, in the reversed mask for a negative offset.
static Results lowerFindNth(Emitter &emit, const Call &call) {
  Value isDownwards = emit.isNegative(call[2]), isZero = emit.eq(call[2], 0);
  Value flip = emit.select(isDownwards, 31, emit.word(0));
  Value base = emit.bitXor(emit.bitAnd(call[1], 31), flip);
  Value mask =
      emit.select(isDownwards, emit.intrinsic("bitreverse", call[0]), call[0]);
  mask =
      emit.bitAnd(mask, emit.shl(emit.select(isZero, 1, emit.word(-1)), base));
  Value count = emit.select(isZero, 1, emit.intrinsic("abs", call[2]));

  Value position = emit.word(0);
  for (int64_t step = 16; step != 0; step /= 2) {
    Value next = emit.add(position, step);
    Value below = emit.bitAnd(mask, getLowMask(emit, mask.getType(), next));
    position = emit.select(emit.ult(emit.intrinsic("ctpop", below), count),
                           next, position);
  }
  return emit.select(emit.ult(emit.intrinsic("ctpop", mask), count), -1,
                     emit.bitXor(position, flip));
}

ArrayRef<Form> getBitForms() {
  static constexpr Form kForms[] = {
      {"mov", "", "Scalar|pred|b128", "M=M", lowerMove},
      {"and", "", "Bits|pred", "0=00", lowerLogic<&Emitter::bitAnd>},
      {"or", "", "Bits|pred", "0=00", lowerLogic<&Emitter::bitOr>},
      {"xor", "", "Bits|pred", "0=00", lowerLogic<&Emitter::bitXor>},
      {"not", "", "Bits|pred", "0=0", lowerNot},
      {"cnot", "", "Bits", "0=0", lowerLogicalNot},
      {"lop3", "", "b32", "0=000n", lowerLop3},
      {"lop3", "and|or", "b32", "0|p=000np", lowerLop3},
      {"shl", "", "Bits", "0=0w", lowerShl},
      {"shr", "", "Bits|Integer", "0=0w", lowerShr},
      {"shf", "l|r wrap|clamp", "b32", "0=00w", lowerFunnelShift},
      {"bfe", "", "Word|Long", "0=0ww", lowerExtract},
      {"bfi", "", "b32|b64", "0=00ww", lowerInsert},
      {"szext", "wrap|clamp", "Word", "0=0w", lowerExtend},
      {"bmsk", "wrap|clamp", "b32", "0=ww", lowerMask},
      {"prmt", "f4e|b4e|rc8|ecl|ecr|rc16?", "b32", "0=00w", lowerPermute},
      {"popc", "", "b32|b64", "w=0", lowerCount},
      {"clz", "", "b32|b64", "w=0", lowerCount},
      {"brev", "", "b32|b64", "0=0", lowerReverse},
      {"bfind", "shiftamt?", "Word|Long", "w=0", lowerFindHighest},
      {"fns", "", "b32", "0=0ww", lowerFindNth},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
