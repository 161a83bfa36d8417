//===- LowerGroups.cpp - Work-group and sub-group functions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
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

#include "Lowering.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERGROUPSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

namespace {
class GroupLowering {
public:
  GroupLowering(Helpers &helpers, bool useSubgroups)
      : helpers(helpers), useSubgroups(useSubgroups) {}

  FailureOr<Value> lower(Emitter &e, spvk::InstOp call);

private:
  Slots getSlots(Type type);
  /// Stores where `condition` holds, and waits until the whole group has.
  void store(Emitter &e, Value condition, Value value, Value index);
  Value emitBroadcast(Emitter &e, Value value, Value source);
  Value emitScan(Emitter &e, const Reduction &reduction,
                 GroupOperation operation, Value value);
  Value emitReduction(Emitter &e, const Reduction &reduction, Value value);

  Helpers &helpers;
  bool useSubgroups;
  /// By the width of a slot.
  DenseMap<unsigned, LLVM::GlobalOp> arrays;
};
} // namespace

//===----------------------------------------------------------------------===//
// Work-groups
//===----------------------------------------------------------------------===//

/// What a work-item gets if no other comes before it. For a sum, OpenCL says
/// +0.
static Value emitStart(Emitter &e, const Reduction &reduction, Type type) {
  return reduction.groupInst == Inst::GroupFAdd
             ? e.zero(type)
             : reduction.emitIdentity(e, type);
}

Slots GroupLowering::getSlots(Type type) {
  // Whole words spare narrow values the cost of sharing one.
  unsigned width = getWidth(type) > 32 ? 64 : 32;
  LLVM::GlobalOp &array = arrays[width];
  if (!array)
    array = helpers.addGlobal(
        "__spv_group_i" + Twine(width),
        LLVM::LLVMArrayType::get(IntegerType::get(type.getContext(), width),
                                 kSlots),
        kLocalSpace);
  return {array};
}

void GroupLowering::store(Emitter &e, Value condition, Value value,
                          Value index) {
  e.ifThen(condition,
           [&] { getSlots(value.getType()).store(e, value, index); });
  emitBarrier(e);
}

Value GroupLowering::emitBroadcast(Emitter &e, Value value, Value source) {
  store(e, e.eq(e.builtIn(BuiltIn::LocalInvocationIndex), source), value,
        e.word(0));
  Value result = getSlots(value.getType()).load(e, value.getType(), e.word(0));
  emitBarrier(e);
  return result;
}

Value GroupLowering::emitScan(Emitter &e, const Reduction &reduction,
                              GroupOperation operation, Value value) {
  Type type = value.getType();
  Slots slots = getSlots(type);
  Value identity = emitStart(e, reduction, type);
  auto turn = [&](Value slot, Value count, MutableArrayRef<Value> state) {
    Value &carry = state[0], &result = state[1];
    Value takesPart = e.ult(slot, count);
    // Combines the slot that lies `distance` before this one, if there is one.
    auto reachBack = [&](Value own, Value distance) {
      return e.ifThen(
          e.bitAnd(takesPart, e.compare(Predicate::uge, slot, distance)), own,
          [&] {
            return SmallVector<Value>{reduction.combine(
                e, slots.load(e, type, e.sub(slot, distance)), own)};
          })[0];
    };
    store(e, takesPart, value, slot);
    Value prefix =
        e.repeatUntil({value, e.word(1)}, [&](MutableArrayRef<Value> step) {
          step[0] = reachBack(step[0], step[1]);
          emitBarrier(e);
          store(e, takesPart, step[0], slot);
          step[1] = e.shl(step[1], 1);
          return e.compare(Predicate::uge, step[1], count);
        })[0];
    prefix = operation == GroupOperation::ExclusiveScan
                 ? reachBack(carry, e.word(1))
                 : reduction.combine(e, carry, prefix);
    result = e.select(takesPart, prefix, result);
    carry = reduction.combine(e, carry, slots.load(e, type, e.sub(count, 1)));
  };
  return takeTurns(e, e.builtIn(BuiltIn::LocalInvocationIndex),
                   countWorkItems(e), {identity, identity}, turn)[1];
}

Value GroupLowering::emitReduction(Emitter &e, const Reduction &reduction,
                                   Value value) {
  Type type = value.getType();
  auto combine = [&](Value lhs, Value rhs) {
    return reduction.combine(e, lhs, rhs);
  };
  // Subgroup arithmetic on other widths would need a feature of the device.
  if (!useSubgroups || !llvm::is_contained({1U, 32U}, getWidth(type)))
    return combineWorkItems(
        e, getSlots(type), value,
        {e.builtIn(BuiltIn::LocalInvocationIndex), countWorkItems(e)}, combine);
  Value partial = e.instruction(
      reduction.subgroupInst, type,
      {e.word(Scope::Subgroup), e.word(GroupOperation::Reduce), value});
  return combineSubgroups(e, getSlots(type), partial, std::nullopt, reduction);
}

static Value getLinearId(Emitter &e, Value id) {
  SmallVector<Value> lanes = e.lanes(e.resize(id, 32));
  SmallVector<Value> size = emitGroupSize(e);
  Value linear = e.word(0);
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
    return e.instruction(inst == Inst::GroupAll ? Inst::GroupNonUniformAll
                                                : Inst::GroupNonUniformAny,
                         type, operands);
  if (const Reduction *reduction = findReduction(inst))
    return e.instruction(reduction->subgroupInst, type, operands);

  Value source = e.resize(e.lanes(operands[2])[0], 32);
  if (inst == Inst::GroupNonUniformRotateKHR) {
    Value lane = e.builtIn(BuiltIn::SubgroupLocalInvocationId);
    Value mask =
        e.sub(operands.size() > 3 ? e.resize(operands[3], 32)
                                  : e.builtIn(BuiltIn::SubgroupMaxSize),
              1);
    source = e.bitOr(e.bitAnd(e.add(lane, source), mask),
                     e.bitAnd(lane, e.bitNot(mask)));
  }
  // Before SPIR-V 1.5 a broadcast takes only a constant.
  return e.instruction(getConstant(source) ? Inst::GroupNonUniformBroadcast
                                           : Inst::GroupNonUniformShuffle,
                       type, {operands[0], operands[1], source});
}

FailureOr<Value> GroupLowering::lower(Emitter &e, spvk::InstOp call) {
  const InstInfo &info = call.getInfo();
  SmallVector<Value> operands(call.getArgs());
  const Reduction *reduction = findReduction(info.inst);
  bool isVote = info.inst == Inst::GroupAll || info.inst == Inst::GroupAny;
  Value value = operands[reduction && !isVote ? 2 : 1];
  Type scalar = getElementTypeOrSelf(value.getType());

  if (value.getType() != call.getType(0) || !scalar.isIntOrFloat() ||
      getWidth(scalar) > 64 ||
      (reduction ? reduction->takesFloats != isa<FloatType>(scalar)
                 : !getElementTypeOrSelf(operands[2].getType()).isInteger()))
    return emitError(call.getLoc())
           << "the operands of " << info.name << " have the wrong types";

  auto scope =
      Scope(getConstant(operands[0]).value_or(APInt()).getLimitedValue());
  if (scope == Scope::Subgroup)
    return lowerInSubgroup(e, info.inst, value.getType(), operands);
  std::optional<APInt> operation =
      reduction && !isVote ? getConstant(operands[1]) : APInt();
  if (scope != Scope::Workgroup ||
      info.inst == Inst::GroupNonUniformRotateKHR || !operation ||
      operation->ugt(llvm::to_underlying(GroupOperation::ExclusiveScan)))
    return emitError(call.getLoc()) << "on Vulkan " << info.name
                                    << " needs a sub-group, or a work-group "
                                       "and a plain reduction or scan";

  SmallVector<Value> lanes = e.lanes(value);
  Value source = reduction ? nullptr : getLinearId(e, operands[2]);
  for (Value &lane : lanes) {
    if (!reduction) {
      lane = emitBroadcast(e, lane, source);
      continue;
    }
    auto kind = static_cast<GroupOperation>(operation->getZExtValue());
    lane = e.callHelper(
        getInfo(reduction->groupInst).name + Twine(llvm::to_underlying(kind)),
        scalar, lane, [&](Emitter &inner, ValueRange arguments) {
          if (kind == GroupOperation::Reduce)
            return emitReduction(inner, *reduction, arguments[0]);
          return emitScan(inner, *reduction, kind, arguments[0]);
        });
  }
  return e.joinLanes(value.getType(), lanes);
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
    const Reduction *reduction = findReduction(info.inst);
    return reduction && info.inst != reduction->subgroupInst;
  }

  LogicalResult run(ModuleOp module) override {
    if (!getAnalysis<Inventory>().hasInstruction(
            [&](const InstInfo &info) { return needsLowering(info); }))
      return leaveUnchanged();
    Helpers helpers(module);
    GroupLowering lowering(helpers, useSubgroups);
    return replaceInstructions(
        module, helpers,
        [&](spvk::InstOp op) { return needsLowering(op.getInfo()); },
        [&](Emitter &e, spvk::InstOp op) { return lowering.lower(e, op); });
  }
};
} // namespace

} // namespace mlir::spv::shader
