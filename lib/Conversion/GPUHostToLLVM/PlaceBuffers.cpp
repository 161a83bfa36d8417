//===- PlaceBuffers.cpp - Chooses between host and device memory ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

/// Whether `user` takes a memref without the host accessing its elements.
static bool worksOnDevice(Operation *user) {
  return isRuntimeCopy(user) ||
         isa<gpu::LaunchFuncOp, gpu::MemcpyOp, gpu::MemsetOp, memref::DimOp,
             memref::RankOp>(user);
}

/// The view that `use` makes of its memref, or null.
static Value getView(OpOperand &use) {
  Operation *op = use.getOwner();
  return use.getOperandNumber() == 0 &&
                 isa<ViewLikeOpInterface, memref::ExtractStridedMetadataOp,
                     memref::TransposeOp>(op) &&
                 op->getNumResults() &&
                 isa<BaseMemRefType>(op->getResultTypes()[0])
             ? op->getResult(0)
             : Value();
}

namespace {
/// Finds the memrefs whose elements the host may access. Any use that it does
/// not know counts as an access.
class HostAccesses {
public:
  explicit HostAccesses(ModuleOp module);
  bool reaches(Value memref) const { return accessed.contains(memref); }

private:
  /// Notes where the memref of `use` goes. False if that is not known.
  bool follow(OpOperand &use);
  void followResults(func::FuncOp callee, ValueRange results);

  SymbolTable symbols;
  RegionBranchSuccessorMapping regionEdges;
  DenseMap<Value, SmallVector<Value>> sources;
  SetVector<Value> accessed;
};
} // namespace

bool HostAccesses::follow(OpOperand &use) {
  Operation *op = use.getOwner();
  if (worksOnDevice(op) || isa<func::ReturnOp, gpu::DeallocOp,
                               memref::ExtractAlignedPointerAsIndexOp>(op))
    return true;
  SmallVector<Value> next;
  if (Value view = getView(use)) {
    next = {view};
  } else if (isa<arith::SelectOp>(op)) {
    next = {op->getResult(0)};
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    if (auto to = branch.getSuccessorBlockArgument(use.getOperandNumber()))
      next = {*to};
  } else if (auto call = dyn_cast<func::CallOp>(op)) {
    if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
        callee && !callee.isExternal())
      next = {callee.getArgument(use.getOperandNumber())};
  } else {
    llvm::append_range(next, regionEdges.lookup(&use));
  }
  for (Value to : next)
    sources[to].push_back(use.get());
  return !next.empty() && llvm::all_of(next, [](Value to) {
    return isa<BaseMemRefType>(to.getType());
  });
}

/// Links what `callee` returns to `results`. Without them, it goes anywhere.
void HostAccesses::followResults(func::FuncOp callee, ValueRange results) {
  if (!callee)
    return;
  for (auto exit : callee.getOps<func::ReturnOp>()) {
    if (results.empty())
      accessed.insert_range(exit.getOperands());
    for (auto [result, returned] : llvm::zip(results, exit.getOperands()))
      sources[result].push_back(returned);
  }
}

HostAccesses::HostAccesses(ModuleOp module) : symbols(module) {
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(op))
      cast<RegionBranchOpInterface>(op).getSuccessorOperandInputMapping(
          regionEdges);
    if (auto call = dyn_cast<func::CallOp>(op);
        call &&
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>))
      followResults(symbols.lookup<func::FuncOp>(call.getCallee()),
                    call.getResults());
    if (auto pointer = dyn_cast<func::ConstantOp>(op))
      followResults(symbols.lookup<func::FuncOp>(pointer.getValue()), {});
    for (OpOperand &use : op->getOpOperands())
      if (isa<BaseMemRefType>(use.get().getType()) && !follow(use))
        accessed.insert(use.get());
  });
  for (size_t next = 0; next < accessed.size(); ++next)
    accessed.insert_range(sources.lookup(accessed[next]));
}

/// Whether kernels use the allocation, and all its other uses are in sight and
/// work on a device too.
static bool isOnlyForKernels(memref::AllocOp allocation) {
  MemRefType type = allocation.getType();
  if (!isDescribable(type) || type.getMemorySpace() ||
      !allocation.getSymbolOperands().empty())
    return false;
  bool isLaunchedOn = false;
  SmallVector<Value> views = {allocation};
  while (!views.empty())
    for (OpOperand &use : views.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      isLaunchedOn |= isa<gpu::LaunchFuncOp>(user);
      if (Value view = getView(use))
        views.push_back(view);
      else if (!worksOnDevice(user) &&
               !(isa<memref::DeallocOp>(user) && use.get() == allocation))
        return false;
    }
  return isLaunchedOn;
}

static void moveToDevice(memref::AllocOp allocation) {
  DeviceBuilder builder(allocation);
  Value moved = gpu::AllocOp::create(builder, allocation.getType(),
                                     /*asyncToken=*/Type(), ValueRange(),
                                     allocation.getDynamicSizes(), ValueRange())
                    .getMemref();
  for (Operation *user : llvm::make_early_inc_range(allocation->getUsers()))
    if (isa<memref::DeallocOp>(user)) {
      builder.setInsertionPoint(user);
      builder.setLoc(user->getLoc());
      gpu::DeallocOp::create(builder, /*asyncToken=*/Type(), ValueRange(),
                             moved);
      user->erase();
    }
  replaceOp(allocation, moved);
}

namespace {
struct PlaceBuffersPass
    : HostPass<spv::impl::PlaceBuffersPassBase<PlaceBuffersPass>> {
  LogicalResult run(ModuleOp module) override {
    HostAccesses accesses(module);
    module.walk([&](gpu::AllocOp allocation) {
      if (accesses.reaches(allocation.getMemref()))
        allocation.setHostShared(true);
    });
    // The host's memory works on every device, but a device's does not.
    if (!collect<gpu::SetDefaultDeviceOp>(module).empty())
      return success();
    for (Operation *op : collect<memref::AllocOp>(module))
      if (isOnlyForKernels(cast<memref::AllocOp>(op)))
        moveToDevice(cast<memref::AllocOp>(op));
    return success();
  }
};
} // namespace
