//===- IntegerInstructions.cpp - Integer and bitwise functions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv::library {

static bool isSigned(const Instruction &call) {
  return call.name.starts_with("s_");
}

static Rewrite expandToIntrinsic(Emitter &emit, const Instruction &call) {
  if (call.name == "u_abs")
    return call[0];
  if (call.name == "rotate")
    return emit.intrinsic("fshl", {call[0], call[0], call[1]});
  // s_add_sat is sadd.sat, and so on.
  std::string name = (call.name.take_front() + call.name.drop_front(2)).str();
  llvm::replace(name, '_', '.');
  Value result = emit.intrinsic(llvm::StringSwitch<StringRef>(call.name)
                                    .Case("s_abs", "abs")
                                    .Case("clz", "ctlz")
                                    .Case("ctz", "cttz")
                                    .Cases({"popcount", "BitCount"}, "ctpop")
                                    .Case("BitReverse", "bitreverse")
                                    .Default(name),
                                call.getOperands());
  return emit.resize(result, getWidth(call.getType()));
}

static Rewrite expandClamp(Emitter &emit, const Instruction &call) {
  Value raised =
      emit.intrinsic(isSigned(call) ? "smax" : "umax", {call[0], call[1]});
  return emit.intrinsic(isSigned(call) ? "smin" : "umin", {raised, call[2]});
}

static Rewrite expandAbsDiff(Emitter &emit, const Instruction &call) {
  Predicate less = isSigned(call) ? Predicate::slt : Predicate::ult;
  Value difference = emit.sub(call[0], call[1]);
  return emit.negateIf(emit.compare(less, call[0], call[1]), difference);
}

static Rewrite expandHalvingAdd(Emitter &emit, const Instruction &call) {
  Value differing = emit.bitXor(call[0], call[1]);
  Value half =
      isSigned(call) ? emit.ashr(differing, 1) : emit.lshr(differing, 1);
  if (call.name.ends_with("rhadd"))
    return emit.sub(emit.bitOr(call[0], call[1]), half);
  return emit.add(emit.bitAnd(call[0], call[1]), half);
}

Value saturate(Emitter &emit, Value value, bool fromSigned, unsigned width,
               bool toSigned) {
  unsigned from = getWidth(value);
  if (fromSigned && (!toSigned || width < from))
    value = emit.pick(Predicate::sgt, value,
                      toSigned ? APInt::getSignedMinValue(width).sext(from)
                               : APInt::getZero(from));
  if (width - toSigned < from - fromSigned)
    value = emit.pick(fromSigned ? Predicate::slt : Predicate::ult, value,
                      APInt::getLowBitsSet(from, width - toSigned));
  return emit.resize(value, width, fromSigned);
}

static Rewrite expandProduct(Emitter &emit, const Instruction &call) {
  unsigned width = getWidth(call.getType());
  auto widen = [&](Value value) {
    return emit.resize(value, call.name.ends_with("24") ? width : 2 * width,
                       isSigned(call));
  };
  Value first = widen(call[0]);
  Value product = emit.mul(first, widen(call[1]));
  if (call.name.ends_with("sat"))
    return saturate(emit, emit.add(product, widen(call[2])), isSigned(call),
                    width, isSigned(call));
  if (call.name.ends_with("hi"))
    product = emit.resize(emit.lshr(product, width), width);
  return call.name.contains("mad") ? emit.add(product, call[2]) : product;
}

static Rewrite expandUpsample(Emitter &emit, const Instruction &call) {
  unsigned width = getWidth(call.getType());
  Value high = emit.shl(emit.resize(call[0], width), width / 2);
  return emit.bitOr(high, emit.resize(call[1], width));
}

/// Vulkan's remainders are undefined for negative operands.
static Rewrite expandRemainder(Emitter &emit, const Instruction &call) {
  Value rest = emit.create<LLVM::SRemOp>(call[0], call[1]);
  if (call.name == "SRem")
    return rest;
  Value opposes = emit.isNegative(emit.bitXor(rest, call[1]));
  return emit.add(
      rest, emit.select(emit.bitAnd(opposes, emit.ne(rest, 0)), call[1], 0));
}

/// Vulkan has bit fields for 32 bits only.
static Rewrite expandBitField(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  unsigned width = getWidth(type);
  auto getAmount = [&](Value scalar) {
    scalar = emit.resize(scalar, width);
    return isa<VectorType>(type) ? emit.splat(type, scalar) : scalar;
  };
  Value offset = getAmount(call.getOperands().drop_back().back());
  Value count = getAmount(call.getOperands().back());
  Value others = emit.sub(emit.constant(type, width), count);
  Value isEmpty = emit.eq(count, 0);

  if (call.name == "BitFieldInsert") {
    Value mask = emit.shl(emit.lshr(emit.constant(type, -1), others), offset);
    Value changes = emit.bitXor(call[0], emit.shl(call[1], offset));
    return emit.select(isEmpty, call[0],
                       emit.bitXor(call[0], emit.bitAnd(changes, mask)));
  }
  Value top = emit.shl(call[0], emit.sub(others, offset));
  return emit.select(isEmpty, 0,
                     call.name == "BitFieldSExtract" ? emit.ashr(top, others)
                                                     : emit.lshr(top, others));
}

static Rewrite expandBitselect(Emitter &emit, const Instruction &call) {
  Value first = emit.toBits(call[0]);
  Value changes = emit.bitXor(first, emit.toBits(call[1]));
  changes = emit.bitAnd(changes, emit.toBits(call[2]));
  return emit.bitcast(emit.bitXor(first, changes), call.getType());
}

static Rewrite expandSelect(Emitter &emit, const Instruction &call) {
  Value takesSecond = isa<VectorType>(call.getType()) ? emit.isNegative(call[2])
                                                      : emit.ne(call[2], 0);
  return emit.select(takesSecond, call[1], call[0]);
}

/// A scalar operand is four packed bytes.
static Rewrite expandDot(Emitter &emit, const Instruction &call) {
  bool accumulates = call.name.ends_with("Sat");
  bool firstSigned = call.name[0] == 'S';
  bool secondSigned = call.name.starts_with("SDot");
  unsigned width = getWidth(call.getType());
  auto unpack = [&](Value value, bool withSign) {
    SmallVector<Value> lanes = emit.lanes(value);
    if (!isa<VectorType>(value.getType())) {
      lanes.clear();
      for (int64_t low = 0; low < getWidth(value); low += 8)
        lanes.push_back(emit.resize(emit.lshr(value, low), 8));
    }
    for (Value &lane : lanes)
      lane = emit.resize(lane, width, withSign);
    return lanes;
  };
  if (accumulates &&
      (call.op->getNumOperands() < 3 || call[2].getType() != call.getType()))
    return refuseOperands(call);

  SmallVector<Value> first = unpack(call[0], firstSigned);
  Value sum = emit.zero(call.getType());
  for (auto [lhs, rhs] : llvm::zip(first, unpack(call[1], secondSigned)))
    sum = emit.add(sum, emit.mul(lhs, rhs));
  if (!accumulates)
    return sum;
  return emit.intrinsic(firstSigned ? "sadd.sat" : "uadd.sat", {sum, call[2]});
}

ArrayRef<Rule> getIntegerRules() {
  static constexpr Rule kTable[] = {
      {"s_abs u_abs clz ctz popcount BitReverse", "ii", expandToIntrinsic},
      {"BitCount", "mi", expandToIntrinsic},
      {"s_min u_min s_max u_max s_add_sat u_add_sat s_sub_sat u_sub_sat rotate",
       "iii", expandToIntrinsic},
      {"s_clamp u_clamp", "iiii", expandClamp},
      {"s_abs_diff u_abs_diff", "iii", expandAbsDiff},
      {"s_hadd u_hadd s_rhadd u_rhadd", "iii", expandHalvingAdd},
      {"s_mul_hi u_mul_hi s_mul24 u_mul24", "iii", expandProduct},
      {"s_mad_hi u_mad_hi s_mad24 u_mad24 s_mad_sat u_mad_sat", "iiii",
       expandProduct},
      {"s_upsample u_upsample", "mii", expandUpsample},
      {"SRem SMod", "iii", expandRemainder},
      {"BitFieldInsert", "iiiww", expandBitField},
      {"BitFieldSExtract BitFieldUExtract", "iiww", expandBitField},
      {"bitselect", "xxxx", expandBitselect},
      {"select", "xxxm", expandSelect},
      {"SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat", "wii|w|w",
       expandDot},
  };
  return kTable;
}

} // namespace mlir::spv::library
