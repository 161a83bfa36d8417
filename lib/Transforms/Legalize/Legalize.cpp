//===- Legalize.cpp - The order of the legalization passes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {

// Each pass may emit anything that a later one removes.
void buildLegalizeLLVMPipeline(OpPassManager &manager,
                               const LegalizeOptions &options) {
  auto [nativeHalf, maxVectorLength, nativeDouble] = options;

  manager.addPass(createMarkLegalFunctionsPass(
      {nativeHalf, maxVectorLength, nativeDouble}));
  manager.addPass(createExpandTrapsPass());
  // Freeze looks at the operations as they were written.
  manager.addPass(createExpandFreezePass());
  // The compare-exchange loops use intrinsics.
  manager.addPass(createExpandAtomicsPass());
  manager.addPass(createExpandIntrinsicsPass());
  // From here on no pass accesses memory, so values can change type freely.
  manager.addPass(createLegalizeMemoryTypesPass(
      {nativeHalf, maxVectorLength, nativeDouble}));
  // Emulation leaves vectors and bitcasts of integers.
  manager.addPass(createLegalizeFloatsPass({nativeHalf, nativeDouble}));
  // A bitcast needs the lanes that the next pass takes apart.
  manager.addPass(createExpandBitcastsPass({maxVectorLength}));
  // The integer passes see only scalars.
  manager.addPass(createLegalizeVectorsPass({maxVectorLength}));
  manager.addPass(createExpandWideArithmeticPass());
  manager.addPass(createLegalizeIntegersPass());
  manager.addPass(createLegalizeBooleansPass());
  manager.addPass(
      createVerifyLegalLLVMPass({nativeHalf, maxVectorLength, nativeDouble}));
}

#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"

namespace {
struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<bool> nativeHalf{*this, "native-half",
                          llvm::cl::desc("The target has half values")};
  Option<unsigned> maxVectorLength{
      *this, "max-vector-length",
      llvm::cl::desc("The length of the target's longest vector"),
      llvm::cl::init(LegalizeOptions().maxVectorLength)};
  Option<bool> nativeDouble{*this, "native-double",
                            llvm::cl::desc("The target has double values"),
                            llvm::cl::init(true)};
};
} // namespace

void registerLegalizeLLVMPipeline() {
  registerLegalizePasses();
  PassPipelineRegistration<PipelineOptions>(
      "legalize-llvm", "Leaves only the types and operations that SPIR-V has",
      [](OpPassManager &manager, const PipelineOptions &options) {
        buildLegalizeLLVMPipeline(manager,
                                  {options.nativeHalf, options.maxVectorLength,
                                   options.nativeDouble});
      });
}

} // namespace mlir::spv
