//===- MarkReadOnlyBuffers.cpp - Finds reads that no write disturbs -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A driver reads faster from a buffer that nothing writes, but the host may
// bind the same memory to an argument that is written. That cannot matter if a
// work-item writes at most once, as the last thing that it does. Whatever that
// write depends on has been read by then, and no other read is of any use.
//
// With two writes it can matter: the driver may delay a read that only the
// second needs until after the first.
//
//===----------------------------------------------------------------------===//

#include "Computations.h"

#include "SpvDialect/Kernel/Analysis/Access.h"

#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

#include <mutex>

namespace mlir::spv {
#define GEN_PASS_DEF_MARKREADONLYBUFFERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

namespace {
enum class Impact : uint8_t {
  None,
  /// Touches memory or other work-items, but writes nothing that a host sees.
  Inner,
  Writes,
  /// May write more often, or order accesses with those of other work-items.
  Other,
};
} // namespace

static Impact getImpact(Operation &op) {
  if (std::optional<Access> access = getAccess(&op)) {
    unsigned space = getSpace(access->getAddress());
    if (space != kStorageBufferSpace && space != kGlobalSpace)
      return getOrdering(&op) > LLVM::AtomicOrdering::monotonic ? Impact::Other
                                                                : Impact::Inner;
    if (access->isAtomic || access->isVolatile || !getMovedType(&op))
      return Impact::Other;
    if (!access->writes)
      return Impact::Inner;
    // A driver makes two writes of a longer one.
    return getLaneCount(access->type) * getWidth(access->type) <=
                   8 * kMaxAccessSize
               ? Impact::Writes
               : Impact::Other;
  }
  if (getInst(&op) == Inst::ControlBarrier) {
    std::optional<APInt> semantics = getConstant(op.getOperands().back());
    constexpr auto kBuffers =
        MemorySemantics::CrossWorkgroupMemory | MemorySemantics::UniformMemory;
    return semantics &&
                   !bitEnumContainsAny(
                       MemorySemantics(semantics->getZExtValue()), kBuffers)
               ? Impact::Inner
               : Impact::Other;
  }
  if (isa<LLVM::AllocaOp>(op) || op.hasTrait<OpTrait::IsTerminator>())
    return Impact::None;
  return hasSingleEffect<MemoryEffects::Read>(&op) ? Impact::Inner
                                                   : Impact::Other;
}

/// Whether `op` calls the function that writes the fault status. No argument
/// can share that buffer.
static bool reportsFault(Operation &op, CallGraph &graph) {
  LLVM::LLVMFuncOp callee = graph.getCallee(&op);
  return callee && spvk::kHelper.get(callee);
}

/// Whether nothing with an effect can follow a write.
static bool endsWithItsWrite(LLVM::LLVMFuncOp kernel, CallGraph &graph,
                             const Computations &computations) {
  // The blocks from whose start no path has an effect. A loop is never one.
  DenseSet<Block *> quiet;
  SmallVector<Block *> order = getReversePostOrder(kernel.getBody());
  for (Block *block : llvm::reverse(order)) {
    bool isQuiet = llvm::all_of(block->getSuccessors(), [&](Block *next) {
      return quiet.contains(next);
    });
    for (Operation &op : llvm::reverse(*block)) {
      Impact impact = computations.contains(&op) || reportsFault(op, graph)
                          ? Impact::None
                          : getImpact(op);
      if (impact == Impact::Other || (impact == Impact::Writes && !isQuiet))
        return false;
      isQuiet &= impact == Impact::None;
    }
    if (isQuiet)
      quiet.insert(block);
  }
  return true;
}

/// Whether a store goes through `address`, or through an offset from it.
static bool isWrittenThrough(Operation *address) {
  return llvm::any_of(address->getUsers(), [](Operation *user) {
    return isa<LLVM::GEPOp>(user) ? isWrittenThrough(user)
                                  : !isa<LLVM::LoadOp>(user);
  });
}

namespace {
struct MarkReadOnlyBuffers
    : impl::MarkReadOnlyBuffersPassBase<MarkReadOnlyBuffers> {
  LogicalResult run(ModuleOp module) override {
    CallGraph graph(module);
    Computations computations(graph);
    // The translation states a binding's promises for all its variables or for
    // none, so one kernel can spoil a binding for the others.
    DenseSet<StringAttr> spoiled;
    std::mutex spoiledLock;
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      SmallVector<StringAttr> names;
      for (LLVM::LLVMFuncOp function : functions) {
        bool isSafe = isKernel(function) &&
                      endsWithItsWrite(function, graph, computations);
        for (auto address : function.getOps<LLVM::AddressOfOp>())
          if (!isSafe || isWrittenThrough(address))
            names.push_back(address.getGlobalNameAttr().getAttr());
      }
      std::scoped_lock lock(spoiledLock);
      spoiled.insert_range(names);
    });
    DenseSet<Attribute> spoiledBindings;
    for (auto global : module.getOps<LLVM::GlobalOp>())
      if (!global.getConstant() && spoiled.contains(global.getSymNameAttr()))
        spoiledBindings.insert(spvk::kBinding.get(global));
    for (auto global : module.getOps<LLVM::GlobalOp>())
      if (global.getAddrSpace() == kStorageBufferSpace &&
          !spoiledBindings.contains(spvk::kBinding.get(global))) {
        global.setConstant(true);
        spvk::kRestrict.set(global);
      }
    return success();
  }
};
} // namespace

} // namespace mlir::spv
