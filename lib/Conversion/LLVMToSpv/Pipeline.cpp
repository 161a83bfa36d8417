//===- Pipeline.cpp - The order of the lowering's stages ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"

#include "SpvDialect/Conversion/Builtins/Passes.h"
#include "SpvDialect/Conversion/CleanUp/Passes.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Conversion/KernelABI/Passes.h"
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h"
#include "SpvDialect/Conversion/Library/Passes.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"
#include "SpvDialect/Conversion/Structurize/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {

#define GEN_PASS_DEF_CONVERTLLVMTOSPVPASS
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

static void addKernelStages(OpPassManager &manager, const TargetEnv &target,
                            const LLVMToSpvOptions &options, bool nativeHalf) {
  LegalizeOptions legal;
  legal.nativeHalf = nativeHalf;
  legal.nativeDouble = target.allows(Capability::Float64);
  buildLegalizeLLVMPipeline(manager, legal);
  LinkLibraryPassOptions library;
  library.forOpenCL = true;
  manager.addPass(createLinkLibraryPass(library));
  if (!target.allows(Capability::GenericPointer))
    manager.addPass(createTagGenericPointersPass());
  manager.addPass(createDescribeKernelsPass({!options.reflect}));
  // Legalization makes aggregates of some arguments.
  manager.addPass(createPrepareKernelsPass());
}

static void addShaderStages(OpPassManager &manager, const TargetEnv &target,
                            const LLVMToSpvOptions &options, bool isFromHLSL) {
  // Most pointers and handles then lead straight to a kernel's argument.
  manager.addPass(createInlinePointerCallsPass());
  if (isFromHLSL)
    manager.addPass(createLocalizeHandlesPass());
  manager.addPass(createPromoteAllocasPass());
  if (isFromHLSL)
    manager.addPass(createLowerHLSLResourcesPass());
  buildShaderBuiltinsPipeline(manager, target);
  // Legalization emulates the atomics of LLVM, and not instruction calls.
  manager.addPass(createUnifyAtomicsPass({options.targetEnv}));
  manager.addPass(createExpandSeqCstPass());
  buildShaderLegalizationPipeline(manager, target);
  // Builtins that take a pointer have become loads and stores.
  manager.addPass(createPromoteAllocasPass());
  manager.addPass(createDescribeKernelsPass());
  manager.addPass(
      createLowerKernelArgumentsPass({options.targetEnv, options.buffers}));
  manager.addPass(createLowerWorkItemsPass());
  manager.addPass(createSplitAccessesPass({options.optimize}));
  // A debugger shows each argument by the name of its variable.
  bool shareViews =
      options.optimize && options.debugFormat == DebugFormat::None;
  manager.addPass(createLowerPointersPass({options.targetEnv, shareViews}));
  // Offsets have 32 bits, and emulated integers could not be narrowed.
  if (options.optimize) {
    manager.addPass(createNarrowIndicesPass());
    manager.addPass(createSeparateOffsetsPass());
  }
  buildShaderValuePipeline(manager, target);
}

static DebugFormat chooseDebugFormat(const TargetEnv &target) {
  if (target.getApi() != TargetEnv::Api::Vulkan)
    return DebugFormat::OpenCL;
  bool isAllowed = target.getMaxVersion() >= Version::V1_6 ||
                   target.allows(Extension::SPV_KHR_non_semantic_info);
  return isAllowed ? DebugFormat::NonSemantic : DebugFormat::Lines;
}

static void buildPipeline(OpPassManager &manager, const TargetEnv &target,
                          const LLVMToSpvOptions &options, bool isFromHLSL) {
  bool isShader = target.getApi() == TargetEnv::Api::Vulkan;
  bool nativeHalf = target.prefers(Capability::Float16);

  // Only its entry points tell which of HLSL's code is alive.
  if (isFromHLSL)
    manager.addPass(createPrepareHLSLPass());
  // Dead code goes first, so that nothing in it is refused.
  manager.addPass(createResolveCallsPass());
  manager.addPass(createDropConvergenceTokensPass({/*leaveMarkers=*/isShader}));
  // Builtins are told apart by the types of their handles.
  manager.addPass(createRetypeHandlesPass());
  // Builtins need the types of the source, and expand to any LLVM operation.
  manager.addPass(createResolveBuiltinsPass({nativeHalf}));
  // This adds traps, which the next two passes must see.
  if (isShader)
    manager.addPass(createGuardMatricesPass());
  // These look for barriers, and may add to a kernel what any stage removes.
  manager.addPass(createRaiseTrapsPass());
  manager.addPass(createScheduleBarriersPass({/*subgroupsMeet=*/!isShader}));
  // The barrier that this adds comes before every trap, and needs no schedule.
  manager.addPass(createInitializeWorkgroupMemoryPass());
  if (isShader)
    addShaderStages(manager, target, options, isFromHLSL);
  else
    addKernelStages(manager, target, options, nativeHalf);
  if (options.optimize)
    manager.addPass(createCleanUpPass());
  manager.addPass(createSplitBranchesPass());
  manager.addPass(createTranslateToSpvPass(
      {options.targetEnv, options.debugFormat, options.optimize}));
  if (isShader) {
    // The structurizer's selectors would hide which branches are uniform.
    manager.addPass(createAnalyzeUniformityPass(
        {target.allows(Extension::SPV_KHR_maximal_reconvergence)}));
    manager.addPass(createStructurizePass());
  }
  manager.addPass(createInferRequirementsPass());
}

llvm::cl::ValuesClass getDebugFormatValues() {
  return llvm::cl::values(
      clEnumValN(DebugFormat::None, "none", "Nothing"),
      clEnumValN(DebugFormat::Lines, "lines", "Names and lines"),
      clEnumValN(DebugFormat::OpenCL, "opencl", "Also OpenCL.DebugInfo.100"),
      clEnumValN(DebugFormat::NonSemantic, "nonsemantic",
                 "Also NonSemantic.Shader.DebugInfo.100"),
      clEnumValN(DebugFormat::Auto, "auto", "The most that the target takes"));
}

namespace {

struct ConvertLLVMToSpvPass
    : impl::ConvertLLVMToSpvPassBase<ConvertLLVMToSpvPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<LLVM::LLVMDialect, SpvDialect>();
    registerLibraryDependencies(registry);
  }

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    LLVMToSpvOptions options = {targetEnv, debugFormat, optimize, buffers,
                                reflect};
    if (options.targetEnv.empty()) {
      auto stated = module->getAttrOfType<StringAttr>("spv.target_env");
      options.targetEnv = stated           ? stated.str()
                          : isHLSL(module) ? "vulkan"
                                           : "opencl";
    }
    std::optional<TargetEnv> target =
        TargetEnv::parse(options.targetEnv, module);
    if (!target || failed(checkBufferMode(options.buffers, module.getLoc())))
      return signalPassFailure();
    if (options.debugFormat == DebugFormat::Auto)
      options.debugFormat = chooseDebugFormat(*target);
    if (options.debugFormat == DebugFormat::OpenCL &&
        target->getApi() == TargetEnv::Api::Vulkan) {
      emitError(
          module.getLoc(),
          "Vulkan has no OpenCL.DebugInfo.100; use debug-info=nonsemantic");
      return signalPassFailure();
    }

    if (isHLSL(module) && target->getApi() != TargetEnv::Api::Vulkan) {
      emitError(
          module.getLoc(),
          "the module's triple is for Vulkan, so it cannot be compiled for '")
          << options.targetEnv << "'; choose a vulkan target";
      return signalPassFailure();
    }

    OpPassManager stages(mlir::ModuleOp::getOperationName());
    buildPipeline(stages, *target, options, isHLSL(module));
    if (failed(runPipeline(stages, module)))
      signalPassFailure();
  }
};

} // namespace

void registerLLVMToSpvPipeline() {
  registerBuiltinsPasses();
  registerCleanUpPasses();
  registerHLSLStages();
  registerKernelABIStages();
  registerLogicalPointersStages();
  registerLLVMToSpvPasses();
  registerStructurizePasses();
}

} // namespace mlir::spv
