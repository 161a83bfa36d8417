//===- Reductions.cpp - Combining values across a group -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Reductions.h"

using namespace mlir;
using namespace mlir::spv;
using Identity = Reduction::Identity;

static constexpr bool kFloats = true;
static constexpr Reduction kReductions[] = {
    {Inst::GroupIAdd, Inst::GroupNonUniformIAdd, "add", Identity::Zero},
    {Inst::GroupFAdd, Inst::GroupNonUniformFAdd, "fadd", Identity::Zero,
     kFloats},
    {Inst::GroupIMulKHR, Inst::GroupNonUniformIMul, "mul", Identity::One},
    {Inst::GroupFMulKHR, Inst::GroupNonUniformFMul, "fmul", Identity::One,
     kFloats},
    {Inst::GroupUMin, Inst::GroupNonUniformUMin, "intr.umin",
     Identity::AllOnes},
    {Inst::GroupSMin, Inst::GroupNonUniformSMin, "intr.smin",
     Identity::Highest},
    {Inst::GroupFMin, Inst::GroupNonUniformFMin, "intr.minnum",
     Identity::Highest, kFloats},
    {Inst::GroupUMax, Inst::GroupNonUniformUMax, "intr.umax", Identity::Zero},
    {Inst::GroupSMax, Inst::GroupNonUniformSMax, "intr.smax", Identity::Lowest},
    {Inst::GroupFMax, Inst::GroupNonUniformFMax, "intr.maxnum",
     Identity::Lowest, kFloats},
    {Inst::GroupBitwiseAndKHR, Inst::GroupNonUniformBitwiseAnd, "and",
     Identity::AllOnes},
    {Inst::GroupBitwiseOrKHR, Inst::GroupNonUniformBitwiseOr, "or",
     Identity::Zero},
    {Inst::GroupBitwiseXorKHR, Inst::GroupNonUniformBitwiseXor, "xor",
     Identity::Zero},
    {Inst::GroupLogicalAndKHR, Inst::GroupNonUniformLogicalAnd, "and",
     Identity::AllOnes},
    {Inst::GroupLogicalOrKHR, Inst::GroupNonUniformLogicalOr, "or",
     Identity::Zero},
    {Inst::GroupLogicalXorKHR, Inst::GroupNonUniformLogicalXor, "xor",
     Identity::Zero},
};

const Reduction *spv::findReduction(Inst inst) {
  if (inst == Inst::GroupAll)
    inst = Inst::GroupLogicalAndKHR;
  if (inst == Inst::GroupAny)
    inst = Inst::GroupLogicalOrKHR;
  for (const Reduction &reduction : kReductions)
    if (inst == reduction.groupInst || inst == reduction.subgroupInst)
      return &reduction;
  return nullptr;
}

Value Reduction::combine(Emitter &emit, Value lhs, Value rhs) const {
  return emit.createNamed(operation, lhs.getType(), {lhs, rhs});
}

Value Reduction::emitIdentity(Emitter &emit, Type type) const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  auto choose = [&](double real, const APInt &integer) {
    return takesFloats ? emit.floatConstant(type, real)
                       : emit.constant(type, integer);
  };
  unsigned width = getWidth(type);
  switch (identity) {
  case Identity::Zero:
    return choose(-0.0, APInt::getZero(width));
  case Identity::One:
    return choose(1, APInt(width, 1));
  case Identity::AllOnes:
    return emit.constant(type, -1);
  case Identity::Lowest:
    return choose(-kInfinity, APInt::getSignedMinValue(width));
  case Identity::Highest:
    return choose(kInfinity, APInt::getSignedMaxValue(width));
  }
  llvm_unreachable("unknown identity");
}

static LLVM::LLVMArrayType getArrayType(Slots slots) {
  return cast<LLVM::LLVMArrayType>(slots.array.getType());
}

static int64_t getLength(Slots slots) {
  return static_cast<int64_t>(getArrayType(slots).getNumElements());
}

static Value getAddress(Emitter &emit, Slots slots, Value index) {
  return emit.elementAddress(emit.addressOf(slots.array),
                             getArrayType(slots).getElementType(), index);
}

Value Slots::load(Emitter &emit, Type type, Value index) const {
  Type element = getArrayType(*this).getElementType();
  Value slot =
      emit.create<LLVM::LoadOp>(element, getAddress(emit, *this, index));
  return type == element
             ? slot
             : emit.bitcast(emit.resize(slot, getWidth(type)), type);
}

void Slots::store(Emitter &emit, Value value, Value index) const {
  Type element = getArrayType(*this).getElementType();
  if (value.getType() != element)
    value = emit.resize(isa<FloatType>(value.getType()) ? emit.toBits(value)
                                                        : value,
                        getWidth(element));
  emit.create<LLVM::StoreOp>(value, getAddress(emit, *this, index));
}

/// Leaves the values of the work-items for which `contributes` holds in the
/// slots that their positions name. If `mayOverflow`, positions past the last
/// slot then take turns to combine their values into the slots.
static void fillSlots(Emitter &emit, Slots slots, Value value,
                      Value contributes, GroupPosition position,
                      bool mayOverflow, Combiner combine) {
  int64_t length = getLength(slots);
  auto takeTurn = [&](Value slot, function_ref<Value()> getContents) {
    emit.ifThen(emit.bitAnd(emit.ult(slot, length), contributes),
                [&] { slots.store(emit, getContents(), slot); });
    emitBarrier(emit);
  };
  takeTurn(position.index, [&] { return value; });
  if (!mayOverflow)
    return;
  emit.ifThen(emit.ugt(position.count, length), [&] {
    emit.repeatUntil(emit.word(length), [&](MutableArrayRef<Value> first) {
      Value slot = emit.sub(position.index, first[0]);
      takeTurn(slot, [&] {
        return combine(slots.load(emit, value.getType(), slot), value);
      });
      first[0] = emit.add(first[0], length);
      return emit.compare(Predicate::uge, first[0], position.count);
    });
  });
}

Value spv::combineWorkItems(Emitter &emit, Slots slots, Value value,
                            GroupPosition position, Combiner combine) {
  auto load = [&](Value slot) {
    return slots.load(emit, value.getType(), slot);
  };
  fillSlots(emit, slots, value, emit.constant(emit.getI1Type(), 1), position,
            /*mayOverflow=*/true, combine);
  // Each step folds the upper half of the slots in use onto the lower half.
  emit.repeatUntil(
      emit.word(getLength(slots) / 2), [&](MutableArrayRef<Value> half) {
        Value slot = position.index, peer = emit.add(slot, half[0]);
        Value isInLowerHalf = emit.ult(slot, half[0]);
        emit.ifThen(emit.bitAnd(isInLowerHalf, emit.ult(peer, position.count)),
                    [&] {
                      Value own = load(slot);
                      slots.store(emit, combine(own, load(peer)), slot);
                    });
        emitBarrier(emit);
        half[0] = emit.lshr(half[0], 1);
        return emit.eq(half[0], 0);
      });
  Value result = load(emit.word(0));
  // No slot may be written again until all have read the result.
  emitBarrier(emit);
  return result;
}

Value spv::combineSubgroups(Emitter &emit, Slots slots, Value value,
                            std::optional<uint64_t> groupSize,
                            const Reduction &reduction) {
  Type type = value.getType();
  auto combine = [&](Value lhs, Value rhs) {
    return reduction.combine(emit, lhs, rhs);
  };
  GroupPosition position = {emit.builtIn(BuiltIn::SubgroupId),
                            emit.builtIn(BuiltIn::NumSubgroups)};
  Value isLeader = emit.instruction(
      Inst::GroupNonUniformElect, emit.getI1Type(), emit.word(Scope::Subgroup));
  fillSlots(emit, slots, value, isLeader, position,
            !groupSize || *groupSize > getArrayType(slots).getNumElements(),
            combine);
  // Subgroups are few, so each work-item reads all their slots. That spares the
  // barriers of a tree.
  Value filled =
      emit.intrinsic("umin", {position.count, emit.word(getLength(slots))});
  auto addNext = [&](MutableArrayRef<Value> state) {
    Value &sum = state[0], &slot = state[1];
    sum = combine(sum, slots.load(emit, type, slot));
    slot = emit.add(slot, 1);
    // Mesa 22 also runs the missing lanes of a partial subgroup, in which
    // `filled` may be 0. A test for equality would never end the loop there.
    return emit.compare(Predicate::uge, slot, filled);
  };
  Value result = emit.repeatUntil(
      {reduction.emitIdentity(emit, type), emit.word(0)}, addNext)[0];
  // No slot may be written again until all have read them.
  emitBarrier(emit);
  return result;
}
