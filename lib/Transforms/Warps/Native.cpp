//===- Native.cpp - Warps as parts of subgroups ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vulkan does not say which work-items share a subgroup. But where subgroups
// are full, `SubgroupId * size + SubgroupLocalInvocationId` numbers each
// work-item of a group once. The kernel takes that for its linear id, so a warp
// is an aligned run of lanes in one subgroup.
//
// A mask only selects among the active lanes, since kernels in which lanes
// would have to wait for others do not come here.
//
//===----------------------------------------------------------------------===//

#include "BlockOrder.h"
#include "Paths.h"
#include "SpvDialect/Analysis/UniformBuiltIns.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"

namespace mlir::spv::warps {

/// Whether `op` shows how the device has numbered the work-items, in a way that
/// `renumber` does not mend.
static bool showsNumbering(Operation &op) {
  if (auto read = dyn_cast<spvk::BuiltInOp>(op))
    return !isUniform(read.getVariable(), Scope::Workgroup) &&
           !isInvocationId(read.getVariable()) &&
           read.getVariable() != BuiltIn::LocalInvocationIndex;
  auto call = dyn_cast<spvk::InstOp>(op);
  return call && call.getInfo().is(InstInfo::Convergent) &&
         call.getInst() != Inst::ControlBarrier && !reducesGroup(call);
}

bool canUseSubgroups(const WarpKernel &kernel) {
  LLVM::LLVMFuncOp function = kernel.function;
  const TargetEnv &target = kernel.target;
  return target.isVulkan() &&
         target.prefers(Capability::GroupNonUniformShuffle) &&
         target.prefers(Capability::GroupNonUniformBallot) &&
         llvm::none_of(function.getOps(), showsNumbering);
}

/// Makes the `reads` of ids agree with the linear id `index`.
static void renumber(Emitter &start, Value index,
                     ArrayRef<spvk::BuiltInOp> reads) {
  SmallVector<Value> size = emitGroupSize(start), id;
  Value rest = index;
  for (size_t axis : {0, 1}) {
    // A driver knows the sizes, and folds this where the other axes are flat.
    Value isLast = start.eq(axis ? size[2] : start.mul(size[1], size[2]), 1);
    id.push_back(start.select(
        isLast, rest, start.create<LLVM::URemOp>(rest, size[axis]).getRes()));
    rest = start.select(isLast, 0,
                        start.create<LLVM::UDivOp>(rest, size[axis]).getRes());
  }
  id.push_back(rest);

  for (spvk::BuiltInOp read : reads) {
    Emitter emit(read);
    Type type = read.getType();
    BuiltIn variable = read.getVariable();
    SmallVector<Value> lanes;
    if (variable == BuiltIn::LocalInvocationIndex)
      lanes = {index};
    else if (isInvocationId(variable))
      lanes = id;
    else
      continue;
    for (Value &lane : lanes)
      lane = emit.resize(lane, getWidth(type));
    if (variable == BuiltIn::GlobalInvocationId) {
      Value global = emit.builtIn(variable, type);
      Value local = emit.builtIn(BuiltIn::LocalInvocationId, type);
      for (auto [axis, lane] : llvm::enumerate(lanes)) {
        Value own = emit.member(global, axis);
        lane = emit.add(emit.sub(own, emit.member(local, axis)), lane);
      }
    }
    read.replaceAllUsesWith(emit.joinLanes(type, lanes));
    read.erase();
  }
}

namespace {
struct Subgroup {
  Value emitBallot(Emitter &emit, const Meeting &meeting, Value vote) const;
  SmallVector<Value> emitShuffles(Emitter &emit, const Meeting &meeting) const;
  SmallVector<Value> lower(const Meeting &meeting) const;

  const TargetEnv &target;
  Value size;
  /// The subgroup's lane that is the first of this warp.
  Value firstLane;
};
} // namespace

Value Subgroup::emitBallot(Emitter &emit, const Meeting &meeting,
                           Value vote) const {
  Value all = emit.instruction(Inst::GroupNonUniformBallot,
                               VectorType::get(4, emit.getI32Type()),
                               {emit.word(Scope::Subgroup), vote});
  auto getWord = [&](int64_t offset) -> Value {
    return emit.create<LLVM::ExtractElementOp>(
        all, emit.add(emit.lshr(firstLane, 5), offset));
  };
  Value votes = getWord(0);
  if (meeting.size == 64)
    votes = emit.bitOr(emit.resize(votes, 64),
                       emit.shl(emit.resize(getWord(1), 64), 32));
  else if (meeting.size < 32)
    votes = emit.bitAnd(emit.lshr(votes, emit.bitAnd(firstLane, 31)),
                        APInt::getLowBitsSet(32, meeting.size));
  return meeting.mask ? emit.bitAnd(votes, meeting.mask) : votes;
}

SmallVector<Value> Subgroup::emitShuffles(Emitter &emit,
                                          const Meeting &meeting) const {
  Value participants;
  if (!isa<spvk::WarpExchangeOp>(meeting.op))
    participants =
        emitBallot(emit, meeting, emit.constant(emit.getI1Type(), -1));
  SmallVector<Value> words = meeting.emitWords(emit);
  return meeting.emitResults(
      emit, participants, [&](unsigned word, Value lane) {
        return emit.instruction(Inst::GroupNonUniformShuffle, emit.getI32Type(),
                                {emit.word(Scope::Subgroup), words[word],
                                 emit.bitOr(firstLane, lane)});
      });
}

SmallVector<Value> Subgroup::lower(const Meeting &meeting) const {
  Emitter emit(meeting.op);
  if (auto barrier = dyn_cast<spvk::WarpBarrierOp>(meeting.op)) {
    MemorySemantics semantics =
        MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory;
    if (!barrier.getWorkgroupOnly())
      semantics = semantics | MemorySemantics::CrossWorkgroupMemory;
    Value scope = emit.word(Scope::Subgroup);
    emit.instruction(Inst::ControlBarrier, nullptr,
                     {scope, scope, emit.word(semantics)});
    return {};
  }
  if (auto ballot = dyn_cast<spvk::WarpBallotOp>(meeting.op))
    return {emitBallot(emit, meeting, ballot.getValue())};

  // Wider numbers, or clusters, would need more features of the device.
  auto reduction = dyn_cast<spvk::WarpReduceOp>(meeting.op);
  if (!reduction || meeting.countWords() != 1 ||
      (meeting.mask && !meeting.hasFullMask()) ||
      !target.prefers(Capability::GroupNonUniformArithmetic))
    return emitShuffles(emit, meeting);
  Value sum = emit.instruction(
      findReduction(reduction.getReduction())->subgroupInst,
      reduction.getType(),
      {emit.word(Scope::Subgroup), emit.word(GroupOperation::Reduce),
       reduction.getValue()});
  return emit.ifThen(emit.ne(size, meeting.size), sum,
                     [&] { return emitShuffles(emit, meeting); });
}

/// Lanes that leave a loop in different turns must wait for each other after
/// it. Tokens stop the structurizer from moving a later block into the loop.
static void keepOutOfLoops(LLVM::LLVMFuncOp function) {
  BlockOrder order(function);
  DenseMap<Block *, Value> tokens;
  for (BlockOrder::Step step : order.getSteps()) {
    if (!step.block || llvm::none_of(*step.block, [](Operation &op) {
          return getInfo(getInst(&op)).is(InstInfo::Convergent);
        }))
      continue;
    CFGLoop *loop = order.getLoop(step.block);
    Block *home = loop ? loop->getHeader() : &function.front();
    if (home == step.block)
      continue;
    Value &token = tokens[home];
    if (Emitter emit(&home->front()); !token)
      token = emit.create<spvk::DefineTokenOp>(emit.getI32Type());
    Emitter(&step.block->front()).create<spvk::UseTokenOp>(token);
  }
}

void useSubgroups(const WarpKernel &kernel,
                  function_ref<Value(Emitter &)> emitSubgroupSize,
                  bool hasDivergentLoop) {
  LLVM::LLVMFuncOp function = kernel.function;
  auto reads = llvm::to_vector(function.getOps<spvk::BuiltInOp>());
  Emitter emit(&function.front().front());
  Value size = emitSubgroupSize(emit);
  // The mask lets a driver see that a subgroup of one warp starts at lane 0.
  Value lane = emit.bitAnd(emit.builtIn(BuiltIn::SubgroupLocalInvocationId),
                           emit.sub(size, 1));
  Value ownLane = emit.bitAnd(lane, kernel.warpSize - 1);
  Subgroup subgroup = {kernel.target, size,
                       emit.bitAnd(lane, -int64_t{kernel.warpSize})};
  Value firstItem = emit.mul(emit.builtIn(BuiltIn::SubgroupId), size);
  renumber(emit, emit.add(firstItem, lane), reads);

  for (auto read : llvm::to_vector(function.getOps<spvk::WarpLaneOp>())) {
    read.replaceAllUsesWith(ownLane);
    read.erase();
  }
  // Splitting a block moves all that follows, so going backwards is linear.
  SmallVector<Meeting> meetings = findMeetings(function);
  for (const Meeting &old : llvm::reverse(meetings)) {
    // The mask may have been the result of another meeting.
    Meeting meeting = *Meeting::get(old.op);
    meeting.replace(subgroup.lower(meeting));
  }
  if (hasDivergentLoop)
    keepOutOfLoops(function);
}

} // namespace mlir::spv::warps
