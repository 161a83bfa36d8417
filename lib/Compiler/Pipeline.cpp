//===- Pipeline.cpp - Every pass of a lowering, in order ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A front end brings its input to the kernel IR. All input then takes one way:
//
//   front end -> common -> OpenCL or Vulkan -> translation
//
// A comment gives the reason wherever the order matters for more than the forms
// that a pass needs. Legalization counts as one step here, since the math
// library runs it on its own code too; Legalize.cpp lists its parts.
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"

#include "SelectKernels.h"
#include "SpvDialect/Conversion/AMDGPU/Passes.h"
#include "SpvDialect/Conversion/Builtins/Passes.h"
#include "SpvDialect/Conversion/DeviceLibraries/Passes.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Conversion/NVPTX/Passes.h"
#include "SpvDialect/Conversion/PTX/Passes.h"
#include "SpvDialect/Conversion/Vendor/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"
#include "SpvDialect/Transforms/Structurize/Passes.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "SpvDialect/Transforms/Warps/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::spv {

//===----------------------------------------------------------------------===//
// Front ends
//===----------------------------------------------------------------------===//

static void addVendorIntrinsics(OpPassManager &manager, Vendor vendor,
                                unsigned literalSpace) {
  // Each of these leaves calls for those after it.
  if (vendor == Vendor::NVPTX)
    manager.addPass(createLowerPTXPass());
  manager.addPass(createLowerDeviceLibrariesPass({literalSpace}));
  manager.addPass(vendor == Vendor::NVPTX ? createLowerNVPTXPass()
                                          : createLowerAMDGPUPass());
}

void detail::addGPUFrontEnd(OpPassManager &manager, mlir::ModuleOp kernels,
                            unsigned indexBitwidth, bool optimize) {
  // Kernels that upstream has lowered for a vendor are LLVM IR in all but name.
  if (findVendor(kernels) != Vendor::None)
    return;
  // The stages for a dialect that the input lacks are left out.
  llvm::SmallDenseSet<StringRef> dialects;
  bool hasComputedSizes = false;
  kernels.walk([&](Operation *op) {
    dialects.insert(op->getName().getDialectNamespace());
    hasComputedSizes |=
        isa<memref::AllocOp, memref::AllocaOp>(op) && op->getNumOperands();
  });
  // Dead code goes first, so that nothing in it is refused.
  manager.addPass(createSymbolDCEPass());
  Vendor vendor = dialects.contains("nvvm")    ? Vendor::NVPTX
                  : dialects.contains("rocdl") ? Vendor::AMDGPU
                                               : Vendor::None;
  if (vendor != Vendor::None)
    manager.addPass(createConvertVendorDialectsPass());
  manager.addPass(createCheckDeviceCodePass());
  if (dialects.contains("index"))
    manager.addPass(createLowerDeviceIndicesPass({indexBitwidth}));
  // Affine ops are valid only where their symbols are, so not once inlined.
  if (dialects.contains("affine"))
    manager.addPass(createLowerDeviceAffinePass());
  manager.addPass(createInlineDeviceFunctionsPass());
  // The size of an allocation must be a constant.
  if (hasComputedSizes)
    manager.addPass(createSimplifyDeviceCodePass());
  // An allocation in a loop may need a barrier, which the next pass lowers.
  manager.addPass(createLowerAllocationsPass());
  // Upstream takes shuffles for pure, and would merge them across branches.
  manager.addPass(createLowerCollectivesPass());
  manager.addPass(createLowerGPUPrintfPass());
  // These three leave scalar and elementwise math for the pass after them.
  if (dialects.contains("complex"))
    manager.addPass(createLowerDeviceComplexPass());
  manager.addPass(createLowerDeviceVectorsPass());
  manager.addPass(createEmulateSmallFloatsPass());
  manager.addPass(createLowerDeviceMathPass());
  manager.addPass(createExpandViewsPass());
  if (optimize) {
    manager.addPass(createSimplifyDeviceCodePass());
    manager.addPass(createCSEPass());
    // Ranges come from structured loops, which the conversion flattens.
    manager.addPass(createNarrowByRangePass({indexBitwidth}));
  }
  manager.addPass(createConvertDeviceCodePass({indexBitwidth}));
  if (vendor != Vendor::None)
    addVendorIntrinsics(manager, vendor, kConstantSpace);
  // A memref's pointer is hidden in its descriptor until that is split.
  manager.addPass(createSplitAggregatesPass());
  manager.addPass(createAssignAddressSpacesPass({/*flatSpace=*/kPrivateSpace}));
  manager.addPass(createPackSubByteElementsPass());
  if (optimize) {
    manager.addPass(createTuneAccessesPass());
    manager.addPass(createNarrowIndicesPass());
  }
}

namespace {
/// A kind of LLVM IR, and the passes that it needs beyond those for SPIR.
struct FrontEnd {
  bool (*recognizes)(mlir::ModuleOp);
  bool isOnlyForVulkan = false;
  /// These run before all other passes.
  void (*addFirst)(OpPassManager &) = [](OpPassManager &) {};
  /// These run once the calls are direct and the builtins are instructions.
  void (*addAfterBuiltins)(OpPassManager &) = [](OpPassManager &) {};
  /// These run on Vulkan, once each kernel has its own copy of the code that
  /// passes pointers and handles.
  void (*addAfterInlining)(OpPassManager &) = [](OpPassManager &) {};
};
} // namespace

template <Vendor Which>
static constexpr FrontEnd kVendorFrontEnd = {
    [](mlir::ModuleOp module) { return findVendor(module) == Which; },
    /*isOnlyForVulkan=*/false,
    [](OpPassManager &manager) {
      manager.addPass(createConvertVendorDialectsPass());
      manager.addPass(createPrepareVendorKernelsPass());
      // This also drops dead code, so that nothing in it is refused.
      manager.addPass(createTrapPanicsPass());
      // Code from -O0 keeps its pointers in variables, where none can be
      // traced.
      manager.addPass(createPromoteAllocasPass());
      addVendorIntrinsics(manager, Which, kVendorLiteralSpace);
      manager.addPass(createMapAddressSpacesPass());
    },
    [](OpPassManager &manager) {
      manager.addPass(createRefuseImportsPass());
      // Inline PTX with labels keeps its registers in variables.
      manager.addPass(createPromoteAllocasPass());
      manager.addPass(createResolveShortAddressesPass());
    }};

/// The first that recognizes a module takes it.
static constexpr FrontEnd kFrontEnds[] = {
    {isHLSL, /*isOnlyForVulkan=*/true,
     // Only its entry points tell which of HLSL's code is alive.
     [](OpPassManager &manager) { manager.addPass(createPrepareHLSLPass()); },
     [](OpPassManager &) {},
     [](OpPassManager &manager) {
       manager.addPass(createLocalizeHandlesPass());
       manager.addPass(createPromoteAllocasPass());
       manager.addPass(createLowerHLSLResourcesPass());
     }},
    kVendorFrontEnd<Vendor::NVPTX>,
    kVendorFrontEnd<Vendor::AMDGPU>,
    {hasFlatPointers, /*isOnlyForVulkan=*/false,
     [](OpPassManager &manager) {
       manager.addPass(createMapAddressSpacesPass());
       manager.addPass(createLowerDeviceLibrariesPass());
     }},
    // SPIR is the kernel IR's first form as it is, but it may call C's library.
    {[](mlir::ModuleOp) { return true; }, /*isOnlyForVulkan=*/false,
     [](OpPassManager &manager) {
       manager.addPass(createLowerDeviceLibrariesPass());
     }},
};

//===----------------------------------------------------------------------===//
// From the kernel IR to spv
//===----------------------------------------------------------------------===//

namespace {
/// Adds the passes for one module. It also turns the target into their options.
struct PipelineBuilder {
  void addCommon();
  void addOpenCL();
  void addVulkanBuiltins();
  void addVulkanMemory();
  void addVulkanValues();
  void addTranslation();

  void add(std::unique_ptr<Pass> pass) { manager.addPass(std::move(pass)); }
  LegalizeOptions getLegalizeOptions() const;
  SmallVector<unsigned> getMissingIntegerWidths() const;

  OpPassManager &manager;
  const FrontEnd &frontEnd;
  const TargetEnv &target;
  const LLVMToSpvOptions &options;
};
} // namespace

LegalizeOptions PipelineBuilder::getLegalizeOptions() const {
  LegalizeOptions legal;
  legal.nativeHalf = target.prefers(Capability::Float16);
  legal.nativeDouble = target.allows(Capability::Float64);
  if (target.isVulkan())
    legal.maxVectorLength = kMaxShaderLanes;
  return legal;
}

SmallVector<unsigned> PipelineBuilder::getMissingIntegerWidths() const {
  SmallVector<unsigned> missing;
  for (auto [width, capability] : {std::pair(8U, Capability::Int8),
                                   {16U, Capability::Int16},
                                   {64U, Capability::Int64}})
    if (!target.prefers(capability))
      missing.push_back(width);
  return missing;
}

void PipelineBuilder::addCommon() {
  // The next pass erases the lists of constructors.
  add(createOrderConstructorsPass());
  // Dead code goes first, so that nothing in it is refused.
  add(createResolveCallsPass());
  add(createPassDynamicSharedMemoryPass());
  add(createNameGenericArgumentsPass());
  add(createRecordInterfacePass());
  add(createDropConvergenceTokensPass({/*leaveMarkers=*/target.isVulkan()}));
  add(createRetypeHandlesPass());
  // Builtins are told apart by the types of the source, so before legalization.
  add(createResolveBuiltinsPass(
      {target.prefers(Capability::Float16),
       target.prefers(Capability::SubgroupShuffleINTEL),
       target.prefers(Capability::SubgroupBufferBlockIOINTEL)}));
  frontEnd.addAfterBuiltins(manager);
  add(createKeepLockstepPass());
  // Only a kernel's own barriers are relaxed, so this comes first.
  add(createInlineMeetingsPass());
  if (options.optimize) {
    // Address spaces tell the barriers which accesses are to buffers.
    add(createAssignAddressSpacesPass());
    add(createAlignAccessesPass());
    // Scheduling merges a kernel's barriers into one, so this comes before it.
    add(createRelaxBarriersPass());
  }
  // This adds traps, which the next two passes must see.
  if (target.isVulkan())
    add(createGuardMatricesPass());
  add(createRaiseTrapsPass({/*leaveMarkers=*/!target.isVulkan()}));
  add(createScheduleBarriersPass({/*subgroupsMeet=*/!target.isVulkan()}));
  add(createLowerWarpsPass());
  // The barrier that this adds comes before every trap, and needs no schedule.
  add(createInitializeWorkgroupMemoryPass());
}

void PipelineBuilder::addOpenCL() {
  buildLegalizeLLVMPipeline(manager, getLegalizeOptions());
  LinkLibraryPassOptions library;
  library.forOpenCL = true;
  add(createLinkLibraryPass(library));
  add(target.allows(Capability::GenericPointer)
          ? createGuardGenericAtomicsPass()
          : createTagGenericPointersPass());
  add(createDescribeKernelsPass({/*onlyIfNeeded=*/!options.reflect}));
  add(createDescribeWarpsPass());
  // Legalization makes aggregates of some arguments, so this comes after it.
  add(createPrepareKernelsPass());
  add(createAddCheckedEntriesPass());
  add(createAddVariableCopierPass());
}

void PipelineBuilder::addVulkanBuiltins() {
  // After these, most pointers and handles lead straight to a kernel's
  // argument.
  add(createInlinePointerCallsPass());
  frontEnd.addAfterInlining(manager);
  add(createPromoteAllocasPass());

  add(createRefuseQueuesPass());
  add(createLowerImagesPass({/*readsNeedFormat=*/!target.allows(
                                 Capability::StorageImageReadWithoutFormat),
                             /*writesNeedFormat=*/!target.allows(
                                 Capability::StorageImageWriteWithoutFormat)}));
  add(createLowerPrintfPass());
  add(createLowerGroupsPass(
      {/*useSubgroups=*/target.prefers(Capability::GroupNonUniformArithmetic),
       /*nativeRotate=*/target.prefers(Capability::GroupNonUniformRotateKHR)}));
  add(createLowerAsyncCopiesPass());
  // The lowering of groups reads the ids of subgroups, which this corrects.
  add(createCountLanesPass(
      {/*useBallot=*/target.prefers(Capability::GroupNonUniformBallot)}));
  // Legalization emulates LLVM's atomics, but not instructions.
  add(createUnifyAtomicsPass());
  add(createExpandSeqCstPass());
  add(createExpandInstructionsPass(
      {/*nativeIntegerDot=*/target.prefers(Capability::DotProductInputAll) &&
       getMissingIntegerWidths().empty()}));
  buildLegalizeLLVMPipeline(manager, getLegalizeOptions());
  // Legalization makes math of its own, as for half and for `sincos`.
  add(createLinkLibraryPass(
      {/*hasFusedMultiplyAdd=*/target.prefers(Capability::FMAKHR) &&
       target.covers(Capability::FMAKHR, 32) &&
       target.covers(Capability::FMAKHR, 64)}));
}

void PipelineBuilder::addVulkanMemory() {
  // Builtins that take a pointer have by now become loads and stores. This also
  // erases dead code, which must not make a kernel take addresses.
  add(createPromoteAllocasPass());
  // The lowering of pointers measures the memory, once it has laid that out.
  add(createDescribeKernelsPass(
      {/*onlyIfNeeded=*/false, /*measureMemory=*/false}));
  add(createDescribeWarpsPass());
  LowerKernelArgumentsPassOptions arguments;
  arguments.buffers = options.buffers;
  add(createLowerKernelArgumentsPass(arguments));
  add(createLowerWorkItemsPass());
  add(createSplitAccessesPass({/*widen=*/options.optimize}));
  if (options.optimize)
    add(createJoinAccessesPass());
  LowerPointersPassOptions pointers;
  // A debugger shows each argument by the name of its own variable.
  pointers.shareViews =
      options.optimize && options.debugFormat == DebugFormat::None;
  add(createLowerPointersPass(pointers));
  // Offsets have 32 bits by now, and emulated integers could not be narrowed.
  if (options.optimize) {
    add(createNarrowCountersPass());
    add(createNarrowIndicesPass());
    add(createSeparateOffsetsPass());
  }
}

void PipelineBuilder::addVulkanValues() {
  // The float passes need each value's way through memory, and LLVM's own ops.
  add(createFuseProductsPass());
  add(createKeepRoundingsPass(
      {/*halvesMayTruncate=*/target.prefers(Capability::Float16) &&
       !(target.prefers(Capability::RoundingModeRTE) &&
         target.covers(Capability::RoundingModeRTE, 16))}));
  SmallVector<unsigned> unpreserved;
  for (unsigned width : {16, 32, 64})
    if (!target.preservesSpecialFloats(width))
      unpreserved.push_back(width);
  add(createExpandSpecialFloatsPass({unpreserved}));
  add(createHoistLoopFencesPass());
  // This leaves `fmuladd`, which the next pass spells for shaders.
  add(createRespellConstantSumsPass());
  SmallVector<unsigned> missing = getMissingIntegerWidths();
  add(createLowerShaderOperationsPass({missing}));
  // Every pass above may emit the divisions that this keeps from drivers.
  if (!llvm::is_contained(missing, 64))
    add(createLowerLongDivisionPass());
  // Every pass before the emulation may emit integers of any legal width.
  if (!missing.empty())
    add(createEmulateIntegersPass({missing}));
}

void PipelineBuilder::addTranslation() {
  if (options.optimize)
    add(createCleanUpPass());
  // Folding uncovers patterns that drivers get wrong.
  if (target.isVulkan()) {
    add(createWidenShortOperationsPass());
    // This looks for idioms whose parts the next pass respells.
    add(createHideOperandsPass());
    add(createHideMisfoldedIntegersPass());
  }
  // Only now are the size of each loop and the number of writes known.
  if (options.optimize && target.isVulkan()) {
    add(createMarkReadOnlyBuffersPass());
    add(createHintUnrollingPass());
    add(createUnrollPartlyPass());
  }
  // The clean-up could join again what this splits.
  add(createSplitBranchesPass());
  TranslateToSpvPassOptions translation;
  translation.debugFormat = options.debugFormat;
  translation.optimize = options.optimize;
  add(createTranslateToSpvPass(translation));
  if (target.isVulkan()) {
    // The structurizer's selectors would hide which branches are uniform.
    add(createAnalyzeUniformityPass({/*requestReconvergence=*/target.allows(
        Extension::SPV_KHR_maximal_reconvergence)}));
    add(createStructurizePass());
  }
  add(createInferRequirementsPass());
}

static DebugFormat chooseDebugFormat(const TargetEnv &target) {
  if (!target.isVulkan())
    return DebugFormat::OpenCL;
  bool isAllowed = target.getMaxVersion() >= Version::V1_6 ||
                   target.allows(Extension::SPV_KHR_non_semantic_info);
  return isAllowed ? DebugFormat::NonSemantic : DebugFormat::Lines;
}

LogicalResult detail::addKernelLowering(OpPassManager &manager,
                                        mlir::ModuleOp module,
                                        LLVMToSpvOptions options) {
  const FrontEnd &frontEnd =
      *llvm::find_if(kFrontEnds, [&](const FrontEnd &each) {
        return each.recognizes(module);
      });
  spvk::TargetAttr stated =
      findTarget(module, options.targetEnv,
                 frontEnd.isOnlyForVulkan ? "vulkan" : "opencl");
  if (!stated || failed(checkBufferMode(options.buffers, module.getLoc())))
    return failure();
  const TargetEnv &target = stated.getValue();
  if (options.debugFormat == DebugFormat::Auto)
    options.debugFormat = chooseDebugFormat(target);
  if (options.debugFormat == DebugFormat::OpenCL && target.isVulkan())
    return emitError(
        module.getLoc(),
        "Vulkan has no OpenCL.DebugInfo.100; use debug-info=nonsemantic");
  if (frontEnd.isOnlyForVulkan && !target.isVulkan())
    return emitError(module.getLoc(), "the module's triple is for Vulkan, so "
                                      "it cannot be compiled for '")
           << target.getSpelling() << "'; choose a vulkan target";
  module->setAttr(spvk::kTarget.name, stated);

  PipelineBuilder builder = {manager, frontEnd, target, options};
  // This comes first, so that nothing that it drops is refused.
  addSelection(manager, getSelection(options, target.isVulkan()));
  frontEnd.addFirst(manager);
  builder.addCommon();
  if (target.isVulkan()) {
    builder.addVulkanBuiltins();
    builder.addVulkanMemory();
    builder.addVulkanValues();
  } else {
    builder.addOpenCL();
  }
  builder.addTranslation();
  return success();
}

void detail::registerLoweringDialects(DialectRegistry &registry) {
  registry.insert<SpvDialect, spvk::SpvkDialect>();
  registerLibraryDependencies(registry);
}

} // namespace mlir::spv
