//===- Integers.cpp - Integer arithmetic ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

namespace mlir::spv::ptx {

static Value add(Emitter &emit, Value lhs, Value rhs, bool saturates) {
  return saturates ? emit.intrinsic("sadd.sat", {lhs, rhs})
                   : emit.add(lhs, rhs);
}

static Results lowerAdd(Emitter &emit, const Call &call) {
  return add(emit, call[0], call[1], call.has("sat"));
}

static Results lowerSub(Emitter &emit, const Call &call) {
  return call.has("sat") ? emit.intrinsic("ssub.sat", call.arguments)
                         : emit.sub(call[0], call[1]);
}

/// The part of the product that `.lo`, `.hi` or `.wide` asks for.
static Value multiply(Emitter &emit, const Call &call) {
  bool isSigned = call.isSigned(), is24 = call.form->name.ends_with("24");
  SmallVector<Value, 2> factors = {call[0], call[1]};
  for (Value &factor : factors) {
    if (is24)
      factor = extractField(emit, factor, 0, 24, isSigned);
    if (call.has("wide"))
      factor = emit.resize(factor, 2 * getWidth(factor), isSigned);
  }
  Value low = emit.mul(factors[0], factors[1]);
  if (!call.has("hi"))
    return low;
  Value high = emit.instruction(
      isSigned ? Inst::CL_s_mul_hi : Inst::CL_u_mul_hi, low.getType(), factors);
  return is24 ? emit.bitOr(emit.shl(high, 16), emit.lshr(low, 16)) : high;
}

static Results lowerMul(Emitter &emit, const Call &call) {
  return multiply(emit, call);
}

static Results lowerMad(Emitter &emit, const Call &call) {
  return add(emit, multiply(emit, call), call[2], call.has("sat"));
}

/// Adds or subtracts with a carry in, a carry out, or both.
static Results lowerWithCarry(Emitter &emit, const Call &call) {
  StringRef name = call.form->name;
  bool multiplies = name.starts_with("mad");
  Value sum = multiplies ? multiply(emit, call) : call[0];
  Value carry = emit.zero(emit.getI1Type());
  for (Value term : llvm::drop_begin(call.arguments, multiplies ? 2 : 1)) {
    term = emit.resize(term, getWidth(sum));
    bool subtracts = name.starts_with("sub");
    Value next = subtracts ? emit.sub(sum, term) : emit.add(sum, term);
    carry = emit.bitOr(carry, emit.ult(subtracts ? sum : next, term));
    sum = next;
  }
  return {sum, emit.resize(carry, 32)};
}

static Value getDistance(Emitter &emit, Value lhs, Value rhs, bool isSigned) {
  return emit.negateIf(
      emit.compare(withSign(Predicate::ult, isSigned), lhs, rhs),
      emit.sub(lhs, rhs));
}

static Results lowerSad(Emitter &emit, const Call &call) {
  return emit.add(getDistance(emit, call[0], call[1], call.isSigned()),
                  call[2]);
}

/// A division by zero or one that overflows gives some value in PTX, but is
/// undefined behavior in LLVM. So these divide by one.
static Results lowerDivision(Emitter &emit, const Call &call) {
  Value isInvalid = emit.eq(call[1], 0);
  if (call.isSigned())
    isInvalid = emit.bitOr(
        isInvalid,
        emit.bitAnd(emit.eq(call[1], -1),
                    emit.eq(call[0], APInt::getSignMask(getWidth(call[0])))));
  return emit.createNamed((call.isSigned() ? "s" : "u") + call.form->name,
                          call[0].getType(),
                          {call[0], emit.select(isInvalid, 1, call[1])});
}

static Results lowerAbs(Emitter &emit, const Call &call) {
  return emit.intrinsic("abs", call[0]);
}

static Results lowerNeg(Emitter &emit, const Call &call) {
  return emit.negate(call[0]);
}

static Results lowerMinMax(Emitter &emit, const Call &call) {
  Value result = emit.intrinsic(
      ((call.isSigned() ? "s" : "u") + call.form->name).str(), call.arguments);
  return call.has("relu") ? emit.pick(Predicate::sgt, result, 0) : result;
}

static Results lowerDot(Emitter &emit, const Call &call) {
  unsigned count = call.form->name == "dp4a" ? 4 : 2;
  if (count == 4 && call.hasIntegerDot) {
    Inst inst = call.isSigned(0) != call.isSigned(1) ? Inst::SUDot
                : call.isSigned()                    ? Inst::SDot
                                                     : Inst::UDot;
    // SUDot takes the signed operand first.
    unsigned first = !call.isSigned(0);
    Value format = emit.word(PackedVectorFormat::PackedVectorFormat4x8Bit);
    return emit.add(emit.instruction(inst, emit.getI32Type(),
                                     {call[first], call[1 - first], format}),
                    call[2]);
  }
  Value sum = call[2];
  unsigned width = 32 / count, start = call.has("hi") ? 16 : 0;
  for (unsigned index : llvm::seq(count)) {
    Value lhs =
        extractField(emit, call[0], index * width, width, call.isSigned(0));
    Value rhs =
        extractField(emit, call[1], start + index * 8, 8, call.isSigned(1));
    sum = emit.add(sum, emit.mul(lhs, rhs));
  }
  return sum;
}

//===----------------------------------------------------------------------===//
// Video instructions
//===----------------------------------------------------------------------===//

/// Applies `Compute` to each byte or half-word, extended to 32 bits.
template <Value (*Compute)(Emitter &, const Call &, Value, Value)>
static Results lowerVideo(Emitter &emit, const Call &call) {
  unsigned width = call.form->name.ends_with("4") ? 8 : 16;
  // The types of the two sources come last.
  unsigned source = call.types.size() - 2;
  Value result = call.has("add") ? call[2] : emit.word(0);
  for (unsigned low = 0; low < 32; low += width) {
    Value lhs = extractField(emit, call[0], low, width, call.isSigned(source));
    Value rhs =
        extractField(emit, call[1], low, width, call.isSigned(source + 1));
    Value lane = Compute(emit, call, lhs, rhs);
    if (call.has("sat"))
      lane = clampInteger(emit, lane, /*isSigned=*/true,
                          {call.types[0].kind, width});
    if (!call.has("add"))
      lane = emit.shl(extractField(emit, lane, 0, width, false), low);
    result = emit.add(result, lane);
  }
  return result;
}

static Value addLanes(Emitter &emit, const Call &, Value lhs, Value rhs) {
  return emit.add(lhs, rhs);
}

static Value subtractLanes(Emitter &emit, const Call &, Value lhs, Value rhs) {
  return emit.sub(lhs, rhs);
}

/// Rounds away from zero.
static Value averageLanes(Emitter &emit, const Call &, Value lhs, Value rhs) {
  Value sum = emit.add(lhs, rhs);
  return emit.ashr(emit.select(emit.isNegative(sum), sum, emit.add(sum, 1)), 1);
}

static Value measureLanes(Emitter &emit, const Call &, Value lhs, Value rhs) {
  return getDistance(emit, lhs, rhs, /*isSigned=*/true);
}

static Value pickLane(Emitter &emit, const Call &call, Value lhs, Value rhs) {
  return emit.intrinsic(call.form->name.starts_with("vmin") ? "smin" : "smax",
                        {lhs, rhs});
}

static Value compareLanes(Emitter &emit, const Call &call, Value lhs,
                          Value rhs) {
  return emit.resize(compare(emit, call, lhs, rhs, /*isSigned=*/true), 32);
}

ArrayRef<Form> getIntegerForms() {
  static constexpr Form kForms[] = {
      {"add", "", "Integer|u16x2|s16x2", "0=00", lowerAdd},
      {"add", "sat", "s32", "0=00", lowerAdd},
      {"sub", "", "Integer", "0=00", lowerSub},
      {"sub", "sat", "s32", "0=00", lowerSub},
      {"mul", "lo|hi", "Integer", "0=00", lowerMul},
      {"mul", "wide", "Word|u16|s16", "W=00", lowerMul},
      {"mul24", "lo|hi", "Word", "0=00", lowerMul},
      {"mad", "lo|hi", "Integer", "0=000", lowerMad},
      {"mad", "wide", "Word|u16|s16", "W=00W", lowerMad},
      {"mad", "hi sat", "s32", "0=000", lowerMad},
      {"mad24", "lo|hi", "Word", "0=000", lowerMad},
      {"mad24", "hi sat", "s32", "0=000", lowerMad},
      {"sad", "", "Integer", "0=000", lowerSad},
      {"div", "", "Integer", "0=00", lowerDivision},
      {"rem", "", "Integer", "0=00", lowerDivision},
      {"abs", "", "Signed", "0=0", lowerAbs},
      {"neg", "", "Signed", "0=0", lowerNeg},
      {"min", "", "Integer|u16x2|s16x2", "0=00", lowerMinMax},
      {"min", "relu", "s32|s16x2", "0=00", lowerMinMax},
      {"max", "", "Integer|u16x2|s16x2", "0=00", lowerMinMax},
      {"max", "relu", "s32|s16x2", "0=00", lowerMinMax},
      {"dp4a", "", "Word Word", "w=www", lowerDot},
      {"dp2a", "lo|hi", "Word Word", "w=www", lowerDot},

      {"add", "cc", "Word|Long", "0k=00", lowerWithCarry},
      {"addc", "", "Word|Long", "0=00k", lowerWithCarry},
      {"addc", "cc", "Word|Long", "0k=00k", lowerWithCarry},
      {"sub", "cc", "Word|Long", "0k=00", lowerWithCarry},
      {"subc", "", "Word|Long", "0=00k", lowerWithCarry},
      {"subc", "cc", "Word|Long", "0k=00k", lowerWithCarry},
      {"mad", "lo|hi cc", "Word|Long", "0k=000", lowerWithCarry},
      {"madc", "lo|hi", "Word|Long", "0=000k", lowerWithCarry},
      {"madc", "lo|hi cc", "Word|Long", "0k=000k", lowerWithCarry},

      {"vadd2", "sat|add?", "Word Word Word", "w=www", lowerVideo<addLanes>},
      {"vadd4", "sat|add?", "Word Word Word", "w=www", lowerVideo<addLanes>},
      {"vsub2", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<subtractLanes>},
      {"vsub4", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<subtractLanes>},
      {"vavrg2", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<averageLanes>},
      {"vavrg4", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<averageLanes>},
      {"vabsdiff2", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<measureLanes>},
      {"vabsdiff4", "sat|add?", "Word Word Word", "w=www",
       lowerVideo<measureLanes>},
      {"vmin2", "sat|add?", "Word Word Word", "w=www", lowerVideo<pickLane>},
      {"vmin4", "sat|add?", "Word Word Word", "w=www", lowerVideo<pickLane>},
      {"vmax2", "sat|add?", "Word Word Word", "w=www", lowerVideo<pickLane>},
      {"vmax4", "sat|add?", "Word Word Word", "w=www", lowerVideo<pickLane>},
      {"vset2", "Order add?", "Word Word", "w=www", lowerVideo<compareLanes>},
      {"vset4", "Order add?", "Word Word", "w=www", lowerVideo<compareLanes>},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
