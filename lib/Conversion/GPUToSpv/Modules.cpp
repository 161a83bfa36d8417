//===- Modules.cpp - Finding gpu.modules and their targets ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"
#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

/// The first of the module's targets that is SPIR-V's, or null.
static Attribute findSpirvTarget(Operation *gpuModule) {
  if (ArrayAttr targets = cast<gpu::GPUModuleOp>(gpuModule).getTargetsAttr())
    for (Attribute target : targets)
      if (isa<spv::TargetAttr>(target) || describeUpstreamTarget(target))
        return target;
  return nullptr;
}

std::string spv::getGPUTargetEnv(Operation *gpuModule, Attribute target) {
  if (!target)
    target = findSpirvTarget(gpuModule);
  if (auto own = dyn_cast_or_null<TargetAttr>(target); own && own.getEnv())
    return own.getEnv().str();
  if (std::optional<std::string> upstream = describeUpstreamTarget(target))
    return *upstream;
  for (Operation *op = gpuModule; op; op = op->getParentOp()) {
    if (auto own = op->getAttrOfType<StringAttr>(kTargetEnvAttrName))
      return own.str();
    if (auto upstream = describeUpstreamTarget(op->getAttr("spirv.target_env")))
      return *upstream;
  }
  return hasUpstreamABI(gpuModule) ? "vulkan" : "opencl";
}

unsigned spv::getDefaultIndexBitwidth(Operation *gpuModule,
                                      const TargetEnv &target) {
  if (auto own = dyn_cast_or_null<TargetAttr>(findSpirvTarget(gpuModule));
      own && own.getIndexBitwidth())
    return own.getIndexBitwidth();
  return target.isVulkan() && hasUpstreamABI(gpuModule) ? 32 : 64;
}

LogicalResult spv::checkIndexBitwidth(unsigned bits, Location location) {
  if (bits == 32 || bits == 64)
    return success();
  return emitError(location, "an index has 32 or 64 bits, not ") << bits;
}

SmallVector<Operation *> spv::findGPUModules(Operation *root) {
  SmallVector<Operation *> found;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<gpu::GPUModuleOp>(op))
      found.push_back(op);
    return isa<mlir::ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });
  return found;
}

Operation *spv::findConvertedModule(Operation *gpuModule) {
  for (auto scope : gpuModule->getRegion(0).getOps<mlir::ModuleOp>())
    if (auto all = scope.getOps<spv::ModuleOp>(); !all.empty())
      return *all.begin();
  return nullptr;
}

LogicalResult spv::checkKernelsAreOutlined(Operation *root) {
  WalkResult walk = root->walk([](gpu::LaunchOp launch) -> WalkResult {
    return emitError(launch.getLoc(),
                     "the body of 'gpu.launch' is not in a gpu.module; run "
                     "--gpu-kernel-outlining first");
  });
  return failure(walk.wasInterrupted());
}
