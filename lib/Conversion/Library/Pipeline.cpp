//===- Pipeline.cpp - What a shader's target makes of values --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Library/Passes.h"

#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {

static SmallVector<unsigned> getMissingWidths(const TargetEnv &target) {
  SmallVector<unsigned> missing;
  for (auto [width, capability] : {std::pair(8U, Capability::Int8),
                                   {16U, Capability::Int16},
                                   {64U, Capability::Int64}})
    if (!target.prefers(capability))
      missing.push_back(width);
  return missing;
}

bool preservesSpecialFloats(const TargetEnv &target, unsigned width) {
  constexpr auto kCapability = Capability::SignedZeroInfNanPreserve;
  // Vulkan 1.4 guarantees the capability, but not for double.
  if (width == 64 && target.getName() == "vulkan1.4")
    return target.requests(kCapability);
  return target.prefers(kCapability);
}

void buildShaderLegalizationPipeline(OpPassManager &manager,
                                     const TargetEnv &target) {
  bool hasIntegerDot = target.prefers(Capability::DotProductInputAll) &&
                       getMissingWidths(target).empty();
  // Expansions use any types and intrinsics.
  manager.addPass(createExpandInstructionsPass({hasIntegerDot}));
  buildLegalizeLLVMPipeline(manager, {target.prefers(Capability::Float16),
                                      /*maxVectorLength=*/4,
                                      target.allows(Capability::Float64)});
  // Legalization makes math of its own, as for half and for `sincos`.
  manager.addPass(createLinkLibraryPass({target.prefers(Capability::FMAKHR)}));
}

void buildShaderValuePipeline(OpPassManager &manager, const TargetEnv &target) {
  manager.addPass(createFuseProductsPass());
  manager.addPass(
      createKeepRoundingsPass({target.prefers(Capability::Float16) &&
                               !target.prefers(Capability::RoundingModeRTE)}));
  SmallVector<unsigned> unpreserved;
  for (unsigned width : {16, 32, 64})
    if (!preservesSpecialFloats(target, width))
      unpreserved.push_back(width);
  manager.addPass(createExpandSpecialFloatsPass({unpreserved}));

  SmallVector<unsigned> missing = getMissingWidths(target);
  // It may emit integers of any legal width.
  manager.addPass(createLowerShaderOperationsPass({missing}));
  if (!missing.empty())
    manager.addPass(createEmulateIntegersPass({missing}));
}

} // namespace mlir::spv
