//===- ScheduleBarriers.cpp - Lets a group go on after a trap -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "SpvDialect/Transforms/Common/Scheduler.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SCHEDULEBARRIERSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

using Call = spvk::InstOp;

/// Whether some work-items may trap while others go on to a meeting.
static bool mayMissMeeting(ArrayRef<Operation *> traps,
                           ArrayRef<Call> meetings) {
  SetVector<Block *> leadsToMeeting;
  DenseSet<Block *> gathersGroup;
  for (Call meeting : meetings) {
    leadsToMeeting.insert(meeting->getBlock());
    if (!isInSubgroup(meeting))
      gathersGroup.insert(meeting->getBlock());
  }
  for (size_t next = 0; next < leadsToMeeting.size(); ++next)
    leadsToMeeting.insert_range(leadsToMeeting[next]->getPredecessors());

  // Look back from the traps as far as the group was last together.
  SetVector<Block *> leadsToTrap;
  for (Operation *trap : traps)
    leadsToTrap.insert(trap->getBlock());
  for (size_t next = 0; next < leadsToTrap.size(); ++next) {
    Block *block = leadsToTrap[next];
    if (llvm::any_of(block->getSuccessors(), [&](Block *successor) {
          return leadsToMeeting.contains(successor);
        }))
      return true;
    if (!gathersGroup.contains(block))
      leadsToTrap.insert_range(block->getPredecessors());
  }
  return false;
}

namespace {
struct ScheduleBarriers : impl::ScheduleBarriersPassBase<ScheduleBarriers> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    if (!getAnalysis<Inventory>().hasTraps)
      return leaveUnchanged();
    // Where work-items may return early, `--spv-lower-warps` sees to traps too.
    SetVector<LLVM::LLVMFuncOp> kernels;
    for (Operation *trap : findOps(module, isTrap))
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(trap->getParentOp());
          function && isKernel(function) && !spvk::kEarlyReturns.get(function))
        kernels.insert(function);
    Helpers helpers(module);
    std::optional<LLVMLayout> layout;
    for (LLVM::LLVMFuncOp kernel : kernels) {
      SmallVector<Operation *> traps;
      SmallVector<Call> meetings;
      for (Block *block : endBlocksAtTraps(kernel)) {
        for (Operation &op : *block) {
          if (isTrap(&op))
            traps.push_back(&op);
          else if (isMeeting(&op, subgroupsMeet))
            meetings.push_back(cast<Call>(op));
        }
      }
      // A kernel with a result is refused by the translation.
      if (!mayMissMeeting(traps, meetings) || kernel.getNumResults())
        continue;
      if (!layout)
        layout.emplace(module);
      if (failed(scheduleMeetings(kernel, subgroupsMeet, helpers, *layout)))
        return failure();
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv
