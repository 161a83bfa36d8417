//===- Pipeline.cpp - The passes for builtins, as a target needs them -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {

void buildShaderBuiltinsPipeline(OpPassManager &manager,
                                 const TargetEnv &target) {
  manager.addPass(createRefuseQueuesPass());
  manager.addPass(createLowerImagesPass(
      {!target.allows(Capability::StorageImageReadWithoutFormat),
       !target.allows(Capability::StorageImageWriteWithoutFormat)}));
  manager.addPass(createLowerPrintfPass());
  manager.addPass(createLowerGroupsPass(
      {target.prefers(Capability::GroupNonUniformArithmetic),
       target.prefers(Capability::GroupNonUniformRotateKHR)}));
  manager.addPass(createLowerAsyncCopiesPass());
  manager.addPass(createCountLanesPass(
      {target.prefers(Capability::GroupNonUniformBallot)}));
}

#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"

void registerShaderBuiltins() { registerShaderBuiltinsPasses(); }

} // namespace mlir::spv
