//===- MeetingPoints.h - Where the paths from a branch meet again ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are post-dominators, but only over the paths that return. MLIR's would
// let one `spv.Unreachable` in a switch hide the place where its cases meet.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_ANALYSIS_MEETINGPOINTS_H
#define SPVDIALECT_LIB_ANALYSIS_MEETINGPOINTS_H

#include "mlir/IR/Block.h"

namespace mlir::spv {

class MeetingPoints {
public:
  explicit MeetingPoints(Region &body);

  /// Appends the blocks that lie after `branch` and before the block where its
  /// paths meet, except those that an earlier call gave. Returns that block, or
  /// null if the paths meet only by returning.
  Block *takeRegion(Block *branch, SmallVectorImpl<Block *> &region);

private:
  /// Blocks are numbered by a depth-first search back from the exit.
  static constexpr unsigned kExit = 0;

  void findPostDominators(ArrayRef<unsigned> parents);
  unsigned skipTaken(unsigned node);

  SmallVector<Block *> blocks;
  DenseMap<Block *, unsigned> numbers;
  SmallVector<unsigned> postDominators;
  /// A block's own number, or once it is taken, that of a post-dominator.
  SmallVector<unsigned> skips;
};

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_ANALYSIS_MEETINGPOINTS_H
