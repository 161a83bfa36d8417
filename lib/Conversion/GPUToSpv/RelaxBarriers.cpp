//===- RelaxBarriers.cpp - Drops fences that order nothing ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `gpu.barrier` orders all memory, though most barriers are there for workgroup
// memory alone. Buffers that may alias count as one. The other access may also
// be in another group, to which an atomic passes on what the barrier ordered.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "SpvDialect/Conversion/LLVMAtomics.h"
#include "SpvDialect/Conversion/Pointers/ValueFlow.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RELAXBARRIERSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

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

static uint64_t getBuffers(Value pointer) {
  Value root = getRoot(pointer);
  if (root.getDefiningOp<LLVM::AddressOfOp>())
    return 1;
  auto argument = dyn_cast<BlockArgument>(root);
  if (!argument || isPhi(root))
    return UINT64_MAX;
  return argument.getArgNumber() < 63 &&
                 getArgumentAttr(root, LLVM::LLVMDialect::getNoAliasAttrName())
             ? uint64_t{2} << argument.getArgNumber()
             : 1;
}

static Accesses getAccesses(Operation *op, bool callsMayAccess) {
  uint64_t buffers = isa<LLVM::CallOp>(op) && callsMayAccess;
  if (!isMemoryEffectFree(op))
    for (Value operand : op->getOperands())
      if (std::optional<unsigned> space = getAddressSpace(operand);
          space && space != spv::kPrivateSpace && space != spv::kLocalSpace &&
          space != spv::kConstantSpace)
        buffers |= getBuffers(operand);
  // Another group may do anything once it sees an atomic, which a callee may
  // have too. After a relaxed one it can at least expect to read earlier
  // stores.
  LLVM::AtomicOrdering ordering = spv::getOrdering(op);
  if (isa<LLVM::FenceOp>(op) ||
      (buffers &&
       (isa<LLVM::CallOp>(op) || ordering > LLVM::AtomicOrdering::monotonic)))
    return {UINT64_MAX, UINT64_MAX};
  if (buffers && ordering != LLVM::AtomicOrdering::not_atomic)
    return {UINT64_MAX, buffers};

  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  bool onlyReads = isa<LLVM::LoadOp, LLVM::MaskedLoadOp>(op) ||
                   (call && call.getIntrin().ends_with("MatrixLoadKHR"));
  return {buffers, onlyReads ? 0 : buffers};
}

/// For each barrier, what may be accessed before it, or else after it.
static DenseMap<Operation *, Accesses> sweep(Region &body, bool isForward,
                                             bool callsMayAccess) {
  DenseMap<Operation *, Accesses> atBarrier;
  DenseMap<Block *, Accesses> atBlock;
  SetVector<Block *> open;
  for (Block &block : llvm::reverse_conditionally(body, isForward))
    open.insert(&block);
  while (!open.empty()) {
    Block *block = open.pop_back_val();
    Accesses seen = atBlock[block];
    for (Operation &op : llvm::reverse_conditionally(*block, !isForward)) {
      if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
          call && call.getIntrin() == "llvm.spv.op.ControlBarrier")
        atBarrier[call] = seen;
      seen.add(getAccesses(&op, callsMayAccess));
    }
    for (Block *next : isForward
                           ? SmallVector<Block *>(block->getSuccessors())
                           : SmallVector<Block *>(block->getPredecessors()))
      if (atBlock[next].add(seen))
        open.insert(next);
  }
  return atBarrier;
}

static void relax(LLVM::LLVMFuncOp kernel, bool callsMayAccess) {
  auto allBefore = sweep(kernel.getBody(), /*isForward=*/true, callsMayAccess);
  if (allBefore.empty())
    return;
  auto allAfter = sweep(kernel.getBody(), /*isForward=*/false, callsMayAccess);
  for (auto [barrier, before] : allBefore) {
    Accesses after = allAfter[barrier];
    APInt semantics;
    if ((before.writes & after.reads) || (before.reads & after.writes) ||
        barrier->getNumOperands() != 3 ||
        !matchPattern(barrier->getOperand(2), m_ConstantInt(&semantics)))
      continue;
    DeviceBuilder builder(barrier);
    barrier->setOperand(2,
                        LLVM::ConstantOp::create(builder, builder.getI32Type(),
                                                 semantics.getSExtValue() &
                                                     ~int64_t{kGlobalMemory}));
  }
}

namespace {
struct RelaxBarriersPass
    : Stage<spv::impl::RelaxBarriersPassBase<RelaxBarriersPass>> {
  LogicalResult run(ModuleOp module) override {
    // A call that takes no pointer can reach memory only through a symbol.
    bool callsMayAccess = llvm::any_of(*module.getBody(), [](Operation &op) {
      if (auto global = dyn_cast<LLVM::GlobalOp>(op))
        return !global.getConstant() &&
               global.getAddrSpace() != spv::kLocalSpace;
      auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
      return function && function.isExternal();
    });
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (function.getCConv() == LLVM::CConv::SPIR_KERNEL)
        relax(function, callsMayAccess);
    return success();
  }
};
} // namespace
