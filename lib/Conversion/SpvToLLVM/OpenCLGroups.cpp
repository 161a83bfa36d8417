//===- OpenCLGroups.cpp - OpenCL C's work-group and sub-group functions ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv::to_llvm {

using namespace builtins;

static Argument toUnsigned(Instruction &in, Value value) {
  return {in.resize(value, 32), true};
}

/// Calls a builtin on each lane of `value`, and then on `rest`. Bools travel as
/// `int`, as do the narrow integers of a work-group.
static Outcome callOnLanes(Instruction &in, const Twine &name, Value value,
                           ArrayRef<Argument> rest, bool isUnsigned = false) {
  Type element = getElementTypeOrSelf(value);
  if (!element.isInteger(1) && !isOpenCLNumeric(element))
    return std::nullopt;
  std::string callee = name.str();
  bool widens =
      element.isInteger(1) || (StringRef(callee).starts_with("work_group") &&
                               element.isInteger() && getWidth(element) < 32);
  // An exclusive scan starts from an identity, which depends on the width.
  if (widens && StringRef(callee).contains("exclusive_m") &&
      !StringRef(callee).ends_with("mul"))
    return std::nullopt;

  SmallVector<Value> lanes = in.lanes(value);
  for (Value &lane : lanes) {
    if (widens)
      lane = in.resize(lane, 32, !isUnsigned && !element.isInteger(1));
    SmallVector<Argument> arguments = {{lane, isUnsigned}};
    llvm::append_range(arguments, rest);
    lane = in.call(callee, lane.getType(), arguments);
    if (widens)
      lane = element.isInteger(1) ? in.ne(lane, 0)
                                  : in.resize(lane, getWidth(element));
  }
  return in.joinLanes(in.type, lanes);
}

/// Calls a reduction or scan. `group` is "work_group_" or "sub_group_".
static Outcome callReduction(Instruction &in, StringRef group) {
  const Reduction *reduction = findReduction(in.inst);
  auto operation = static_cast<GroupOperation>(in.getLiteral(1));
  StringRef prefix = spell(kReductionPrefixes, operation);
  bool isClustered = operation == GroupOperation::ClusteredReduce;
  if (!reduction || prefix.empty() || isClustered != (in.size() > 3) ||
      (group == "sub_group_" &&
       isBetween(in.inst, Inst::GroupIMulKHR, Inst::GroupLogicalXorKHR)))
    return std::nullopt;

  Inst inst = reduction->subgroupInst;
  SmallVector<Argument> rest;
  if (isClustered)
    rest.push_back(toUnsigned(in, in[3]));
  return callOnLanes(
      in,
      group + (in.inst == inst && !isClustered ? "non_uniform_" : "") + prefix +
          getBuiltinName(Family::Reduction, inst),
      in[2], rest,
      inst == Inst::GroupNonUniformUMin || inst == Inst::GroupNonUniformUMax);
}

static Outcome callBallot(Instruction &in, StringRef name) {
  if (in.inst == Inst::GroupNonUniformBallot)
    return in.call("sub_group_ballot", in.type, {in.resize(in[1], 32)});
  // The builtin takes neither the scope nor the operation of a count.
  unsigned first = in.inst == Inst::GroupNonUniformBallotBitCount ? 2 : 1;
  SmallVector<Argument> arguments;
  for (Value value : llvm::drop_begin(in.values, first))
    arguments.push_back(toUnsigned(in, value));
  Value result = in.call("sub_group_" + name, in.getInt(32), arguments);
  return in.type.isInteger(1) ? in.ne(result, 0)
                              : in.resize(result, getWidth(in.type));
}

static Outcome callAllEqual(Instruction &in, const Twine &name) {
  if (!isOpenCLNumeric(getElementTypeOrSelf(in[1])))
    return std::nullopt;
  Value all = in.constant(in.type, 1);
  for (Value lane : in.lanes(in[1]))
    all = in.bitAnd(all, in.ne(in.call(name, in.getInt(32), {lane}), 0));
  return all;
}

static Outcome callAsyncCopy(Instruction &in) {
  Type element = in.getPointee(1);
  if (!isOpenCLNumeric(element))
    return std::nullopt;
  return in.call("async_work_group_strided_copy", in.type,
                 {Argument::pointer(in[1], element),
                  Argument::pointer(in[2], element, "K"),
                  {in.toSize(in[3]), true},
                  {in.toSize(in[4]), true},
                  in[5]});
}

static Outcome callWait(Instruction &in) {
  if (!in[1].getType().isInteger())
    return std::nullopt;
  Type event = in.module.convertType(in.getType<EventType>(), in.op->getLoc());
  Value list =
      in.module.form == BuiltinForm::OpenCL20 ? in.toGeneric(in[2]) : in[2];
  return in.call("wait_group_events", nullptr,
                 {in.resize(in[1], 32), Argument::pointer(list, event)});
}

/// The functions of cl_intel_subgroups.
static Outcome callIntel(Instruction &in) {
  static constexpr std::pair<Inst, StringLiteral> kNames[] = {
      {Inst::SubgroupShuffleINTEL, "shuffle"},
      {Inst::SubgroupShuffleDownINTEL, "shuffle_down"},
      {Inst::SubgroupShuffleUpINTEL, "shuffle_up"},
      {Inst::SubgroupShuffleXorINTEL, "shuffle_xor"},
      {Inst::SubgroupBlockReadINTEL, "block_read"},
      {Inst::SubgroupImageBlockReadINTEL, "block_read"},
      {Inst::SubgroupBlockWriteINTEL, "block_write"},
      {Inst::SubgroupImageBlockWriteINTEL, "block_write"}};
  auto *row =
      llvm::find_if(kNames, [&](auto &each) { return each.first == in.inst; });
  if (row == std::end(kNames))
    return std::nullopt;
  Type data = in.type ? in.type : in.values.back().getType();
  if (!isOpenCLNumeric(data))
    return std::nullopt;

  std::string name = ("intel_sub_group_" + row->second).str();
  SmallVector<Argument> arguments(in.values.begin(), in.values.end());
  bool isShuffle = isBetween(in.inst, Inst::SubgroupShuffleINTEL,
                             Inst::SubgroupShuffleXorINTEL);
  arguments.back().isUnsigned = isShuffle || !in.type;
  if (isShuffle)
    return in.call(name, in.type, arguments);
  Type element = getElementTypeOrSelf(data);
  if (!element.isInteger())
    return std::nullopt;
  if (getAddressSpace(in[0]))
    arguments[0] = Argument::pointer(in[0], element, in.type ? "K" : "", true);
  if (!element.isInteger(32))
    name += "_u" + getTypeName(element).substr(0, 1);
  if (isa<VectorType>(data))
    name += std::to_string(getLaneCount(data));
  return in.call(name, in.type, arguments);
}

Outcome callOpenCLGroup(Instruction &in) {
  if (!in.info.is(InstInfo::Group))
    return callIntel(in);
  if (in.operands[0].kind != OperandKind::IdScope)
    return std::nullopt;
  bool isWorkgroup = in.getKnown(0) == llvm::to_underlying(Scope::Workgroup);
  if (isWorkgroup ? in.info.is(InstInfo::Subgroup)
                  : in.getKnown(0) != llvm::to_underlying(Scope::Subgroup))
    return std::nullopt;
  if (in.info.operands.back().name == "cluster_size" &&
      in.size() == in.info.operands.size() &&
      !in.values.back().getType().isInteger())
    return in.refuse("needs a cluster size that is an integer");
  if (isWorkgroup && in.inst == Inst::GroupAsyncCopy)
    return callAsyncCopy(in);
  if (isWorkgroup && in.inst == Inst::GroupWaitEvents)
    return callWait(in);

  StringRef group = isWorkgroup ? "work_group_" : "sub_group_";
  StringRef name = in.inst == Inst::GroupNonUniformBallotBitCount
                       ? spell(kBallotCounts, GroupOperation(in.getLiteral(1)))
                       : getBuiltinName(Family::Collective, in.inst);
  if (name.empty())
    return in.size() > 2 && in.operands[1].kind == OperandKind::GroupOperation
               ? callReduction(in, group)
               : std::nullopt;
  if (isBetween(in.inst, Inst::GroupNonUniformBallot,
                Inst::GroupNonUniformBallotFindMSB))
    return callBallot(in, name);
  if (in.inst == Inst::GroupNonUniformElect)
    return in.ne(in.call(group + name, in.getInt(32), {}), 0);
  if (in.inst == Inst::GroupNonUniformAllEqual)
    return callAllEqual(in, group + name);

  // What is left takes a value, and then numbers that pick a work-item.
  SmallVector<Argument> rest;
  for (Value value : llvm::drop_begin(in.values, 2))
    for (Value lane : in.lanes(value))
      rest.push_back(isWorkgroup ? Argument(in.toSize(lane), true)
                                 : toUnsigned(in, lane));
  if (in.inst == Inst::GroupNonUniformRotateKHR) {
    rest[0].isUnsigned = false;
    name = rest.size() > 1 ? "clustered_rotate" : name;
  }
  return callOnLanes(in, group + name, in[1], rest);
}

} // namespace mlir::spv::to_llvm
