//===- Masks.cpp - Finds the masks that lanes must wait for ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An op with a mask waits for the lanes of that mask, wherever they are:
//
//   if (lane < 16) a = shuffle(all, x, 16);
//   else           b = shuffle(all, y, 0);
//
// That differs from lockstep only if both sides of a varying branch can reach
// ops that match, and one of those lies before the place where the sides meet.
//
//===----------------------------------------------------------------------===//

#include "Divergence.h"
#include "SpvDialect/Transforms/Common/Scheduler.h"
#include "Words.h"

namespace mlir::spv::warps {

namespace {
/// Ops are in one class if they have the same kind, and the same constant mask
/// or none that is constant. A set of classes has a bit for each.
class Classes {
public:
  /// Classes past the last bit share it, and match any other.
  uint64_t add(const Meeting &meeting) {
    std::optional<APInt> mask = getConstant(meeting.mask);
    Class own = {meeting.getKind(), std::nullopt};
    if (mask)
      own.second = mask->getZExtValue();
    size_t index = llvm::find(classes, own) - classes.begin();
    if (index == classes.size() && index < kShared)
      classes.push_back(own);
    return uint64_t{1} << index;
  }

  /// The classes whose ops may meet those of `set`.
  uint64_t getMatching(uint64_t set) const {
    if (set >> kShared)
      return UINT64_MAX;
    uint64_t matching = uint64_t{set != 0} << kShared;
    for (auto [index, own] : llvm::enumerate(classes))
      if (set >> index & 1)
        for (auto [otherIndex, other] : llvm::enumerate(classes))
          if (own.first == other.first &&
              (!own.second || !other.second || own.second == other.second))
            matching |= uint64_t{1} << otherIndex;
    return matching;
  }

private:
  using Class = std::pair<unsigned, std::optional<uint64_t>>;
  static constexpr size_t kShared = 63;

  SmallVector<Class> classes;
};

struct BlockClasses {
  uint64_t inside = 0;
  /// Those that a lane reaches from the block's start, until it has to wait for
  /// the whole warp.
  uint64_t reachable = 0;
  bool waitsForAll = false;
};
} // namespace

/// A mask that a ballot or a match has just given holds only lanes that are
/// there.
static bool mayWait(const Meeting &meeting) {
  Operation *source = meeting.mask ? meeting.mask.getDefiningOp() : nullptr;
  return meeting.mask &&
         !(isa_and_present<spvk::WarpBallotOp, spvk::WarpMatchOp>(source) &&
           source->getBlock() == meeting.op->getBlock());
}

static BlockClasses findClasses(Block &block, Classes &classes) {
  BlockClasses found;
  for (Operation &op : block) {
    found.waitsForAll |= isMeeting(&op, /*subgroupsMeet=*/false);
    std::optional<Meeting> meeting = Meeting::get(&op);
    if (!meeting || !mayWait(*meeting))
      continue;
    found.inside |= classes.add(*meeting);
    if (!found.waitsForAll)
      found.reachable = found.inside;
    found.waitsForAll |= meeting->hasFullMask();
  }
  return found;
}

bool mayMeetAcrossBranches(const BlockOrder &order, Divergence &divergence) {
  Classes classes;
  DenseMap<Block *, BlockClasses> byBlock;
  SmallVector<Block *> pending;
  for (BlockOrder::Step step : order.getSteps()) {
    if (!step.block)
      continue;
    byBlock[step.block] = findClasses(*step.block, classes);
    if (byBlock[step.block].inside)
      pending.push_back(step.block);
  }
  if (pending.empty())
    return false;
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    uint64_t reachable = byBlock[block].reachable;
    for (Block *from : block->getPredecessors()) {
      BlockClasses &before = byBlock[from];
      if (!before.waitsForAll && (reachable & ~before.reachable)) {
        before.reachable |= reachable;
        pending.push_back(from);
      }
    }
  }

  for (Block *branch : divergence.getBranches()) {
    uint64_t seen = 0, contested = 0;
    for (Block *side : branch->getSuccessors()) {
      uint64_t own = byBlock[side].reachable;
      contested |=
          (classes.getMatching(seen) & own) | (classes.getMatching(own) & seen);
      seen |= own;
    }
    uint64_t inside = 0;
    if (contested)
      divergence.walkRegion(
          branch, [&](Block *block) { inside |= byBlock[block].inside; });
    if (inside & contested)
      return true;
  }
  return divergence.hasGivenUp();
}

} // namespace mlir::spv::warps
