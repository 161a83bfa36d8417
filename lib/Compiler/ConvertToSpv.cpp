//===- ConvertToSpv.cpp - Chooses the lowering for a module ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "Pipeline.h"
#include "SelectKernels.h"
#include "SpvDialect/Conversion/GPUToSpv/Inputs.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {
#define GEN_PASS_DECL
#define GEN_PASS_DEF_CONVERTTOSPVPASS
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Compiler/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using spv::CompileOptions;
using spv::detail::Content;
using spv::detail::copyLoweringOptions;

namespace {
struct ConvertToSpvPass : spv::impl::ConvertToSpvPassBase<ConvertToSpvPass> {
  using Base::Base;

  template <typename To, typename From>
  friend To spv::detail::copyLoweringOptions(const From &);

  void getDependentDialects(DialectRegistry &registry) const override {
    spv::registerGPUToSpvDependencies(registry);
  }

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }

  LogicalResult convert(ModuleOp module);
  LogicalResult convertKernels(ModuleOp module, const CompileOptions &options);
};
} // namespace

LogicalResult ConvertToSpvPass::convert(ModuleOp module) {
  auto options = copyLoweringOptions<CompileOptions>(*this);
  options.indexBitwidth = indexBitwidth;
  options.gpuModule = gpuModule;
  if (failed(spv::detail::checkOptions(module.getContext(), options)))
    return failure();
  FailureOr<Content> content = spv::detail::classify(module, options);
  if (failed(content))
    return failure();
  if (*content == Content::GPU)
    return convertKernels(module, options);
  OpPassManager stages(ModuleOp::getOperationName());
  spv::detail::addLowering(stages, *content, options);
  return runPipeline(stages, module);
}

LogicalResult ConvertToSpvPass::convertKernels(ModuleOp module,
                                               const CompileOptions &options) {
  SmallVector<Operation *> gpuModules = spv::findGPUModules(module);
  if (!options.gpuModule.empty())
    llvm::erase_if(gpuModules, [&](Operation *op) {
      return SymbolTable::getSymbolName(op) != options.gpuModule;
    });
  if (gpuModules.empty())
    return emitError(module.getLoc(), "the input holds no gpu.module called @")
           << options.gpuModule;
  spv::renameSharedKernels(gpuModules);
  FailureOr<SmallVector<Operation *>> selected = spv::detail::selectGPUModules(
      gpuModules, spv::detail::getSelection(options));
  if (failed(selected))
    return failure();

  auto own = copyLoweringOptions<spv::ConvertGPUToSpvPassOptions>(options);
  own.indexBitwidth = options.indexBitwidth;
  OpPassManager stages(ModuleOp::getOperationName());
  OwningOpRef<ModuleOp> kernels =
      spv::detail::prepareGPUModules(stages, *selected, own);
  if (!kernels)
    return failure();
  // The kernels replace everything else, host code included.
  module.getBodyRegion().takeBody(kernels->getBodyRegion());
  module->setDiscardableAttrs((*kernels)->getDiscardableAttrDictionary());
  module->setLoc(kernels->getLoc());
  return runPipeline(stages, module);
}

FailureOr<Content> spv::detail::classify(mlir::ModuleOp module,
                                         const CompileOptions &options) {
  if (module.getContext()->getLoadedDialect("gpu") &&
      failed(checkKernelsAreOutlined(module)))
    return failure();
  if (!options.gpuModule.empty() || !findGPUModules(module).empty())
    return Content::GPU;
  WalkResult walk = module.walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<spv::ModuleOp>(op))
      return WalkResult::interrupt();
    return isa<mlir::ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });
  if (walk.wasInterrupted())
    return Content::Spv;
  if (module.getContext()->getLoadedDialect("func"))
    if (auto advice = explainMissingKernels(module))
      return emitError(advice->first, advice->second);
  return Content::LLVM;
}

void spv::detail::addLowering(OpPassManager &manager, Content content,
                              const CompileOptions &options) {
  switch (content) {
  case Content::LLVM:
    return manager.addPass(createConvertLLVMToSpvPass(options));
  case Content::GPU:
    return buildPipeline(manager, options);
  case Content::Spv:
    addSelection(manager, getSelection(options));
    InferRequirementsPassOptions inference;
    inference.targetEnv = options.targetEnv;
    return manager.addPass(createInferRequirementsPass(inference));
  }
}

void spv::buildPipeline(OpPassManager &manager, const CompileOptions &options) {
  auto own = copyLoweringOptions<ConvertToSpvPassOptions>(options);
  own.indexBitwidth = options.indexBitwidth;
  own.gpuModule = options.gpuModule;
  manager.addPass(createConvertToSpvPass(own));
}

void spv::registerConvertToSpv() { registerCompilerPasses(); }
