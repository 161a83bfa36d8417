//===- Uniformity.cpp - Which ops a whole group runs together -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Uniformity.h"

#include "SpvDialect/Analysis/UniformBuiltIns.h"
#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

static constexpr std::pair<StringLiteral, BuiltIn> kIdOps[] = {
    {"gpu.block_dim", BuiltIn::WorkgroupSize},
    {"gpu.block_id", BuiltIn::WorkgroupId},
    {"gpu.global_id", BuiltIn::GlobalInvocationId},
    {"gpu.grid_dim", BuiltIn::NumWorkgroups},
    {"gpu.lane_id", BuiltIn::SubgroupLocalInvocationId},
    {"gpu.num_subgroups", BuiltIn::NumSubgroups},
    {"gpu.subgroup_id", BuiltIn::SubgroupId},
    // A partial subgroup gives the full size too, as the stride of lane ids.
    {"gpu.subgroup_size", BuiltIn::SubgroupMaxSize},
    {"gpu.thread_id", BuiltIn::LocalInvocationId},
};

std::optional<BuiltIn> spv::device::getBuiltIn(Operation *op) {
  if (isa_and_present<gpu::GPUDialect>(op->getDialect()))
    for (auto [name, variable] : kIdOps)
      if (name == op->getName().getStringRef())
        return variable;
  return std::nullopt;
}

/// Whether the group is known to have one work-item along the axis of `id`.
static bool hasAxisOfOne(Operation *id) {
  auto sizes = id->getParentOfType<FunctionOpInterface>()
                   ->getAttrOfType<DenseI32ArrayAttr>(kBlockSizeAttrName);
  auto axis = static_cast<int64_t>(
      id->getAttrOfType<gpu::DimensionAttr>("dimension").getValue());
  return sizes && axis < sizes.size() && sizes[axis] == 1;
}

/// These are the sources that lib/Analysis/Uniformity.cpp finds in the
/// instructions that the ops become.
ValueRange Uniformity::getVaryingResults(Operation *op) const {
  bool varies = false;
  if (std::optional<BuiltIn> variable = getBuiltIn(op)) {
    varies = !isUniform(*variable, scope) &&
             !(isInvocationId(*variable) && hasAxisOfOne(op));
  } else if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op)) {
    // Only `idx` picks its source without regard to the lane that runs it.
    return op->getResults().drop_front(shuffle.getMode() ==
                                       gpu::ShuffleMode::IDX);
  } else if (auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op)) {
    // A partial subgroup or cluster combines fewer values than a full one.
    varies = scope == Scope::Workgroup || reduction.getClusterSize();
  } else if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
    // Whatever is loaded from private memory varies with its memref.
    varies = getSpace(cast<BaseMemRefType>(op->getResultTypes()[0])) !=
             Space::Workgroup;
  } else {
    varies = isa<gpu::RotateOp, gpu::SubgroupMmaExtractThreadLocalOp,
                 memref::AtomicRMWOp, memref::GenericAtomicRMWOp, func::CallOp>(
                 op) ||
             isa_and_present<LLVM::LLVMDialect>(op->getDialect());
  }
  return varies ? ValueRange(op->getResults()) : ValueRange();
}

void Uniformity::taint(ValueRange values) {
  for (Value value : values)
    if (varying.insert(value).second)
      worklist.push_back(value);
}

void Uniformity::diverge(Operation *op) {
  if (!divergentOps.insert(op).second)
    return;
  taint(op->getResults());
  for (Region &region : op->getRegions())
    taint(region.getArguments());
}

void Uniformity::follow(OpOperand &use) {
  Operation *op = use.getOwner(), *parent = op->getParentOp();
  unsigned index = use.getOperandNumber();
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    if (std::optional<BlockArgument> to =
            branch.getSuccessorBlockArgument(index))
      return taint(*to);
    if (!divergentRegions.insert(op->getParentRegion()).second)
      return;
    for (Block &block : llvm::drop_begin(*op->getParentRegion()))
      taint(block.getArguments());
    return taint(parent->getResults());
  }

  bool isYield = isa<scf::YieldOp>(op);
  if (auto loop = dyn_cast<scf::ForOp>(isYield ? parent : op)) {
    unsigned first = isYield ? 0 : loop.getNumControlOperands();
    if (index < first)
      return diverge(loop);
    return taint(
        {loop.getRegionIterArg(index - first), loop.getResult(index - first)});
  }
  if (auto loop = dyn_cast<scf::WhileOp>(isYield ? parent : op))
    return taint(loop.getBeforeArguments()[index]);
  if (isa<scf::ConditionOp>(op) && index > 0)
    return taint({parent->getRegion(1).getArgument(index - 1),
                  parent->getResult(index - 1)});
  if (isYield)
    return taint(parent->getResult(index));

  if (isa<gpu::AllReduceOp, func::ReturnOp>(op))
    return;
  auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op);
  if (scope == Scope::Subgroup && (isa<gpu::SubgroupBroadcastOp>(op) ||
                                   (reduction && !reduction.getClusterSize())))
    return;
  if (op->hasTrait<OpTrait::IsTerminator>())
    return diverge(parent);
  if (op->getNumRegions())
    return diverge(op);
  taint(op->getResults());
}

Uniformity::Uniformity(ModuleOp module, Scope scope) : scope(scope) {
  module.walk([&](Operation *op) { taint(getVaryingResults(op)); });
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses())
      follow(use);
}

bool Uniformity::isConvergent(Operation *op) const {
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
    if (divergentOps.contains(op->getParentOp()) ||
        (divergentRegions.contains(op->getParentRegion()) &&
         !op->getBlock()->isEntryBlock()))
      return false;
  return gpu::GPUDialect::isKernel(op);
}
