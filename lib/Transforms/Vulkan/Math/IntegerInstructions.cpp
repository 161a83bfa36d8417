//===- IntegerInstructions.cpp - Integer and bitwise functions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

namespace mlir::spv::library {

/// The argument of the templates below.
static constexpr bool kSigned = true, kUnsigned = false;

static Rewrite expandToIntrinsic(Emitter &emit, const Instruction &call) {
  if (call.inst == Inst::CL_u_abs)
    return call[0];
  Value result = emit.intrinsic(call.name, call.getOperands());
  return emit.resize(result, getWidth(call.getType()));
}

Value rotateLong(Emitter &emit, Value value, Value count) {
  auto rotate = [&](Type type, ValueRange lane) {
    Type pair = VectorType::get(2, emit.getI32Type());
    SmallVector<Value> words = emit.members(emit.bitcast(lane[0], pair));
    Value amount = emit.resize(lane[1], 32);
    Value swaps = emit.ne(emit.bitAnd(amount, 32), 0);
    Value low = emit.select(swaps, words[1], words[0]);
    Value high = emit.select(swaps, words[0], words[1]);
    auto shiftInto = [&](Value upper, Value lower) {
      return emit.intrinsic("fshl", {upper, lower, amount});
    };
    return emit.bitcast(
        emit.compose(pair, {shiftInto(low, high), shiftInto(high, low)}), type);
  };
  return emit.mapLanes(value.getType(), {value, count}, rotate);
}

static Rewrite expandRotate(Emitter &emit, const Instruction &call) {
  if (getWidth(call.getType()) == 64)
    return rotateLong(emit, call[0], call[1]);
  return emit.intrinsic("fshl", {call[0], call[0], call[1]});
}

template <bool IsSigned>
static Rewrite expandClamp(Emitter &emit, const Instruction &call) {
  Value raised = emit.intrinsic(IsSigned ? "smax" : "umax", {call[0], call[1]});
  return emit.intrinsic(IsSigned ? "smin" : "umin", {raised, call[2]});
}

template <bool IsSigned>
static Rewrite expandAbsDiff(Emitter &emit, const Instruction &call) {
  Predicate less = IsSigned ? Predicate::slt : Predicate::ult;
  Value difference = emit.sub(call[0], call[1]);
  return emit.negateIf(emit.compare(less, call[0], call[1]), difference);
}

template <bool IsSigned>
static Rewrite expandHalvingAdd(Emitter &emit, const Instruction &call) {
  Value differing = emit.bitXor(call[0], call[1]);
  Value half = IsSigned ? emit.ashr(differing, 1) : emit.lshr(differing, 1);
  if (call.isAnyOf({Inst::CL_s_rhadd, Inst::CL_u_rhadd}))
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

template <bool IsSigned>
static Rewrite expandProduct(Emitter &emit, const Instruction &call) {
  unsigned width = getWidth(call.getType());
  bool takes24Bits = call.isAnyOf(
      {Inst::CL_s_mul24, Inst::CL_u_mul24, Inst::CL_s_mad24, Inst::CL_u_mad24});
  auto widen = [&](Value value) {
    return emit.resize(value, takes24Bits ? width : 2 * width, IsSigned);
  };
  Value first = widen(call[0]);
  Value product = emit.mul(first, widen(call[1]));
  if (call.isAnyOf({Inst::CL_s_mad_sat, Inst::CL_u_mad_sat}))
    return saturate(emit, emit.add(product, widen(call[2])), IsSigned, width,
                    IsSigned);
  if (!takes24Bits)
    product = emit.resize(emit.lshr(product, width), width);
  bool hasAddend = call.getOperands().size() == 3;
  return hasAddend ? emit.add(product, call[2]) : product;
}

static Rewrite expandUpsample(Emitter &emit, const Instruction &call) {
  unsigned width = getWidth(call.getType());
  Value high = emit.shl(emit.resize(call[0], width), width / 2);
  return emit.bitOr(high, emit.resize(call[1], width));
}

/// Vulkan's remainders are undefined for negative operands.
static Rewrite expandRemainder(Emitter &emit, const Instruction &call) {
  Value rest = emit.create<LLVM::SRemOp>(call[0], call[1]);
  if (call.inst == Inst::SRem)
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

  if (call.inst == Inst::BitFieldInsert) {
    Value mask = emit.shl(emit.lshr(emit.constant(type, -1), others), offset);
    Value changes = emit.bitXor(call[0], emit.shl(call[1], offset));
    return emit.select(isEmpty, call[0],
                       emit.bitXor(call[0], emit.bitAnd(changes, mask)));
  }
  Value top = emit.shl(call[0], emit.sub(others, offset));
  return emit.select(isEmpty, 0,
                     call.inst == Inst::BitFieldSExtract
                         ? emit.ashr(top, others)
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
  bool accumulates =
      call.isAnyOf({Inst::SDotAccSat, Inst::UDotAccSat, Inst::SUDotAccSat});
  bool firstSigned = !call.isAnyOf({Inst::UDot, Inst::UDotAccSat});
  bool secondSigned = call.isAnyOf({Inst::SDot, Inst::SDotAccSat});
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
      {{Inst::CL_s_abs, Inst::CL_u_abs}, "ii", expandToIntrinsic, "abs"},
      {{Inst::CL_clz}, "ii", expandToIntrinsic, "ctlz"},
      {{Inst::CL_ctz}, "ii", expandToIntrinsic, "cttz"},
      {{Inst::CL_popcount}, "ii", expandToIntrinsic, "ctpop"},
      {{Inst::BitCount}, "mi", expandToIntrinsic, "ctpop"},
      {{Inst::BitReverse}, "ii", expandToIntrinsic, "bitreverse"},
      {{Inst::CL_s_min}, "iii", expandToIntrinsic, "smin"},
      {{Inst::CL_u_min}, "iii", expandToIntrinsic, "umin"},
      {{Inst::CL_s_max}, "iii", expandToIntrinsic, "smax"},
      {{Inst::CL_u_max}, "iii", expandToIntrinsic, "umax"},
      {{Inst::CL_s_add_sat}, "iii", expandToIntrinsic, "sadd.sat"},
      {{Inst::CL_u_add_sat}, "iii", expandToIntrinsic, "uadd.sat"},
      {{Inst::CL_s_sub_sat}, "iii", expandToIntrinsic, "ssub.sat"},
      {{Inst::CL_u_sub_sat}, "iii", expandToIntrinsic, "usub.sat"},
      {{Inst::CL_rotate}, "iii", expandRotate},
      {{Inst::CL_s_clamp}, "iiii", expandClamp<kSigned>},
      {{Inst::CL_u_clamp}, "iiii", expandClamp<kUnsigned>},
      {{Inst::CL_s_abs_diff}, "iii", expandAbsDiff<kSigned>},
      {{Inst::CL_u_abs_diff}, "iii", expandAbsDiff<kUnsigned>},
      {{Inst::CL_s_hadd, Inst::CL_s_rhadd}, "iii", expandHalvingAdd<kSigned>},
      {{Inst::CL_u_hadd, Inst::CL_u_rhadd}, "iii", expandHalvingAdd<kUnsigned>},
      {{Inst::CL_s_mul_hi, Inst::CL_s_mul24}, "iii", expandProduct<kSigned>},
      {{Inst::CL_u_mul_hi, Inst::CL_u_mul24}, "iii", expandProduct<kUnsigned>},
      {{Inst::CL_s_mad_hi, Inst::CL_s_mad24, Inst::CL_s_mad_sat},
       "iiii",
       expandProduct<kSigned>},
      {{Inst::CL_u_mad_hi, Inst::CL_u_mad24, Inst::CL_u_mad_sat},
       "iiii",
       expandProduct<kUnsigned>},
      {{Inst::CL_s_upsample, Inst::CL_u_upsample}, "mii", expandUpsample},
      {{Inst::SRem, Inst::SMod}, "iii", expandRemainder},
      {{Inst::BitFieldInsert}, "iiiww", expandBitField},
      {{Inst::BitFieldSExtract, Inst::BitFieldUExtract},
       "iiww",
       expandBitField},
      {{Inst::CL_bitselect}, "xxxx", expandBitselect},
      {{Inst::CL_select}, "xxxm", expandSelect},
      {{Inst::SDot, Inst::UDot, Inst::SUDot, Inst::SDotAccSat, Inst::UDotAccSat,
        Inst::SUDotAccSat},
       "wii|w|w",
       expandDot},
  };
  return kTable;
}

} // namespace mlir::spv::library
