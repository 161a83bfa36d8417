//===- RelaxBarriers.cpp - Dropping needless fences on buffers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A barrier often orders all memory, though it is there for workgroup memory
// alone. Its fence on buffers matters only between two accesses to one buffer,
// of which one writes. Buffers that may alias count as one. The other access
// may also be in another group, to which an atomic passes on what the barrier
// ordered.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RELAXBARRIERSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

namespace {
/// Bit 0 is for all buffers that may alias, and bit N + 1 for argument N.
struct Accesses {
  uint64_t reads = 0, writes = 0;

  /// Whether anything was new.
  bool add(Accesses other) {
    Accesses old = *this;
    reads |= other.reads;
    writes |= other.writes;
    return reads != old.reads || writes != old.writes;
  }
};
} // namespace

using AccessFinder = function_ref<Accesses(Operation *)>;

constexpr uint64_t kAllBuffers = UINT64_MAX, kAliasingBuffers = 1;
constexpr Accesses kAnything = {kAllBuffers, kAllBuffers};
/// How many values to examine for the origins of one pointer.
constexpr size_t kSearchBudget = 64;

/// Some front ends keep any pointer in the private address space.
static bool isSurelyPrivate(Value pointer) {
  auto origins = findOrigins(pointer, Through::Offsets, kSearchBudget);
  return origins && llvm::all_of(*origins, [](Value origin) {
           return origin.getDefiningOp<LLVM::AllocaOp>() ||
                  isUndefined(origin) ||
                  getArgumentAttr(origin,
                                  LLVM::LLVMDialect::getByValAttrName());
         });
}

/// The buffers that `value` may point into.
static uint64_t getBuffers(Value value) {
  std::optional<unsigned> space = getAddressSpace(value);
  if (!space || space == kLocalSpace || space == kConstantSpace ||
      (space == kPrivateSpace && isSurelyPrivate(value)))
    return 0;
  Value root = getRoot(value);
  if (root.getDefiningOp<LLVM::AddressOfOp>())
    return kAliasingBuffers;
  auto argument = dyn_cast<BlockArgument>(root);
  if (!argument || isPhi(root))
    return kAllBuffers;
  return argument.getArgNumber() < 63 &&
                 getArgumentAttr(root, LLVM::LLVMDialect::getNoAliasAttrName())
             ? uint64_t{2} << argument.getArgNumber()
             : kAliasingBuffers;
}

/// What `op` itself does with buffers. A call may do anything.
static Accesses getAccesses(Operation *op) {
  if (isa<LLVM::CallOp, LLVM::FenceOp>(op) ||
      getInst(op) == Inst::MemoryBarrier)
    return kAnything;
  if (isMemoryEffectFree(op) || op->hasTrait<OpTrait::IsTerminator>())
    return {};
  uint64_t buffers = 0;
  for (Value operand : op->getOperands()) {
    // An image may view a buffer, and a queue starts kernels that read one.
    if (isa<LLVM::LLVMTargetExtType>(operand.getType()) &&
        !isHandle(operand.getType(), "CooperativeMatrixKHR"))
      return kAnything;
    buffers |= getBuffers(operand);
  }
  std::optional<Access> access = getAccess(op);
  if (!buffers || !access)
    return {buffers, buffers};
  // Once another group sees a relaxed atomic, it can expect to read earlier
  // stores. After any other atomic, or a volatile flag, it may do anything.
  if (getOrdering(op) == LLVM::AtomicOrdering::monotonic)
    return {kAllBuffers, buffers};
  if (access->isAtomic || access->isVolatile)
    return kAnything;
  return {buffers, access->writes ? buffers : 0};
}

/// Whether `op` is a barrier with a constant fence on buffers.
static bool fencesBuffers(Operation *op) {
  if (auto barrier = dyn_cast<spvk::WarpBarrierOp>(op))
    return !barrier.getWorkgroupOnly();
  if (getInst(op) != Inst::ControlBarrier)
    return false;
  std::optional<APInt> semantics = getConstant(op->getOperand(2));
  return semantics &&
         bitEnumContainsAll(MemorySemantics(semantics->getLimitedValue()),
                            MemorySemantics::CrossWorkgroupMemory);
}

/// For each barrier, what may be accessed before it, or else after it.
static DenseMap<Operation *, Accesses> sweep(Region &body, bool isForward,
                                             AccessFinder find) {
  DenseMap<Operation *, Accesses> atBarrier;
  DenseMap<Block *, Accesses> atBlock;
  SetVector<Block *> open;
  for (Block &block : llvm::reverse_conditionally(body, isForward))
    open.insert(&block);
  while (!open.empty()) {
    Block *block = open.pop_back_val();
    Accesses seen = atBlock[block];
    for (Operation &op : llvm::reverse_conditionally(*block, !isForward)) {
      if (fencesBuffers(&op))
        atBarrier[&op] = seen;
      seen.add(find(&op));
    }
    for (Block *next : isForward
                           ? SmallVector<Block *>(block->getSuccessors())
                           : SmallVector<Block *>(block->getPredecessors()))
      if (atBlock[next].add(seen))
        open.insert(next);
  }
  return atBarrier;
}

static void relax(LLVM::LLVMFuncOp kernel, AccessFinder find) {
  auto allBefore = sweep(kernel.getBody(), /*isForward=*/true, find);
  auto allAfter = sweep(kernel.getBody(), /*isForward=*/false, find);
  for (auto [barrier, before] : allBefore) {
    Accesses after = allAfter[barrier];
    if ((before.writes & after.reads) || (before.reads & after.writes))
      continue;
    if (auto inWarp = dyn_cast<spvk::WarpBarrierOp>(barrier)) {
      inWarp.setWorkgroupOnly(true);
      continue;
    }
    constexpr auto kFence =
        static_cast<int64_t>(MemorySemantics::CrossWorkgroupMemory);
    barrier->setOperand(
        2, Emitter(barrier).bitAnd(barrier->getOperand(2), ~kFence));
  }
}

namespace {
struct RelaxBarriersPass : spv::impl::RelaxBarriersPassBase<RelaxBarriersPass> {
  LogicalResult run(ModuleOp module) override {
    SetVector<LLVM::LLVMFuncOp> kernels;
    for (Operation *barrier : findOps(module, fencesBuffers))
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(barrier->getParentOp());
          function && isKernel(function))
        kernels.insert(function);
    if (kernels.empty())
      return success();
    CallGraph graph(module);
    CallGraph::Callers callers = graph.findCallers();
    DenseSet<Operation *> accessing = graph.findRunning([&](Operation &op) {
      return !op.getNumRegions() && !graph.getCallee(&op) &&
             getAccesses(&op).reads;
    });
    auto find = [&](Operation *op) {
      LLVM::LLVMFuncOp callee = graph.getCallee(op);
      return callee && !accessing.contains(callee) ? Accesses()
                                                   : getAccesses(op);
    };
    // The accesses of a kernel's callers are on both sides of its barriers too.
    for (LLVM::LLVMFuncOp kernel : prefetched(kernels))
      if (!callers.contains(kernel))
        relax(kernel, find);
    return success();
  }
};
} // namespace
