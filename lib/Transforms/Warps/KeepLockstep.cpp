//===- KeepLockstep.cpp - Orders a warp's volatile accesses ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code for GPUs whose lanes run in lockstep often ends a reduction like this:
//
//   volatile float *s = shared;
//   if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; ... }
//
// Each step must see the stores of the one before, and none of its own.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Warps/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_KEEPLOCKSTEPPASS
#include "SpvDialect/Transforms/Warps/Passes.h.inc"

/// How many values to examine for the origins of one pointer.
constexpr size_t kSearchBudget = 64;

static bool mayBeInWorkgroup(Value pointer) {
  return getSpace(pointer) == kLocalSpace || getSpace(pointer) == kGenericSpace;
}

static bool needsLockstep(Operation *op) {
  std::optional<Access> access = getAccess(op);
  if (!access || !access->isVolatile || access->isAtomic ||
      !mayBeInWorkgroup(access->getAddress()))
    return false;
  auto origins =
      findOrigins(access->getAddress(), Through::Offsets, kSearchBudget);
  return !origins || llvm::any_of(*origins, [](Value origin) {
    return !isPointer(origin) || mayBeInWorkgroup(origin);
  });
}

namespace {
struct KeepLockstep : impl::KeepLockstepPassBase<KeepLockstep> {
  LogicalResult run(mlir::ModuleOp module) override {
    uint32_t lanes = getNumber(module, spvk::kLockstepLanes);
    if (!lanes)
      return leaveUnchanged();
    spvk::kLockstepLanes.remove(module);
    spvk::kWarps.set(module);
    Operation *previous = nullptr;
    for (Operation *op : findOps(module, needsLockstep)) {
      // A load needs no barrier of its own if nothing was written since the
      // last.
      bool isCovered = isa_and_present<LLVM::LoadOp>(previous) &&
                       isa<LLVM::LoadOp>(op) &&
                       previous->getBlock() == op->getBlock() &&
                       std::all_of(std::next(previous->getIterator()),
                                   op->getIterator(), [](Operation &each) {
                                     return isMemoryEffectFree(&each);
                                   });
      if (!isCovered)
        Emitter(op).create<spvk::WarpBarrierOp>(lanes, /*workgroup_only=*/true,
                                                /*mask=*/Value());
      previous = op;
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv
