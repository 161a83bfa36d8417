//===- AttachTarget.cpp - Chooses how kernels are compiled ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ATTACHHOSTTARGETPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

/// Refuses a base buffer whose memory the launch cannot measure.
static LogicalResult checkBaseBuffers(gpu::LaunchFuncOp launch,
                                      FunctionOpInterface kernel) {
  if (kernel.isExternal())
    return success();
  for (auto [operand, argument] :
       llvm::zip(launch.getKernelOperands(), kernel.getArguments())) {
    if (!isa<MemRefType>(operand.getType()) ||
        cast<MemRefType>(findWholeMemRef(operand).getType()).getRank() != 0)
      continue;
    for (Operation *user : argument.getUsers())
      if (auto view = dyn_cast<memref::ReinterpretCastOp>(user);
          view && view.getType().getRank() != 0 &&
          getSpan(view.getType()) != 1 &&
          !llvm::all_of(view.getMixedStrides(), isZeroInteger))
        return emitError(launch.getLoc(), "the kernel views argument ")
               << argument.getArgNumber()
               << " as more than its one element; pass the whole memref";
  }
  return success();
}

namespace {
struct AttachHostTargetPass
    : HostPass<spv::impl::AttachHostTargetPassBase<AttachHostTargetPass>> {
  using HostPass::HostPass;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<spv::SpvDialect>();
    HostPass::getDependentDialects(registry);
  }

  LogicalResult attach(gpu::GPUModuleOp module, bool takesIndices) {
    std::string spelling =
        targetEnv.empty() ? spv::getGPUTargetEnv(module) : targetEnv;
    spvk::TargetAttr target = spv::findTarget(module, spelling, "opencl");
    if (!target)
      return failure();
    unsigned bits =
        indexBitwidth ? indexBitwidth.getValue()
                      : spv::getDefaultIndexBitwidth(module, target.getValue());
    if (failed(spv::checkIndexBitwidth(bits, module.getLoc())))
      return failure();
    // An earlier conversion may have had another target.
    if (Operation *converted = spv::findConvertedModule(module))
      converted->getParentOp()->erase();
    Builder builder(module);
    module.setTargetsAttr(builder.getArrayAttr(builder.getAttr<spv::TargetAttr>(
        builder.getStringAttr(spelling), takesIndices ? 64 : bits)));
    module.removeOffloadingHandlerAttr();
    return success();
  }

  LogicalResult run(ModuleOp module) override {
    SymbolTableCollection symbols;
    DenseMap<StringAttr, bool> takesIndices;
    for (Operation *op : collect<gpu::LaunchFuncOp>(module)) {
      auto launch = cast<gpu::LaunchFuncOp>(op);
      takesIndices[launch.getKernelModuleName()] |=
          llvm::any_of(launch.getKernelOperands().getTypes(), holdsIndices);
      if (auto kernel = symbols.lookupSymbolIn<FunctionOpInterface>(
              module, launch.getKernel());
          kernel && failed(checkBaseBuffers(launch, kernel)))
        return failure();
    }
    for (auto kernels :
         llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>())) {
      auto found = takesIndices.find(kernels.getSymNameAttr());
      if (found == takesIndices.end())
        kernels.erase();
      else if (failed(attach(kernels, found->second)))
        return failure();
    }
    return success();
  }
};
} // namespace
