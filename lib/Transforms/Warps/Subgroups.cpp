//===- Subgroups.cpp - Restates subgroup instructions as warp ops ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This serves kernels that assume wider subgroups than a device has. It knows
// the instructions that the front end for the GPU dialect emits.
//
//===----------------------------------------------------------------------===//

#include "Paths.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"

namespace mlir::spv::warps {

static constexpr BuiltIn kSubgroupVariables[] = {
    BuiltIn::NumSubgroups, BuiltIn::SubgroupId,
    BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupMaxSize,
    BuiltIn::SubgroupSize};

static constexpr Inst kExchanges[] = {
    Inst::GroupNonUniformBallot, Inst::GroupNonUniformBroadcastFirst,
    Inst::GroupNonUniformElect, Inst::GroupNonUniformShuffle,
    Inst::GroupNonUniformShuffleXor};

static bool dependsOnSubgroup(Operation *op) {
  if (auto read = dyn_cast<spvk::BuiltInOp>(op))
    return llvm::is_contained(kSubgroupVariables, read.getVariable());
  const InstInfo &info = getInfo(getInst(op));
  return info.is(InstInfo::Convergent) &&
         (!(info.is(InstInfo::Group) || info.inst == Inst::ControlBarrier) ||
          getConstant(op->getOperand(0)) !=
              llvm::to_underlying(Scope::Workgroup));
}

static bool canRestate(Operation *op) {
  if (isa<spvk::BuiltInOp>(op) || llvm::is_contained(kExchanges, getInst(op)))
    return true;
  if (!findReduction(getInst(op)) || op->getNumOperands() < 3)
    return false;
  Type type = op->getResultTypes()[0];
  bool isClustered = op->getNumOperands() == 4;
  return type.isIntOrFloat() &&
         (getWidth(type) == 32 || getWidth(type) == 64) &&
         getConstant(op->getOperand(1)) ==
             llvm::to_underlying(isClustered ? GroupOperation::ClusteredReduce
                                             : GroupOperation::Reduce) &&
         (!isClustered || getConstant(op->getOperand(3)));
}

Operation *findUnknownSubgroupOp(LLVM::LLVMFuncOp kernel) {
  for (Operation &op : kernel.getOps())
    if (dependsOnSubgroup(&op) && !canRestate(&op))
      return &op;
  return nullptr;
}

static Value restateVariable(const Warp &warp, BuiltIn variable,
                             unsigned pointerWidth) {
  Emitter &emit = warp.emit;
  if (variable == BuiltIn::SubgroupLocalInvocationId)
    return warp.lane();
  if (variable == BuiltIn::SubgroupMaxSize)
    return emit.word(warp.size);
  auto [index, count] = emitGroupPosition(emit, pointerWidth);
  int64_t laneBits = llvm::Log2_32(warp.size);
  if (variable == BuiltIn::SubgroupId)
    return emit.lshr(index, laneBits);
  if (variable == BuiltIn::NumSubgroups)
    return emit.lshr(emit.add(count, warp.size - 1), laneBits);
  Value first = emit.bitAnd(index, -int64_t{warp.size});
  return emit.pick(Predicate::ult, emit.sub(count, first), warp.size);
}

static Value restateInstruction(Warp warp, spvk::InstOp call) {
  Emitter &emit = warp.emit;
  OperandRange operands = call.getArgs();
  auto findFirstLane = [&] {
    Value lanes = warp.participants();
    Value below = emit.bitAnd(emit.bitNot(lanes), emit.sub(lanes, 1));
    return emit.resize(emit.intrinsic("ctpop", below), 32);
  };
  switch (call.getInst()) {
  case Inst::GroupNonUniformBallot: {
    Value votes = emit.resize(warp.ballot(operands[1]), 64);
    return emit.compose(call.getType(0), {emit.resize(votes, 32),
                                          emit.resize(emit.lshr(votes, 32), 32),
                                          emit.word(0), emit.word(0)});
  }
  case Inst::GroupNonUniformBroadcastFirst:
    return warp.shuffle(operands[1], findFirstLane());
  case Inst::GroupNonUniformElect:
    return emit.eq(findFirstLane(), warp.lane());
  case Inst::GroupNonUniformShuffle:
    return warp.shuffle(operands[1], emit.resize(operands[2], 32));
  case Inst::GroupNonUniformShuffleXor:
    return warp.shuffle(operands[1],
                        emit.bitXor(warp.lane(), emit.resize(operands[2], 32)));
  default:
    break;
  }
  uint64_t cluster = operands.size() > 3
                         ? getConstant(operands[3])->getLimitedValue()
                         : warp.size;
  if (cluster < warp.size) {
    unsigned width = warp.getMaskType().getWidth();
    Value first = emit.bitAnd(warp.lane(), -static_cast<int64_t>(cluster));
    Value own = emit.shl(
        emit.constant(warp.getMaskType(), APInt::getLowBitsSet(width, cluster)),
        emit.resize(first, width));
    warp.mask = emit.bitAnd(warp.participants(), own);
  }
  return warp.reduce(call.getInst(), operands[2]);
}

void restateSubgroups(LLVM::LLVMFuncOp kernel, unsigned warpSize,
                      unsigned pointerWidth) {
  for (Operation *op : llvm::filter_to_vector(
           llvm::make_pointer_range(kernel.getOps()), dependsOnSubgroup)) {
    Emitter emit(op);
    Warp warp = {emit, warpSize};
    auto read = dyn_cast<spvk::BuiltInOp>(op);
    op->getResult(0).replaceAllUsesWith(
        read ? emit.resize(
                   restateVariable(warp, read.getVariable(), pointerWidth),
                   getWidth(read.getType()))
             : restateInstruction(warp, cast<spvk::InstOp>(op)));
    op->erase();
  }
  kernel.removeIntelReqdSubGroupSizeAttr();
}

} // namespace mlir::spv::warps
