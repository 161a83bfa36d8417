//===- VectorInstructions.cpp - Geometry, shuffles, vload and vstore ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"

namespace mlir::spv::library {

using LLVM::FMulOp;

//===----------------------------------------------------------------------===//
// Geometry
//===----------------------------------------------------------------------===//

static Value dot(Emitter &emit, ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
  Value sum = emit.create<FMulOp>(lhs[0], rhs[0]);
  for (auto [left, right] : llvm::drop_begin(llvm::zip_equal(lhs, rhs)))
    sum = emit.intrinsic("fmuladd", {left, right, sum});
  return sum;
}

static Rewrite expandDot(Emitter &emit, const Instruction &call) {
  SmallVector<Value> lhs = emit.lanes(call[0]);
  return dot(emit, lhs, emit.lanes(call[1]));
}

static Rewrite expandCross(Emitter &emit, const Instruction &call) {
  SmallVector<Value> a = emit.lanes(call[0]), b = emit.lanes(call[1]);
  if (a.size() < 3)
    return refuseOperands(call);
  SmallVector<Value> lanes(a.size(), emit.zero(a[0].getType()));
  for (unsigned lane = 0; lane < 3; ++lane) {
    unsigned next = (lane + 1) % 3, last = (lane + 2) % 3;
    Value plus = emit.create<FMulOp>(a[next], b[last]);
    lanes[lane] =
        emit.create<LLVM::FSubOp>(plus, emit.create<FMulOp>(a[last], b[next]));
  }
  return emit.compose(call.getType(), lanes);
}

namespace {
/// A vector whose squares neither overflow nor underflow, unless the
/// instruction is a fast one. half is computed in float, which is wide enough.
struct ScaledVector {
  ScaledVector(Emitter &emit, const Instruction &call, Value vector);

  Value finish(Value lane) {
    return type == givenType ? lane
                             : emit.createNamed("fptrunc", givenType, lane);
  }

  Emitter &emit;
  SmallVector<Value> lanes;
  Type givenType, type;
  LLVM::FastmathFlags flags;
  /// The bits of the largest magnitude, and the factor that undoes the scaling.
  /// Both are null for a fast instruction.
  Value largest, unscale;
};
} // namespace

ScaledVector::ScaledVector(Emitter &emit, const Instruction &call, Value vector)
    : emit(emit), lanes(emit.lanes(vector)), givenType(lanes[0].getType()),
      type(givenType), flags(call.getFastmathFlags()) {
  if (getWidth(type) < 32) {
    type = emit.getF32Type();
    for (Value &lane : lanes)
      lane = emit.createNamed("fpext", type, lane);
  }
  if (call.isAnyOf({Inst::CL_fast_length, Inst::CL_fast_distance,
                    Inst::CL_fast_normalize}))
    flags = flags | LLVM::FastmathFlags::afn;
  if (bitEnumContainsAll(flags, LLVM::FastmathFlags::afn))
    return;

  FloatFormat format(type);
  for (Value lane : lanes) {
    Value size = emit.bitAnd(emit.toBits(lane), ~format.getSignBit());
    largest = largest ? emit.intrinsic("umax", {largest, size}) : size;
  }
  // Both powers of two must be normal.
  Value power = emit.bitAnd(largest, format.getInfinity());
  APInt highest = format.getHiddenBit() * (2 * format.bias - 1);
  power = emit.pick(Predicate::ugt, power, format.getHiddenBit());
  power = emit.pick(Predicate::ult, power, highest);
  unscale = emit.bitcast(power, type);
  Value two = emit.constant(power.getType(), highest + format.getHiddenBit());
  Value scale = emit.bitcast(emit.sub(two, power), type);
  for (Value &lane : lanes)
    lane = emit.create<FMulOp>(lane, scale);
}

static Rewrite expandLength(Emitter &emit, const Instruction &call) {
  ScaledVector vector(emit, call,
                      call.isAnyOf({Inst::CL_distance, Inst::CL_fast_distance})
                          ? emit.create<LLVM::FSubOp>(call[0], call[1])
                          : call[0]);
  Value length =
      requestFunction(emit, "closeSqrt", vector.type,
                      dot(emit, vector.lanes, vector.lanes), vector.flags);
  if (vector.unscale)
    length = emit.create<FMulOp>(length, vector.unscale);
  return vector.finish(length);
}

/// A zero vector stays as it is. In a vector with infinite lanes, those count
/// as one and all others as zero.
static Rewrite expandNormalize(Emitter &emit, const Instruction &call) {
  ScaledVector vector(emit, call, call[0]);
  Value zero = emit.zero(vector.type), one = emit.floatConstant(vector.type, 1);
  if (vector.largest) {
    FloatFormat format(vector.type);
    Value hasInfinity = emit.eq(vector.largest, format.getInfinity());
    for (Value &lane : vector.lanes) {
      Value size = emit.bitAnd(emit.toBits(lane), ~format.getSignBit());
      Value unit = emit.select(emit.eq(size, format.getInfinity()), one, zero);
      lane = emit.select(hasInfinity, emit.intrinsic("copysign", {unit, lane}),
                         lane);
    }
  }
  Value squares = dot(emit, vector.lanes, vector.lanes);
  // InverseSqrt is accurate enough for float, but no more so for double.
  Value factor = requestFunction(
      emit, "rsqrt", vector.type, squares,
      getWidth(vector.type) == 32 ? LLVM::FastmathFlags::afn : vector.flags);
  factor = emit.select(emit.compare(FloatPredicate::oeq, squares, zero), one,
                       factor);
  for (Value &lane : vector.lanes)
    lane = vector.finish(emit.create<FMulOp>(lane, factor));
  return emit.joinLanes(call.getType(), vector.lanes);
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

static Rewrite expandAnyOrAll(Emitter &emit, const Instruction &call) {
  if (getElementTypeOrSelf(call[0].getType()) != call.getType())
    return refuseOperands(call);
  bool isAll = call.inst == Inst::All;
  Value result = emit.constant(call.getType(), isAll);
  for (Value lane : emit.lanes(call[0]))
    result = isAll ? emit.bitAnd(result, lane) : emit.bitOr(result, lane);
  return result;
}

static Rewrite expandConstruction(Emitter &emit, const Instruction &call) {
  auto type = call.op->getNumResults() != 0
                  ? dyn_cast<VectorType>(call.getType())
                  : nullptr;
  if (!type)
    return Rewrite::keep();
  SmallVector<Value> lanes;
  for (Value operand : call.getOperands()) {
    if (getElementTypeOrSelf(operand.getType()) != type.getElementType())
      return refuseOperands(call);
    lanes.append(emit.lanes(operand));
  }
  if (lanes.size() != getLaneCount(type))
    return refuseOperands(call);
  return emit.compose(type, lanes);
}

/// Computes `lanes[index]` with selects: each bit of the index halves the
/// choice.
static Value chooseLane(Emitter &emit, ArrayRef<Value> lanes, Value index) {
  SmallVector<Value> left(lanes);
  for (int64_t bit = 1; left.size() > 1; bit *= 2) {
    Value isOdd = emit.ne(emit.bitAnd(index, bit), 0);
    for (size_t pair = 0; pair < left.size() / 2; ++pair)
      left[pair] = emit.select(isOdd, left[2 * pair + 1], left[2 * pair]);
    left.truncate(left.size() / 2);
  }
  return left[0];
}

static Rewrite expandShuffle(Emitter &emit, const Instruction &call) {
  SmallVector<Value> sources;
  for (Value operand : call.getOperands().drop_back())
    sources.append(emit.lanes(operand));
  if (!llvm::isPowerOf2_64(sources.size()) ||
      sources.front().getType() != getElementTypeOrSelf(call.getType()) ||
      sources.back().getType() != sources.front().getType())
    return refuseOperands(call);
  return emit.mapLanes(
      call.getType(), call.getOperands().back(), [&](Type, ValueRange index) {
        return chooseLane(emit, sources, emit.resize(index[0], 32));
      });
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// The address of each lane of the vector `type` at `pointer[offset]`.
static SmallVector<Value> getAddresses(Emitter &emit, const Instruction &call,
                                       Type type, Type element, Value offset,
                                       Value pointer) {
  unsigned lanes = getLaneCount(type);
  bool isAligned = call.isAnyOf({Inst::CL_vloada_halfn, Inst::CL_vstorea_halfn,
                                 Inst::CL_vstorea_halfn_r});
  Value first = emit.mul(offset, isAligned ? llvm::bit_ceil(lanes) : lanes);
  SmallVector<Value> addresses;
  for (unsigned lane = 0; lane < lanes; ++lane)
    addresses.push_back(
        emit.elementAddress(pointer, element, emit.add(first, lane)));
  return addresses;
}

/// Halves move as bits, so they need no Float16, and keep their denormals.
static Type getElementInMemory(const Instruction &call, Type type) {
  return call.isAnyOf({Inst::CL_vloadn, Inst::CL_vstoren})
             ? getElementTypeOrSelf(type)
             : IntegerType::get(type.getContext(), 16);
}

static Rewrite expandLoad(Emitter &emit, const Instruction &call) {
  Type type = call.getType(), element = getElementInMemory(call, type);
  SmallVector<Value> lanes =
      getAddresses(emit, call, type, element, call[0], call[1]);
  for (Value &lane : lanes) {
    lane = emit.create<LLVM::LoadOp>(element, lane);
    if (call.inst == Inst::CL_vloadn)
      continue;
    lane = legalize::extendBitsToFloat(emit, lane, emit.getF16Type());
    if (getWidth(type) != 32)
      lane = emit.createNamed(getWidth(type) > 32 ? "fpext" : "fptrunc",
                              getElementTypeOrSelf(type), lane);
  }
  return emit.joinLanes(type, lanes);
}

static Rewrite expandStore(Emitter &emit, const Instruction &call) {
  Type type = call[0].getType(), element = getElementInMemory(call, type);
  std::optional<APInt> mode =
      APInt(32, llvm::to_underlying(FPRoundingMode::RTE));
  if (call.isAnyOf({Inst::CL_vstore_half_r, Inst::CL_vstore_halfn_r,
                    Inst::CL_vstorea_halfn_r}))
    mode = getConstant(call[3]);
  if (!mode || mode->ugt(getMaxEnumValForFPRoundingMode()))
    return refuseOperands(call);

  SmallVector<Value> lanes = emit.lanes(call[0]);
  for (auto [lane, address] : llvm::zip_equal(
           lanes, getAddresses(emit, call, type, element, call[1], call[2]))) {
    if (getWidth(element) < getWidth(type))
      lane = roundToBits(emit, lane, emit.getF16Type(), mode->getZExtValue());
    emit.create<LLVM::StoreOp>(lane, address);
  }
  return Rewrite::erase();
}

static Rewrite dropHint(Emitter &, const Instruction &) {
  return Rewrite::erase();
}

ArrayRef<Rule> getVectorRules() {
  static constexpr Rule kTable[] = {
      {{Inst::Dot}, "sff", expandDot},
      {{Inst::CL_cross}, "fff", expandCross},
      {{Inst::CL_length, Inst::CL_fast_length}, "sf", expandLength},
      {{Inst::CL_distance, Inst::CL_fast_distance}, "sff", expandLength},
      {{Inst::CL_normalize, Inst::CL_fast_normalize}, "ff", expandNormalize},
      {{Inst::Any, Inst::All}, "wI", expandAnyOrAll},
      {{Inst::CompositeConstruct}, "", expandConstruction},
      {{Inst::CL_shuffle}, "xXm", expandShuffle},
      {{Inst::CL_shuffle2}, "xXXm", expandShuffle},
      {{Inst::CL_vloadn}, "Xwpw", expandLoad},
      {{Inst::CL_vload_half, Inst::CL_vload_halfn, Inst::CL_vloada_halfn},
       "Fwp|w",
       expandLoad},
      {{Inst::CL_vstoren}, "vXwp", expandStore},
      {{Inst::CL_vstore_half, Inst::CL_vstore_halfn, Inst::CL_vstorea_halfn},
       "vFwp",
       expandStore},
      {{Inst::CL_vstore_half_r, Inst::CL_vstore_halfn_r,
        Inst::CL_vstorea_halfn_r},
       "vFwpw",
       expandStore},
      {{Inst::CL_prefetch}, "vpw", dropHint},
  };
  return kTable;
}

} // namespace mlir::spv::library
