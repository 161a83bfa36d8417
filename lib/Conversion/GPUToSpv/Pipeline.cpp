//===- Pipeline.cpp - The order of the stages for GPU kernels -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUToSpv/Pipeline.h"

#include "ExtractKernels.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"
#include "UpstreamAttributes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CONVERTGPUTOSPVPASS
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using Options = spv::ConvertGPUToSpvPassOptions;

static void buildPipeline(OpPassManager &manager, const Options &options,
                          ModuleOp input) {
  // The stages for a dialect that the input lacks are left out.
  llvm::SmallDenseSet<StringRef> dialects;
  bool hasComputedSizes = false;
  input.walk([&](Operation *op) {
    dialects.insert(op->getName().getDialectNamespace());
    hasComputedSizes |=
        isa<memref::AllocOp, memref::AllocaOp>(op) && op->getNumOperands();
  });

  // Dead code goes first, so that nothing in it is refused.
  manager.addPass(createSymbolDCEPass());
  manager.addPass(spv::createCheckDeviceCodePass());
  if (dialects.contains("index"))
    manager.addPass(spv::createLowerDeviceIndicesPass({options.indexBitwidth}));
  // Affine ops are valid only where their symbols are.
  if (dialects.contains("affine"))
    manager.addPass(spv::createLowerDeviceAffinePass());
  manager.addPass(spv::createInlineDeviceFunctionsPass());
  // The size of an allocation must be a constant.
  if (hasComputedSizes)
    manager.addPass(spv::createSimplifyDeviceCodePass());
  // An allocation in a loop may need a barrier.
  manager.addPass(spv::createLowerAllocationsPass());
  // Upstream takes shuffles for pure, and would merge them across branches.
  manager.addPass(spv::createLowerCollectivesPass());
  manager.addPass(spv::createLowerGPUPrintfPass());
  if (dialects.contains("complex"))
    manager.addPass(spv::createLowerDeviceComplexPass());
  // These three leave scalar and elementwise math for the next.
  manager.addPass(spv::createLowerDeviceVectorsPass());
  manager.addPass(spv::createEmulateSmallFloatsPass());
  manager.addPass(spv::createLowerDeviceMathPass());
  manager.addPass(spv::createExpandViewsPass());
  if (options.optimize) {
    manager.addPass(spv::createSimplifyDeviceCodePass());
    manager.addPass(createCSEPass());
    // Ranges come from structured loops.
    manager.addPass(spv::createNarrowByRangePass({options.indexBitwidth}));
  }
  manager.addPass(spv::createConvertDeviceCodePass({options.indexBitwidth}));

  manager.addPass(spv::createSplitAggregatesPass());
  manager.addPass(spv::createAssignAddressSpacesPass());
  manager.addPass(spv::createPackSubByteElementsPass());
  if (options.optimize) {
    manager.addPass(spv::createTuneAccessesPass());
    manager.addPass(spv::createNarrowIndicesPass());
    manager.addPass(spv::createRelaxBarriersPass());
  }
  if (!options.stopAtLLVM)
    manager.addPass(spv::createConvertLLVMToSpvPass(
        {options.targetEnv, options.debugFormat, options.optimize,
         options.buffers, options.reflect}));
}

/// The first of the module's targets that is SPIR-V's, or null.
static Attribute findTarget(Operation *gpuModule) {
  if (ArrayAttr targets = cast<gpu::GPUModuleOp>(gpuModule).getTargetsAttr())
    for (Attribute target : targets)
      if (isa<spv::TargetAttr>(target) || describeUpstreamTarget(target))
        return target;
  return nullptr;
}

std::string spv::getGPUTargetEnv(Operation *gpuModule, Attribute target) {
  if (!target)
    target = findTarget(gpuModule);
  if (auto own = dyn_cast_or_null<TargetAttr>(target); own && own.getEnv())
    return own.getEnv().str();
  if (std::optional<std::string> upstream = describeUpstreamTarget(target))
    return *upstream;
  for (Operation *op = gpuModule; op; op = op->getParentOp()) {
    if (auto own = op->getAttrOfType<StringAttr>(kTargetAttrName))
      return own.str();
    if (auto upstream = describeUpstreamTarget(op->getAttr("spirv.target_env")))
      return *upstream;
  }
  return hasUpstreamABI(gpuModule) ? "vulkan" : "opencl";
}

/// `options`, with what they leave open filled in from the module.
static FailureOr<Options> complete(Options options, Operation *gpuModule) {
  if (options.targetEnv.empty())
    options.targetEnv = spv::getGPUTargetEnv(gpuModule);
  auto target = spv::TargetEnv::parse(options.targetEnv, gpuModule);
  if (!target)
    return failure();

  auto own = dyn_cast_or_null<spv::TargetAttr>(findTarget(gpuModule));
  if (!options.indexBitwidth && own)
    options.indexBitwidth = own.getIndexBitwidth();
  if (!options.indexBitwidth)
    options.indexBitwidth = target->getApi() == spv::TargetEnv::Api::Vulkan &&
                                    hasUpstreamABI(gpuModule)
                                ? 32
                                : 64;
  if (options.indexBitwidth != 32 && options.indexBitwidth != 64)
    return emitError(gpuModule->getLoc(), "an index has 32 or 64 bits, not ")
           << options.indexBitwidth;
  return options;
}

static OwningOpRef<ModuleOp>
compile(ArrayRef<Operation *> gpuModules, const Options &given,
        function_ref<LogicalResult(PassManager &, ModuleOp)> run) {
  FailureOr<Options> options;
  for (Operation *module : gpuModules) {
    FailureOr<Options> own = complete(given, module);
    if (failed(own))
      return nullptr;
    if (succeeded(options) && (own->targetEnv != options->targetEnv ||
                               own->indexBitwidth != options->indexBitwidth)) {
      emitError(module->getLoc(), "this gpu.module has another target than the "
                                  "first; pick one with --module=NAME");
      return nullptr;
    }
    options = own;
  }

  spv::TargetEnv target =
      llvm::cantFail(spv::TargetEnv::parse(options->targetEnv));
  OwningOpRef<ModuleOp> result = extractKernels(
      gpuModules, target.getApi() == spv::TargetEnv::Api::Vulkan);
  if (!result)
    return nullptr;
  MLIRContext *context = result->getContext();
  (*result)->setAttr(kTargetAttrName,
                     StringAttr::get(context, options->targetEnv));
  PassManager manager(context, ModuleOp::getOperationName());
  manager.enableVerifier(false);
  buildPipeline(manager, *options, *result);
  if (failed(run(manager, *result)))
    return nullptr;
  return result;
}

OwningOpRef<ModuleOp> spv::compileGPUModules(ArrayRef<Operation *> gpuModules,
                                             const Options &options) {
  loadGPUToSpvDependencies(gpuModules.front()->getContext());
  return compile(gpuModules, options, [](PassManager &manager, auto module) {
    return manager.run(module);
  });
}

OwningOpRef<ModuleOp> spv::compileGPUModules(
    ArrayRef<Operation *> gpuModules, const Options &options,
    function_ref<LogicalResult(OpPassManager &, mlir::ModuleOp)> run) {
  return compile(gpuModules, options, run);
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

/// The outermost names in the symbol references of host code.
static DenseSet<StringAttr> getReferencedModules(Operation *root) {
  DenseSet<StringAttr> names;
  AttrTypeWalker walker;
  walker.addWalk(
      [&](SymbolRefAttr symbol) { names.insert(symbol.getRootReference()); });
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<gpu::GPUModuleOp, spv::ModuleOp>(op))
      return WalkResult::skip();
    walker.walk(op->getAttrDictionary());
    return WalkResult::advance();
  });
  return names;
}

namespace {
struct ConvertGPUToSpvPass
    : Stage<spv::impl::ConvertGPUToSpvPassBase<ConvertGPUToSpvPass>> {
  using Stage::Stage;

  LogicalResult run(ModuleOp root) override {
    if (failed(spv::checkKernelsAreOutlined(root)))
      return failure();
    DenseSet<StringAttr> referenced = getReferencedModules(root);
    for (Operation *op : spv::findGPUModules(root)) {
      auto module = cast<gpu::GPUModuleOp>(op);
      if (!spv::findConvertedModule(module) &&
          failed(convert(module, referenced.contains(module.getSymNameAttr()))))
        return failure();
    }
    return success();
  }

  LogicalResult convert(gpu::GPUModuleOp module, bool isReferenced) {
    Options options = {targetEnv, indexBitwidth, debugFormat, optimize,
                       buffers,   reflect,       stopAtLLVM};
    OwningOpRef<ModuleOp> lowered =
        compile(module.getOperation(), options,
                [&](PassManager &stages, ModuleOp copy) {
                  // A nested pipeline runs only inside the pass's op.
                  getOperation().push_back(copy);
                  LogicalResult result = runPipeline(stages, copy);
                  copy->remove();
                  return result;
                });
    if (!lowered)
      return failure();

    Operation *result =
        stopAtLLVM ? lowered.release() : &lowered->getBody()->front();
    result->remove();
    SymbolTable::setSymbolName(result, module.getSymNameAttr());
    if (!isReferenced && !module.getTargetsAttr()) {
      OpBuilder(module).insert(result);
      module.erase();
    } else {
      // Outlining names a kernel and its module alike, so it needs a scope.
      auto scope = ModuleOp::create(module.getLoc());
      scope.push_back(result);
      module.getBody()->push_back(scope);
    }
    return success();
  }
};
} // namespace

void spv::registerGPUToSpvPipeline() { registerGPUToSpvPasses(); }
