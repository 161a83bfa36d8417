//===- Uniformity.cpp - Which ops a whole group runs together -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Uniformity.h"

#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

bool Uniformity::isSource(Operation *op) const {
  if (isa<gpu::SubgroupIdOp>(op))
    return scope == Scope::Workgroup;
  // Whatever is loaded from private memory varies with its memref.
  return isa<gpu::ThreadIdOp, gpu::GlobalIdOp, gpu::LaneIdOp, gpu::RotateOp,
             gpu::ShuffleOp, gpu::SubgroupMmaExtractThreadLocalOp,
             memref::AtomicRMWOp, memref::GenericAtomicRMWOp, func::CallOp>(
             op) ||
         isa<LLVM::LLVMDialect>(op->getDialect()) ||
         (isa<memref::AllocOp, memref::AllocaOp>(op) &&
          getSpace(cast<MemRefType>(op->getResultTypes()[0])) !=
              Space::Workgroup);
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
  module.walk([&](Operation *op) {
    if (isSource(op))
      taint(op->getResults());
  });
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
