//===- LowerCollectives.cpp - Barriers, reductions and shuffles -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reductions.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "Uniformity.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERCOLLECTIVESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

/// Reads `value` from the lane `source`, and replaces a shuffle or a rotation.
static void replaceWithShuffle(CollectiveBuilder &builder, Operation *op,
                               Value source, Value width, Value native = {}) {
  Value lane = builder.getLane();
  Value isValid = op->getResult(1), exists;
  if (!isValid.use_empty() || !builder.isVulkan())
    exists = builder.ult(source, builder.getLaneCount());
  if (!isValid.use_empty())
    isValid.replaceAllUsesWith(
        builder.bitAnd(exists, builder.bitAnd(builder.ult(lane, width),
                                              builder.ult(source, width))));
  // OpenCL drivers on a CPU index an array with the source, so it must exist.
  if (!builder.isVulkan())
    source = builder.select(exists, source, lane);
  op->getResult(0).replaceAllUsesWith(
      native ? native
             : builder.exchange(Inst::GroupNonUniformShuffle, op->getOperand(0),
                                source));
  op->erase();
}

static void lowerShuffle(CollectiveBuilder &builder, gpu::ShuffleOp shuffle) {
  Value source = shuffle.getOffset(), native;
  switch (shuffle.getMode()) {
  case gpu::ShuffleMode::XOR:
    if (builder.isVulkan())
      native = builder.exchange(Inst::GroupNonUniformShuffleXor,
                                shuffle.getValue(), source);
    source = builder.bitXor(builder.getLane(), source);
    break;
  case gpu::ShuffleMode::UP:
    source = builder.sub(builder.getLane(), source);
    break;
  case gpu::ShuffleMode::DOWN:
    source = builder.add(builder.getLane(), source);
    break;
  case gpu::ShuffleMode::IDX:
    break;
  }
  replaceWithShuffle(builder, shuffle, source, shuffle.getWidth(), native);
}

static void lowerRotation(CollectiveBuilder &builder, gpu::RotateOp rotation) {
  int64_t mask = int64_t{rotation.getWidth()} - 1;
  Value lane = builder.getLane();
  Value turned = builder.bitAnd(
      builder.add(lane, builder.i32(rotation.getOffset())), builder.i32(mask));
  Value source =
      builder.bitOr(turned, builder.bitAnd(lane, builder.i32(~mask)));
  replaceWithShuffle(builder, rotation, source, builder.i32(mask + 1));
}

/// How many lanes `op` takes a subgroup to have, or 0 if it does not say.
static uint64_t getAssumedLanes(Operation *op) {
  if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
    return std::max<int64_t>(
        getConstantIntValue(shuffle.getWidth()).value_or(0), 0);
  if (auto rotation = dyn_cast<gpu::RotateOp>(op))
    return rotation.getWidth();
  auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op);
  return reduction ? uint64_t{reduction.getClusterSize().value_or(0)} *
                         reduction.getClusterStride()
                   : 0;
}

namespace {
class Lowering {
public:
  Lowering(ModuleOp module, const TargetEnv &target)
      : module(module), target(target), helpers(module) {}
  LogicalResult run();

private:
  LogicalResult lower(Operation *op, bool isConvergent);

  ModuleOp module;
  const TargetEnv &target;
  Helpers helpers;
  /// The reductions of a function share their workgroup memory.
  DenseMap<std::pair<Operation *, Type>, LLVM::GlobalOp> scratches;
};

struct LowerCollectivesPass
    : Stage<spv::impl::LowerCollectivesPassBase<LowerCollectivesPass>> {
  LogicalResult run(ModuleOp module) override {
    spvk::TargetAttr target = findTarget(module, "", "opencl");
    return target ? Lowering(module, target.getValue()).run() : failure();
  }
};
} // namespace

LogicalResult Lowering::lower(Operation *op, bool isConvergent) {
  Operation *owner = op->getParentOfType<FunctionOpInterface>();
  if (uint64_t lanes = std::min<uint64_t>(getAssumedLanes(op), 1 << 30);
      lanes > getNumber(owner, spvk::kMinLanes)) {
    setNumber(owner, spvk::kMinLanes,
              static_cast<int64_t>(llvm::PowerOf2Ceil(lanes)));
    spvk::kWarps.set(module);
  }
  CollectiveBuilder builder(op, target);
  if (isa<gpu::BarrierOp>(op)) {
    Emitter emit(op);
    emitBarrier(emit, /*ordersBuffers=*/true);
    op->erase();
  } else if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op)) {
    lowerShuffle(builder, shuffle);
  } else if (auto rotation = dyn_cast<gpu::RotateOp>(op)) {
    lowerRotation(builder, rotation);
  } else if (auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op)) {
    replaceOp(op, builder.reduceSubgroup(reduction, isConvergent));
  } else if (auto broadcast = dyn_cast<gpu::SubgroupBroadcastOp>(op)) {
    if (!getElementTypeOrSelf(broadcast.getType()).isIntOrIndexOrFloat() ||
        isa<MemRefType>(broadcast.getType()))
      return emitError(op->getLoc(), "a subgroup cannot broadcast ")
             << broadcast.getType() << "; broadcast the numbers it is made of";
    Value lane = broadcast.getLane();
    if (!lane && isConvergent && !builder.isVulkan())
      lane = builder.i32(0);
    replaceOp(op, builder.exchange(lane ? Inst::GroupNonUniformShuffle
                                        : Inst::GroupNonUniformBroadcastFirst,
                                   broadcast.getSrc(), lane));
  } else {
    if (!isConvergent)
      return emitError(op->getLoc(),
                       "'gpu.all_reduce' needs all the work-items of a group, "
                       "but only some may reach this one; mark it 'uniform' if "
                       "all do, or else reduce a neutral value in the others");
    auto function = op->getParentOfType<FunctionOpInterface>();
    auto findScratch = [&](Type type) {
      LLVM::GlobalOp &scratch = scratches[{function, type}];
      if (!scratch)
        scratch = helpers.addGlobal(function.getName() + "_reduction", type,
                                    kLocalSpace);
      return scratch;
    };
    replaceOp(op,
              builder.reduceWorkgroup(cast<gpu::AllReduceOp>(op), findScratch));
  }
  return success();
}

LogicalResult Lowering::run() {
  SmallVector<Operation *> ops =
      collect<gpu::AllReduceOp, gpu::BarrierOp, gpu::RotateOp, gpu::ShuffleOp,
              gpu::SubgroupBroadcastOp, gpu::SubgroupReduceOp>(module);
  std::optional<Uniformity> inGroup, inSubgroup;
  SmallVector<bool> isConvergent = llvm::map_to_vector(ops, [&](Operation *op) {
    if (op->hasAttr("uniform") ||
        isa<gpu::BarrierOp, gpu::RotateOp, gpu::ShuffleOp>(op))
      return true;
    bool isGroup = isa<gpu::AllReduceOp>(op);
    std::optional<Uniformity> &analysis = isGroup ? inGroup : inSubgroup;
    if (!analysis)
      analysis.emplace(module, isGroup ? Scope::Workgroup : Scope::Subgroup);
    return analysis->isConvergent(op);
  });
  for (auto [op, convergent] : llvm::zip_equal(ops, isConvergent))
    if (failed(lower(op, convergent)))
      return failure();
  return success();
}
