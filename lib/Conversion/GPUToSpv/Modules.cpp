//===- Modules.cpp - Finding gpu.modules and their targets ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUToSpv/Inputs.h"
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

namespace {
/// A pass of upstream's that brings some ops nearer to a parallel loop.
struct Step {
  /// The start of the names of those ops.
  StringLiteral prefix;
  StringLiteral flags;
};
} // namespace

/// In the order in which they must run.
static constexpr Step kStepsToParallelLoops[] = {
    {"linalg.", " --convert-linalg-to-parallel-loops"},
    {"scf.forall", " --scf-forall-to-parallel"},
    {"affine.for", " --affine-parallelize --lower-affine"},
    {"affine.parallel", " --lower-affine"},
    {"scf.parallel", ""},
};

std::optional<std::pair<Location, std::string>>
spv::explainMissingKernels(Operation *root) {
  std::optional<Location> function, loop;
  bool isNeeded[std::size(kStepsToParallelLoops)] = {};
  bool hasTensors = false, hasTensorMath = false, hasSoftmax = false;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!function && isa<func::FuncOp>(op))
      function = op->getLoc();
    StringRef name = op->getName().getStringRef();
    hasSoftmax |= name == "linalg.softmax";
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>)) {
      hasTensors = true;
      if (op->hasTrait<OpTrait::Tensorizable>()) {
        hasTensorMath = true;
        name = "linalg.generic";
      }
    }
    for (auto [step, needed] : llvm::zip(kStepsToParallelLoops, isNeeded))
      if (name.starts_with(step.prefix)) {
        needed = true;
        loop = loop.value_or(op->getLoc());
      }
  });
  if (!function)
    return std::nullopt;
  std::string text = "the input has no gpu.module; ";
  if (!loop)
    return {{*function, text + "put the code for the device in a 'gpu.launch', "
                               "and run mlir-opt --gpu-kernel-outlining"}};

  if (hasSoftmax)
    text += "apply 'transform.structured.decompose_interface' to each softmax "
            "on tensors, and ";
  text += "make kernels first, for example with: mlir-opt";
  if (hasTensorMath)
    text += " --convert-elementwise-to-linalg";
  if (hasTensors)
    text += " --one-shot-bufferize=bufferize-function-boundaries";
  for (auto [step, needed] : llvm::zip(kStepsToParallelLoops, isNeeded))
    if (needed)
      text += step.flags;
  return {{*loop, text + " --gpu-map-parallel-loops "
                         "--convert-parallel-loops-to-gpu "
                         "--gpu-launch-sink-index-computations "
                         "--gpu-kernel-outlining"}};
}
