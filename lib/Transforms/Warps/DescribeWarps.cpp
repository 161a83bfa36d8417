//===- DescribeWarps.cpp - Puts the paths of warps in the reflection ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "SpvDialect/Transforms/Warps/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_DESCRIBEWARPSPASS
#include "SpvDialect/Transforms/Warps/Passes.h.inc"

/// Removes the attribute, and gives its number or else 0.
static uint32_t take(Operation *op, spvk::Key<IntegerAttr> key) {
  uint32_t number = getNumber(op, key);
  key.remove(op);
  return number;
}

namespace {
struct DescribeWarps : impl::DescribeWarpsPassBase<DescribeWarps> {
  LogicalResult run(mlir::ModuleOp module) override {
    if (!spvk::kWarps.get(module) || !spvk::kABI.get(module))
      return leaveUnchanged();
    spvk::kWarps.remove(module);
    if (spvk::kNativeWarpsId.get(module)) {
      abi::Reflection shared = getSharedABI(module);
      shared.nativeWarpsId = take(module, spvk::kNativeWarpsId);
      llvm::erase_if(shared.specConstants, [&](const abi::SpecConstant &each) {
        return each.id == shared.nativeWarpsId;
      });
      spvk::kABI.set(module, shared);
    }
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (!isKernel(function))
        continue;
      abi::Kernel kernel = getEntryPoint(function);
      kernel.warpSize = take(function, spvk::kWarpSize);
      kernel.warpScratchSize = take(function, spvk::kWarpScratch);
      // A kernel that can widen its subgroups needs only one lane.
      if (uint32_t lanes = take(function, spvk::kMinLanes))
        kernel.minSubgroupSize = lanes > 1 ? lanes : 0;
      kernel.needsFullSubgroups |= bool(spvk::kFullSubgroups.get(function));
      spvk::kFullSubgroups.remove(function);
      spvk::kEntryPoint.set(function, kernel);
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv
