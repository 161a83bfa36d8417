//===- RefuseQueues.cpp - Reports pipes and device enqueue ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_REFUSEQUEUESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

static constexpr StringLiteral kNoPipes =
    "Vulkan has no pipes; use a buffer with an atomic counter, or "
    "--target-env=opencl";
static constexpr StringLiteral kNoEnqueue =
    "Vulkan has no device enqueue; launch the kernel from the host, or use "
    "--target-env=opencl";

static StringRef getRefusal(const InstInfo &info) {
  for (uint32_t capability : info.availability.capabilities) {
    if (llvm::is_contained({Capability::Pipes, Capability::PipeStorage,
                            Capability::BlockingPipesALTERA},
                           Capability(capability)))
      return kNoPipes;
    if (llvm::is_contained(
            {Capability::DeviceEnqueue, Capability::SubgroupDispatch},
            Capability(capability)))
      return kNoEnqueue;
  }
  return {};
}

static StringRef getRefusal(Operation *op) {
  if (auto instruction = dyn_cast<spvk::InstOp>(op))
    return getRefusal(instruction.getInfo());
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
      function && !function.isExternal()) {
    for (Type type : function.getArgumentTypes()) {
      if (isHandle(type, "Pipe"))
        return kNoPipes;
      if (isHandle(type, "Queue"))
        return kNoEnqueue;
    }
  }
  return {};
}

namespace {
struct RefuseQueues : impl::RefuseQueuesPassBase<RefuseQueues> {
  LogicalResult run(ModuleOp module) override {
    auto &inventory = getAnalysis<Inventory>();
    if (!inventory.hasHandles &&
        !inventory.hasInstruction(
            [](const InstInfo &info) { return !getRefusal(info).empty(); }))
      return leaveUnchanged();
    SmallVector<Operation *> refused =
        findOps(module, [](Operation *op) { return !getRefusal(op).empty(); });
    if (refused.empty())
      return leaveUnchanged();
    // The error points at an instruction of a function if there is one.
    Operation *op = refused[0];
    if (refused.size() > 1 && refused[1]->getParentOp() == op)
      op = refused[1];
    return emitError(op->getLoc(), getRefusal(op));
  }
};
} // namespace

} // namespace mlir::spv::shader
