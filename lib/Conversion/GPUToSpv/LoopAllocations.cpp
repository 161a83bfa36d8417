//===- LoopAllocations.cpp - Allocations that run more than once ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopAllocations.h"

#include "Uniformity.h"
#include "UpstreamAttributes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

/// The choice of a free copy takes time that is quadratic in this number.
static constexpr size_t kMaxSurvivors = 16;

namespace {
class LoopAllocations {
public:
  explicit LoopAllocations(ModuleOp module);
  LogicalResult prepare(Operation *allocation);

private:
  bool repeats(Operation *op) const;
  SetVector<Value> findAliases(Value memref) const;
  SetVector<Value> findSurvivors(Operation *allocation,
                                 const SetVector<Value> &aliases);
  bool needsBarrier(Operation *allocation, const SetVector<Value> &aliases);

  ModuleOp module;
  DenseSet<Block *> cyclicBlocks;
  /// The barriers that lie directly in each block, in order.
  DenseMap<Block *, SmallVector<Operation *>> barriers;
  DenseSet<Operation *> functionsWithBarriers;
  RegionBranchSuccessorMapping regionEdges;
  DominanceInfo dominance;
  std::optional<Uniformity> uniformity;
};
} // namespace

LoopAllocations::LoopAllocations(ModuleOp module) : module(module) {
  module.walk([&](Operation *op) {
    if (auto branch = dyn_cast<RegionBranchOpInterface>(op);
        branch && !isa<scf::ForallOp, scf::ParallelOp>(op))
      branch.getSuccessorOperandInputMapping(regionEdges);
    if (isa<gpu::BarrierOp>(op)) {
      barriers[op->getBlock()].push_back(op);
      functionsWithBarriers.insert(op->getParentOfType<FunctionOpInterface>());
    }
    for (Region &region : op->getRegions())
      if (!region.empty() && !region.hasOneBlock())
        for (auto part = llvm::scc_begin(&region); !part.isAtEnd(); ++part)
          if (part.hasCycle())
            cyclicBlocks.insert_range(*part);
  });
}

bool LoopAllocations::repeats(Operation *op) const {
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
    if (cyclicBlocks.contains(op->getBlock()) ||
        isa<LoopLikeOpInterface>(op->getParentOp()))
      return true;
  return false;
}

/// The memrefs that may point into the memory of `memref`.
SetVector<Value> LoopAllocations::findAliases(Value memref) const {
  SetVector<Value> aliases;
  aliases.insert(memref);
  for (size_t next = 0; next < aliases.size(); ++next)
    for (OpOperand &use : aliases[next].getUses()) {
      if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner())) {
        if (auto to = branch.getSuccessorBlockArgument(use.getOperandNumber()))
          aliases.insert(*to);
      } else if (auto edge = regionEdges.find(&use);
                 edge != regionEdges.end()) {
        aliases.insert_range(edge->second);
      } else {
        for (Value result : use.getOwner()->getResults())
          if (isa<MemRefType>(result.getType()))
            aliases.insert(result);
      }
    }
  return aliases;
}

static bool accessesMemory(Operation *user) {
  return !isa<memref::DeallocOp, memref::DimOp>(user);
}

/// Whether `user` may run after `allocation`, before `block` starts again.
static bool mayFollow(Operation *user, Operation *allocation, Block *block) {
  Operation *boundary = block->findAncestorOpInBlock(*allocation);
  Operation *place = block->findAncestorOpInBlock(*user);
  if (!place || !boundary)
    return !place;
  if (place != boundary)
    return boundary->isBeforeInBlock(place);
  if (!isa<scf::IfOp, scf::IndexSwitchOp>(place))
    return true;
  return llvm::any_of(place->getRegions(), [&](Region &branch) {
    return branch.findAncestorOpInRegion(*allocation) &&
           branch.findAncestorOpInRegion(*user) &&
           mayFollow(user, allocation, &branch.front());
  });
}

/// Whether no barrier parts the accesses of one iteration from the next one's.
bool LoopAllocations::needsBarrier(Operation *allocation,
                                   const SetVector<Value> &aliases) {
  // Without any barrier, work-items have no way to share the memory.
  if (!functionsWithBarriers.contains(
          allocation->getParentOfType<FunctionOpInterface>()))
    return false;
  Block *block = allocation->getBlock();
  auto own = barriers.find(block);
  if (own == barriers.end()) {
    if (!uniformity)
      uniformity.emplace(module, Scope::Workgroup);
    return uniformity->isConvergent(allocation);
  }
  bool isUsedBeforeAll = false, isUsedAfterAll = false;
  for (Value alias : aliases)
    for (Operation *user : alias.getUsers()) {
      if (!accessesMemory(user) || isa<ViewLikeOpInterface>(user))
        continue;
      if (dominance.properlyDominates(alias, allocation))
        return true;
      Operation *place = block->findAncestorOpInBlock(*user);
      isUsedBeforeAll |= !place || place->isBeforeInBlock(own->second.front());
      isUsedAfterAll |= !place || own->second.back()->isBeforeInBlock(place);
    }
  return isUsedBeforeAll && isUsedAfterAll;
}

/// The aliases through which the memory of an earlier iteration may still be
/// used after `allocation`. A view counts as the alias that it was made from.
SetVector<Value>
LoopAllocations::findSurvivors(Operation *allocation,
                               const SetVector<Value> &aliases) {
  SetVector<Value> survivors;
  for (Value alias : aliases) {
    // What exists before the allocation comes from an earlier iteration.
    if (!dominance.properlyDominates(alias, allocation) ||
        llvm::none_of(alias.getUsers(), [&](Operation *user) {
          return accessesMemory(user) &&
                 mayFollow(user, allocation, alias.getParentBlock());
        }))
      continue;
    while (auto view = alias.getDefiningOp<ViewLikeOpInterface>()) {
      if (!aliases.contains(view.getViewSource()))
        break;
      alias = view.getViewSource();
    }
    survivors.insert(alias);
  }
  return survivors;
}

/// How many addresses, from its own on, the aliases of `memory` may have. Only
/// `memref.view` moves an address, and it takes a memref of bytes.
static Value countAddresses(DeviceBuilder &b, Value memory) {
  Value one = b.index(1);
  if (!cast<MemRefType>(memory.getType()).getElementType().isInteger(8))
    return one;
  MemRefLayout layout = b.getLayout(memory);
  Value count = b.add(layout.offset, one);
  for (auto [size, stride] : llvm::zip_equal(layout.sizes, layout.strides))
    count = b.add(count, b.mul(b.sub(size, one), stride));
  return count;
}

/// Replaces `allocation` by a choice among copies of it at the start of the
/// function. There is one more copy than survivors, so one is always free.
static void chooseFreeCopy(Operation *allocation, ArrayRef<Value> survivors) {
  auto function = allocation->getParentOfType<FunctionOpInterface>();
  DeviceBuilder entry(allocation->getLoc(), &function.front());
  if (allocation->getNumOperands())
    return; // A layout that is not constant is refused later.
  auto makeCopy = [&] { return entry.clone(*allocation)->getResult(0); };

  DeviceBuilder b(allocation);
  auto getAddress = [&](Value memref) {
    return b.make<memref::ExtractAlignedPointerAsIndexOp>(memref);
  };
  SmallVector<Value> addresses = llvm::map_to_vector(survivors, getAddress);
  Value chosen = makeCopy(), extent = countAddresses(b, chosen);
  for (size_t copies = 0; copies < survivors.size(); ++copies) {
    Value copy = makeCopy(), start = getAddress(copy);
    Value isTaken = b.boolean(false);
    for (Value address : addresses)
      isTaken = b.bitOr(isTaken, b.ult(b.sub(address, start), extent));
    chosen = b.select(isTaken, chosen, copy);
  }
  replaceOp(allocation, chosen);
}

LogicalResult LoopAllocations::prepare(Operation *allocation) {
  if (!repeats(allocation))
    return success();
  Value memref = allocation->getResult(0);
  SetVector<Value> aliases = findAliases(memref);
  SetVector<Value> survivors = findSurvivors(allocation, aliases);
  if (survivors.size() > kMaxSurvivors)
    return emitError(allocation->getLoc(),
                     "this allocation runs in a loop while ")
           << survivors.size()
           << " memrefs may still use the memory of earlier iterations, and "
              "the limit is "
           << kMaxSurvivors << "; allocate the buffers before the loop";
  if (getSpace(cast<MemRefType>(memref.getType())) == Space::Workgroup &&
      needsBarrier(allocation, aliases)) {
    DeviceBuilder builder(allocation);
    SmallVector<Operation *> &own = barriers[allocation->getBlock()];
    Operation *barrier = gpu::BarrierOp::create(builder);
    own.insert(llvm::partition_point(own,
                                     [&](Operation *other) {
                                       return other->isBeforeInBlock(barrier);
                                     }),
               barrier);
  }
  if (!survivors.empty())
    chooseFreeCopy(allocation, survivors.getArrayRef());
  return success();
}

LogicalResult spv::device::prepareLoopAllocations(ModuleOp module) {
  SmallVector<Operation *> allocations =
      collect<memref::AllocOp, memref::AllocaOp>(module);
  if (allocations.empty())
    return success();
  LoopAllocations state(module);
  return success(llvm::all_of(allocations, [&](Operation *op) {
    return succeeded(state.prepare(op));
  }));
}
