//===- DescribeWarps.cpp - Puts the paths of warps in the reflection ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"
#include "SpvDialect/Transforms/Warps/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_DESCRIBEWARPSPASS
#include "SpvDialect/Transforms/Warps/Passes.h.inc"

/// Removes the attribute, and gives its number or else 0.
static uint32_t take(Operation *op, spvk::Key<IntegerAttr> key) {
  IntegerAttr number = key.get(op);
  key.remove(op);
  return number ? number.getValue().getLimitedValue(UINT32_MAX) : 0;
}

namespace {
struct DescribeWarps : impl::DescribeWarpsPassBase<DescribeWarps> {
  LogicalResult run(mlir::ModuleOp module) override {
    if (!spvk::kWarps.get(module)) {
      markAllAnalysesPreserved();
      return success();
    }
    if (failed(require(spvk::Forms::Described)))
      return failure();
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
      kernel.needsFullSubgroups |= bool(spvk::kFullSubgroups.get(function));
      spvk::kFullSubgroups.remove(function);
      spvk::kEntryPoint.set(function, kernel);
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv
