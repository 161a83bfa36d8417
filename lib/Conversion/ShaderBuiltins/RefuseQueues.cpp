//===- RefuseQueues.cpp - Reports pipes and device enqueue ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_REFUSEQUEUESPASS
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"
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
    StringRef name = getInfo(OperandKind::Capability).lookup(capability)->name;
    if (name.contains("Pipe"))
      return kNoPipes;
    if (name == "DeviceEnqueue" || name == "SubgroupDispatch")
      return kNoEnqueue;
  }
  return {};
}

static StringRef getRefusal(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    if (const InstInfo *info = getCalledInstruction(call))
      return getRefusal(*info);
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
  void runOnOperation() override {
    // A call comes before its function, and has the better location.
    getOperation().walk([&](Operation *op) {
      StringRef refusal = getRefusal(op);
      if (refusal.empty())
        return WalkResult::advance();
      emitError(op->getLoc(), refusal);
      signalPassFailure();
      return WalkResult::interrupt();
    });
    markAllAnalysesPreserved();
  }
};
} // namespace

} // namespace mlir::spv::shader
