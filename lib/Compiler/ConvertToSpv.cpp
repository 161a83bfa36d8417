//===- ConvertToSpv.cpp - Chooses the lowering for a module ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Conversion/GPUToSpv/Pipeline.h"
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

/// Copies the settings that the lowerings have in common.
template <typename To, typename From>
static To copySharedOptions(const From &from) {
  To to;
  to.targetEnv = from.targetEnv;
  to.debugFormat = from.debugFormat;
  to.optimize = from.optimize;
  to.buffers = from.buffers;
  to.reflect = from.reflect;
  to.indexBitwidth = from.indexBitwidth;
  return to;
}

namespace {
struct ConvertToSpvPass : spv::impl::ConvertToSpvPassBase<ConvertToSpvPass> {
  using Base::Base;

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
  // The generated options are protected, so a plain struct carries them out.
  auto options = copySharedOptions<CompileOptions>(
      spv::ConvertToSpvPassOptions{targetEnv, debugFormat, optimize, buffers,
                                   reflect, gpuModule, indexBitwidth});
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

  OwningOpRef<ModuleOp> lowered = spv::compileGPUModules(
      gpuModules, copySharedOptions<spv::ConvertGPUToSpvPassOptions>(options),
      [&](OpPassManager &stages, ModuleOp copy) {
        // A nested pipeline runs only inside the pass's op.
        module.push_back(copy);
        LogicalResult result = runPipeline(stages, copy);
        copy->remove();
        return result;
      });
  if (!lowered)
    return failure();
  module.getBodyRegion().takeBody(lowered->getBodyRegion());
  module->setDiscardableAttrs((*lowered)->getDiscardableAttrDictionary());
  return success();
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
  return walk.wasInterrupted() ? Content::Spv : Content::LLVM;
}

void spv::detail::addLowering(OpPassManager &manager, Content content,
                              const CompileOptions &options) {
  switch (content) {
  case Content::LLVM:
    return manager.addPass(createConvertLLVMToSpvPass(options));
  case Content::GPU:
    return buildPipeline(manager, options);
  case Content::Spv:
    InferRequirementsPassOptions inference;
    inference.targetEnv = options.targetEnv;
    return manager.addPass(createInferRequirementsPass(inference));
  }
}

void spv::buildPipeline(OpPassManager &manager, const CompileOptions &options) {
  auto own = copySharedOptions<ConvertToSpvPassOptions>(options);
  own.gpuModule = options.gpuModule;
  manager.addPass(createConvertToSpvPass(own));
}

void spv::registerConvertToSpv() { registerCompilerPasses(); }
