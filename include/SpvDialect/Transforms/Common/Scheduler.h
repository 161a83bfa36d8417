//===- Scheduler.h - Runs a kernel as a loop around a barrier ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_COMMON_SCHEDULER_H
#define SPVDIALECT_TRANSFORMS_COMMON_SCHEDULER_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "mlir/Analysis/CFGLoopInfo.h"

namespace mlir::spv {

/// Whether `op` is a barrier or a group operation, for which other work-items
/// wait. Those of a subgroup count only if `subgroupsMeet`.
bool isMeeting(Operation *op, bool subgroupsMeet);
bool isInSubgroup(spvk::InstOp meeting);

/// Drops what follows each trap, and returns the blocks that can still run.
SmallVector<Block *> endBlocksAtTraps(LLVM::LLVMFuncOp kernel);

/// Leads the back edges of `loop` to a new, empty block, which has the header's
/// arguments.
Block *addLatch(CFGLoop &loop);

/// Further places where work-items wait, and the rule by which they go on.
class Stops {
public:
  virtual ~Stops() = default;

  /// Emits what a work-item tells the others in each round. Its `rank` is 0
  /// unless it waits at a stop, and is greater for an earlier one. It `hasRun`
  /// if it went on after the last round.
  virtual void publish(Emitter &emit, Value rank, Value isLive,
                       Value hasRun) = 0;
  /// Emits whether a work-item that waits at a stop goes on. What the group has
  /// published can be read here, and after the stop.
  virtual Value mayResume(Emitter &emit, Value rank) = 0;

  /// Ops that only mark the stops, and are erased. The earliest comes first.
  SmallVector<Operation *> markers;
  /// Whether the stops order accesses to buffers.
  bool orderBuffers = false;
};

/// Rewrites `kernel` so that the whole group reaches each barrier together,
/// although work-items return, trap or take different paths. Its traps must end
/// their blocks, and become returns.
LogicalResult scheduleMeetings(LLVM::LLVMFuncOp kernel, bool subgroupsMeet,
                               Helpers &helpers, LLVMLayout &layout,
                               Stops *stops = nullptr);

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_COMMON_SCHEDULER_H
