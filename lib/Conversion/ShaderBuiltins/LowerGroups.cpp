//===- LowerGroups.cpp - Work-group and sub-group functions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// A sub-group function is the GroupNonUniform instruction of the same name.
//
// A work-group function goes through a small array in workgroup memory. The
// group's size is not known here, so the work-items take turns, as many at once
// as the array has slots. A scan doubles its reach at each step:
//
//   a   b     c       d
//   a   ab    bc      cd        + the slot 1 before
//   a   ab    abc     abcd      + the slot 2 before
//
// A reduction first combines each subgroup, where the target can. A scan does
// not, because Vulkan may deal work-items to subgroups in any order.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERGROUPSPASS
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

using legalize::getConstant;
using legalize::getWidth;
using legalize::Predicate;

namespace {
enum class Identity : uint8_t { Zero, One, AllOnes, SignedMin, SignedMax };

struct Combiner {
  Inst kernelInst, shaderInst;
  /// An operation of the LLVM dialect.
  StringLiteral operation;
  Identity identity;
};

class GroupLowering {
public:
  GroupLowering(Helpers &helpers, bool useSubgroups)
      : helpers(helpers), useSubgroups(useSubgroups) {}

  FailureOr<Value> lower(Emitter &e, LLVM::CallIntrinsicOp call,
                         const InstInfo &info);

private:
  Value getSlot(Emitter &e, Type type, Value index);
  void store(Emitter &e, Value condition, Value value, Value index);
  Value load(Emitter &e, Type type, Value index);
  Value emitBroadcast(Emitter &e, Value value, Value source);
  Value emitScan(Emitter &e, const Combiner &combiner, GroupOperation operation,
                 Value value);
  Value emitReduction(Emitter &e, const Combiner &combiner, Value value);

  Helpers &helpers;
  bool useSubgroups;
  /// By the width of a slot.
  DenseMap<unsigned, LLVM::GlobalOp> arrays;
};
} // namespace

static constexpr Combiner kCombiners[] = {
    {Inst::GroupIAdd, Inst::GroupNonUniformIAdd, "add", Identity::Zero},
    {Inst::GroupFAdd, Inst::GroupNonUniformFAdd, "fadd", Identity::Zero},
    {Inst::GroupIMulKHR, Inst::GroupNonUniformIMul, "mul", Identity::One},
    {Inst::GroupFMulKHR, Inst::GroupNonUniformFMul, "fmul", Identity::One},
    {Inst::GroupUMin, Inst::GroupNonUniformUMin, "intr.umin",
     Identity::AllOnes},
    {Inst::GroupSMin, Inst::GroupNonUniformSMin, "intr.smin",
     Identity::SignedMax},
    {Inst::GroupFMin, Inst::GroupNonUniformFMin, "intr.minnum",
     Identity::SignedMax},
    {Inst::GroupUMax, Inst::GroupNonUniformUMax, "intr.umax", Identity::Zero},
    {Inst::GroupSMax, Inst::GroupNonUniformSMax, "intr.smax",
     Identity::SignedMin},
    {Inst::GroupFMax, Inst::GroupNonUniformFMax, "intr.maxnum",
     Identity::SignedMin},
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

static const Combiner *findCombiner(Inst inst) {
  if (inst == Inst::GroupAll || inst == Inst::GroupAny)
    inst = inst == Inst::GroupAll ? Inst::GroupLogicalAndKHR
                                  : Inst::GroupLogicalOrKHR;
  for (const Combiner &combiner : kCombiners)
    if (inst == combiner.kernelInst || inst == combiner.shaderInst)
      return &combiner;
  return nullptr;
}

static Value emitIdentity(Emitter &e, Identity identity, Type type) {
  if (auto real = dyn_cast<FloatType>(type)) {
    if (identity == Identity::Zero || identity == Identity::One)
      return e.floatConstant(type, identity == Identity::One);
    return e.floatConstant(type,
                           APFloat::getInf(real.getFloatSemantics(),
                                           identity == Identity::SignedMin));
  }
  if (identity == Identity::SignedMin || identity == Identity::SignedMax) {
    APInt least = APInt::getSignedMinValue(getWidth(type));
    return e.constant(type, identity == Identity::SignedMin ? least : ~least);
  }
  return e.constant(
      type, identity == Identity::AllOnes ? -1 : identity == Identity::One);
}

static Value combine(Emitter &e, const Combiner &combiner, Value lhs,
                     Value rhs) {
  return e.createNamed(combiner.operation, lhs.getType(), {lhs, rhs});
}

//===----------------------------------------------------------------------===//
// Work-groups
//===----------------------------------------------------------------------===//

/// Whole words spare narrow values the cost of sharing one.
static unsigned getSlotWidth(Type type) {
  return getWidth(type) > 32 ? 64 : 32;
}

Value GroupLowering::getSlot(Emitter &e, Type type, Value index) {
  unsigned width = getSlotWidth(type);
  Type slot = e.getBuilder().getIntegerType(width);
  LLVM::GlobalOp &array = arrays[width];
  if (!array)
    array = addGlobal(helpers, "__spv_group_i" + Twine(width),
                      LLVM::LLVMArrayType::get(slot, kSlots), kLocalSpace,
                      LLVM::Linkage::Internal);
  return e.elementAddress(e.create<LLVM::AddressOfOp>(array), slot, index);
}

void GroupLowering::store(Emitter &e, Value condition, Value value,
                          Value index) {
  Type type = value.getType();
  emitIf(e, condition, [&] {
    Value bits = isa<FloatType>(type) ? e.toBits(value) : value;
    e.create<LLVM::StoreOp>(e.resize(bits, getSlotWidth(type)),
                            getSlot(e, type, index));
  });
  emitBarrier(e);
}

Value GroupLowering::load(Emitter &e, Type type, Value index) {
  Value slot =
      e.create<LLVM::LoadOp>(e.getBuilder().getIntegerType(getSlotWidth(type)),
                             getSlot(e, type, index));
  return e.bitcast(e.resize(slot, getWidth(type)), type);
}

Value GroupLowering::emitBroadcast(Emitter &e, Value value, Value source) {
  store(e, e.eq(readVariable(e, "LocalInvocationIndex"), source), value,
        emitWord(e, 0));
  Value result = load(e, value.getType(), emitWord(e, 0));
  emitBarrier(e);
  return result;
}

Value GroupLowering::emitScan(Emitter &e, const Combiner &combiner,
                              GroupOperation operation, Value value) {
  Type type = value.getType();
  Value identity = emitIdentity(e, combiner.identity, type);
  auto turn = [&](Value slot, Value count, MutableArrayRef<Value> state) {
    Value &carry = state[0], &result = state[1];
    Value takesPart = e.ult(slot, count);
    // Combines the slot that lies `distance` before this one, if there is one.
    auto reachBack = [&](Value own, Value distance) {
      return e.ifThen(
          e.bitAnd(takesPart, e.compare(Predicate::uge, slot, distance)), own,
          [&] {
            return SmallVector<Value>{combine(
                e, combiner, load(e, type, e.sub(slot, distance)), own)};
          })[0];
    };
    store(e, takesPart, value, slot);
    Value prefix = e.repeatUntil(
        {value, emitWord(e, 1)}, [&](MutableArrayRef<Value> step) {
          step[0] = reachBack(step[0], step[1]);
          emitBarrier(e);
          store(e, takesPart, step[0], slot);
          step[1] = e.shl(step[1], 1);
          return e.compare(Predicate::uge, step[1], count);
        })[0];
    prefix = operation == kExclusiveScan ? reachBack(carry, emitWord(e, 1))
                                         : combine(e, combiner, carry, prefix);
    result = e.select(takesPart, prefix, result);
    carry = combine(e, combiner, carry, load(e, type, e.sub(count, 1)));
  };
  return takeTurns(e, readVariable(e, "LocalInvocationIndex"),
                   countWorkItems(e), {identity, identity},
                   turn)[operation == kReduce ? 0 : 1];
}

Value GroupLowering::emitReduction(Emitter &e, const Combiner &combiner,
                                   Value value) {
  Type type = value.getType();
  Value scope = emitWord(e, kSubgroup);
  Value part = emitInstruction(e, combiner.shaderInst, type,
                               {scope, emitWord(e, kReduce), value});
  Value speaks = emitInstruction(e, Inst::GroupNonUniformElect,
                                 e.getBuilder().getI1Type(), scope);
  auto turn = [&](Value slot, Value count, MutableArrayRef<Value> state) {
    store(e, e.bitAnd(speaks, e.ult(slot, count)), part, slot);
    state[0] = e.repeatUntil(
        {state[0], emitWord(e, 0)}, [&](MutableArrayRef<Value> step) {
          step[0] = combine(e, combiner, step[0], load(e, type, step[1]));
          step[1] = e.add(step[1], 1);
          // Mesa 22 also runs the missing lanes of a partial subgroup, in which
          // `count` may be 0.
          return e.compare(Predicate::uge, step[1], count);
        })[0];
  };
  return takeTurns(e, readVariable(e, "SubgroupId"),
                   readVariable(e, "NumSubgroups"),
                   {emitIdentity(e, combiner.identity, type)}, turn)[0];
}

static Value getLinearId(Emitter &e, Value id) {
  SmallVector<Value> lanes = getLanes(e, e.resize(id, 32));
  SmallVector<Value> size = getGroupSize(e);
  Value linear = emitWord(e, 0);
  for (size_t axis = std::min(lanes.size(), size.size()); axis-- > 0;)
    linear = e.add(e.mul(linear, size[axis]), lanes[axis]);
  return linear;
}

//===----------------------------------------------------------------------===//
// Sub-groups
//===----------------------------------------------------------------------===//

static Value lowerInSubgroup(Emitter &e, Inst inst, Type type,
                             SmallVector<Value> operands) {
  if (inst == Inst::GroupAll || inst == Inst::GroupAny)
    return emitInstruction(e,
                           inst == Inst::GroupAll ? Inst::GroupNonUniformAll
                                                  : Inst::GroupNonUniformAny,
                           type, operands);
  if (const Combiner *combiner = findCombiner(inst))
    return emitInstruction(e, combiner->shaderInst, type, operands);

  Value source = e.resize(getLanes(e, operands[2])[0], 32);
  if (inst == Inst::GroupNonUniformRotateKHR) {
    Value lane = readVariable(e, "SubgroupLocalInvocationId");
    Value mask = e.sub(operands.size() > 3 ? e.resize(operands[3], 32)
                                           : readVariable(e, "SubgroupMaxSize"),
                       1);
    source = e.bitOr(e.bitAnd(e.add(lane, source), mask),
                     e.bitAnd(lane, e.bitNot(mask)));
  }
  // Before SPIR-V 1.5 a broadcast takes only a constant.
  return emitInstruction(e,
                         getConstant(source) ? Inst::GroupNonUniformBroadcast
                                             : Inst::GroupNonUniformShuffle,
                         type, {operands[0], operands[1], source});
}

FailureOr<Value> GroupLowering::lower(Emitter &e, LLVM::CallIntrinsicOp call,
                                      const InstInfo &info) {
  SmallVector<Value> operands(call.getArgs());
  const Combiner *combiner = findCombiner(info.inst);
  bool isVote = info.inst == Inst::GroupAll || info.inst == Inst::GroupAny;
  Value value = operands[combiner && !isVote ? 2 : 1];
  Type scalar = legalize::getScalarType(value.getType());
  bool wantsFloats =
      combiner && getInfo(combiner->kernelInst).name.starts_with("GroupF");
  if (value.getType() != call.getType(0) || !scalar.isIntOrFloat() ||
      getWidth(scalar) > 64 ||
      (combiner ? wantsFloats != isa<FloatType>(scalar)
                : !legalize::getScalarType(operands[2].getType()).isInteger()))
    return emitError(call.getLoc())
           << "the operands of " << info.name << " have the wrong types";

  APInt scope = getConstant(operands[0]).value_or(APInt());
  if (scope == kSubgroup)
    return lowerInSubgroup(e, info.inst, value.getType(), operands);
  std::optional<APInt> operation =
      combiner && !isVote ? getConstant(operands[1]) : APInt();
  if (scope != kWorkgroup || info.inst == Inst::GroupNonUniformRotateKHR ||
      !operation || operation->ugt(kExclusiveScan))
    return emitError(call.getLoc()) << "on Vulkan " << info.name
                                    << " needs a sub-group, or a work-group "
                                       "and a plain reduction or scan";

  SmallVector<Value> lanes = getLanes(e, value);
  Value source = combiner ? nullptr : getLinearId(e, operands[2]);
  for (Value &lane : lanes) {
    if (!combiner) {
      lane = emitBroadcast(e, lane, source);
      continue;
    }
    auto kind = static_cast<GroupOperation>(operation->getZExtValue());
    lane =
        e.callHelper(getInfo(combiner->kernelInst).name + Twine(int{kind}),
                     scalar, lane, [&](Emitter &inner, ValueRange arguments) {
                       // Other widths would need a feature for subgroups.
                       if (kind == kReduce && useSubgroups &&
                           llvm::is_contained({1U, 32U}, getWidth(scalar)))
                         return emitReduction(inner, *combiner, arguments[0]);
                       return emitScan(inner, *combiner, kind, arguments[0]);
                     });
  }
  return isa<VectorType>(value.getType()) ? e.compose(value.getType(), lanes)
                                          : lanes[0];
}

namespace {
struct LowerGroups : impl::LowerGroupsPassBase<LowerGroups> {
  using Base::Base;

  bool needsLowering(const InstInfo &info) const {
    if (info.inst == Inst::GroupNonUniformRotateKHR)
      return !nativeRotate;
    if (info.inst == Inst::GroupBroadcast ||
        info.inst == Inst::GroupNonUniformBroadcast)
      return true;
    const Combiner *combiner = findCombiner(info.inst);
    return combiner && info.inst != combiner->shaderInst;
  }

  void runOnOperation() override {
    Helpers helpers(getOperation());
    GroupLowering lowering(helpers, useSubgroups);
    if (failed(replaceCalls(
            getOperation(), helpers,
            [&](LLVM::CallIntrinsicOp, const InstInfo &info) {
              return needsLowering(info);
            },
            [&](Emitter &e, LLVM::CallIntrinsicOp call, const InstInfo &info) {
              return lowering.lower(e, call, info);
            })))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::spv::shader
