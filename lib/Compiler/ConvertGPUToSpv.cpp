//===- ConvertGPUToSpv.cpp - Lowering each gpu.module ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MatrixFallback.h"
#include "Pipeline.h"
#include "SelectKernels.h"
#include "SpvDialect/Conversion/GPUToSpv/Inputs.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CONVERTGPUTOSPVPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using Options = spv::ConvertGPUToSpvPassOptions;

void spv::registerGPUToSpvDependencies(DialectRegistry &registry) {
  registerDeviceDialects(registry);
  detail::registerLoweringDialects(registry);
}

void spv::loadGPUToSpvDependencies(MLIRContext *context) {
  DialectRegistry dependencies;
  registerGPUToSpvDependencies(dependencies);
  for (StringRef name : dependencies.getDialectNames())
    dependencies.getDialectAllocator(name)(context);
}

/// Does what `extractKernels` does, for the selected kernels only.
static OwningOpRef<ModuleOp> extractSelected(ArrayRef<Operation *> gpuModules,
                                             const Options &options,
                                             bool isVulkan) {
  spv::KernelSelection selection = spv::detail::getSelection(options, isVulkan);
  if (selection.keepsEverything())
    return spv::extractKernels(gpuModules, isVulkan);
  // The extraction may refuse a kernel, so the others must be gone before it.
  Block copies;
  for (Operation *module : gpuModules) {
    copies.push_back(module->clone());
    spv::detail::selectGPUKernels(&copies.back(), selection);
  }
  OwningOpRef<ModuleOp> kernels = spv::extractKernels(
      llvm::to_vector(llvm::make_pointer_range(copies)), isVulkan);
  // Only now is it known which exports of a library the kernels use.
  if (kernels && selection.onlyKernels)
    spv::detail::selectGPUKernels(*kernels, selection);
  return kernels;
}

OwningOpRef<ModuleOp>
spv::detail::prepareGPUModules(OpPassManager &manager,
                               ArrayRef<Operation *> gpuModules,
                               const Options &options) {
  auto getSpelling = [&](Operation *module) {
    return options.targetEnv.empty() ? getGPUTargetEnv(module)
                                     : options.targetEnv;
  };
  Operation *first = gpuModules.front();
  spvk::TargetAttr stated = findTarget(first, getSpelling(first), "opencl");
  if (!stated)
    return nullptr;
  const TargetEnv &target = stated.getValue();
  auto getIndexBitwidth = [&](Operation *module) {
    return options.indexBitwidth ? options.indexBitwidth
                                 : getDefaultIndexBitwidth(module, target);
  };
  unsigned indexBitwidth = getIndexBitwidth(first);
  if (failed(checkIndexBitwidth(indexBitwidth, first->getLoc())))
    return nullptr;
  for (Operation *module : gpuModules.drop_front()) {
    if (getSpelling(module) != target.getSpelling() ||
        getIndexBitwidth(module) != indexBitwidth) {
      emitError(module->getLoc(), "this gpu.module has another target than the "
                                  "first; pick one with --module=NAME");
      return nullptr;
    }
  }

  OwningOpRef<mlir::ModuleOp> kernels =
      extractSelected(gpuModules, options, target.isVulkan());
  if (!kernels)
    return nullptr;
  (*kernels)->setAttr(spvk::kTarget.name, stated);
  addGPUFrontEnd(manager, *kernels, indexBitwidth, options.optimize);
  auto rest = copyLoweringOptions<LLVMToSpvOptions>(options);
  rest.targetEnv.clear();
  rest.entries.clear();
  if (options.stopAtLLVM)
    return kernels;
  if (failed(addKernelLowering(manager, *kernels, rest)))
    return nullptr;
  addMatrixFallback(manager, *kernels, target, gpuModules, options);
  return kernels;
}

OwningOpRef<ModuleOp> spv::compileGPUModules(ArrayRef<Operation *> gpuModules,
                                             const Options &options) {
  MLIRContext *context = gpuModules.front()->getContext();
  loadGPUToSpvDependencies(context);
  PassManager manager(context, mlir::ModuleOp::getOperationName());
  manager.enableVerifier(false);
  Block copies;
  SmallVector<Operation *> renamed(gpuModules);
  if (renamed.size() > 1) {
    for (Operation *&module : renamed) {
      // A copy is outside the modules that may name its target.
      StringAttr target = StringAttr::get(context, getGPUTargetEnv(module));
      module = module->clone();
      module->setAttr(kTargetEnvAttrName, target);
      copies.push_back(module);
    }
    renameSharedKernels(renamed);
  }
  FailureOr<SmallVector<Operation *>> selected =
      detail::selectGPUModules(renamed, detail::getSelection(options));
  if (failed(selected))
    return nullptr;
  OwningOpRef<mlir::ModuleOp> kernels =
      detail::prepareGPUModules(manager, *selected, options);
  if (!kernels || failed(manager.run(*kernels)))
    return nullptr;
  return kernels;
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
    : spv::impl::ConvertGPUToSpvPassBase<ConvertGPUToSpvPass> {
  using Base::Base;

  template <typename To, typename From>
  friend To spv::detail::copyLoweringOptions(const From &);

  void getDependentDialects(DialectRegistry &registry) const override {
    spv::registerGPUToSpvDependencies(registry);
  }

  void runOnOperation() override {
    ModuleOp root = getOperation();
    if (failed(spv::checkKernelsAreOutlined(root)))
      return signalPassFailure();
    DenseSet<StringAttr> referenced = getReferencedModules(root);
    auto options = spv::detail::copyLoweringOptions<Options>(*this);
    options.indexBitwidth = indexBitwidth;
    options.stopAtLLVM = stopAtLLVM;
    SmallVector<Operation *> all = spv::findGPUModules(root);
    if (all.empty())
      if (auto advice = spv::explainMissingKernels(root))
        emitWarning(advice->first, advice->second);
    FailureOr<SmallVector<Operation *>> selected =
        spv::detail::selectGPUModules(all, spv::detail::getSelection(options));
    if (failed(selected))
      return signalPassFailure();
    DenseSet<Operation *> wanted(llvm::from_range, *selected);
    for (Operation *op : all) {
      auto module = cast<gpu::GPUModuleOp>(op);
      bool isReferenced = referenced.contains(module.getSymNameAttr());
      // Each module is compiled alone here, so no kernel uses a library.
      if (!wanted.contains(op) ||
          (options.onlyKernels &&
           llvm::none_of(*module.getBody(), [](Operation &symbol) {
             return gpu::GPUDialect::isKernel(&symbol);
           }))) {
        if (!isReferenced)
          module.erase();
      } else if (!spv::findConvertedModule(module) &&
                 failed(convert(module, isReferenced, options))) {
        return signalPassFailure();
      }
    }
  }

  LogicalResult convert(gpu::GPUModuleOp module, bool isReferenced,
                        const Options &options) {
    OpPassManager stages(ModuleOp::getOperationName());
    OwningOpRef<ModuleOp> lowered =
        spv::detail::prepareGPUModules(stages, module.getOperation(), options);
    if (!lowered)
      return failure();
    // A nested pipeline runs only inside the pass's op.
    getOperation().push_back(*lowered);
    LogicalResult outcome = runPipeline(stages, *lowered);
    (*lowered)->remove();
    if (failed(outcome))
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
