//===- Pipeline.cpp - Every pass on a host program, in order --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/AsyncToLLVM/AsyncToLLVM.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Async/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::spv {
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

/// Leaves the kernels as binaries, which no pass on host code can change.
static void addKernelPasses(OpPassManager &manager,
                            const spv::AttachHostTargetPassOptions &options) {
  // Dead code goes first, so that nothing in it is refused.
  manager.addPass(createSymbolDCEPass());
  manager.addPass(spv::createPrepareHostCodePass());
  manager.addPass(createConvertBufferizationToMemRefPass());
  manager.addPass(createGpuLaunchSinkIndexComputationsPass());
  manager.addPass(createGpuKernelOutliningPass());
  // Outlining copies the functions that kernels call, and leaves the originals.
  manager.addPass(createSymbolDCEPass());
  manager.addPass(spv::createAttachHostTargetPass(options));
  manager.addPass(createGpuModuleToBinaryPass());
}

/// Leaves ops that each have a conversion to the LLVM dialect.
static void addHostPasses(OpPassManager &manager, StringRef targetEnv) {
  // This leaves copies, which the runtime must make.
  manager.addPass(memref::createExpandReallocPass());
  manager.addPass(spv::createPlaceBuffersPass());
  manager.addPass(spv::createLowerHostGPUOpsPass({targetEnv.str()}));

  manager.addPass(createLowerAffinePass());
  manager.addPass(createAsyncFuncToAsyncRuntimePass());
  manager.addPass(createAsyncToAsyncRuntimePass());
  manager.addPass(createAsyncRuntimeRefCountingPass());
  manager.addPass(createConvertAsyncToLLVMPass());

  manager.addPass(spv::createLowerHostVectorsPass());
  // Upstream has no arithmetic on small floats without a library of its own.
  manager.addPass(spv::createEmulateSmallFloatsPass());
  manager.addPass(spv::createPackHostElementsPass());
  manager.addPass(memref::createExpandOpsPass());
  manager.addPass(memref::createExpandStridedMetadataPass());
  // The lowerings of transfers and of views have made affine ops again.
  manager.addPass(createLowerAffinePass());
  manager.addPass(createConvertComplexToStandardPass());
  manager.addPass(createConvertMathToFuncs());
  manager.addPass(arith::createArithExpandOpsPass());
  manager.addPass(createSCFToControlFlowPass());
}

static void addConversions(OpPassManager &manager) {
  ConvertMathToLLVMPassOptions math;
  math.approximateLog1p = false;
  manager.addPass(createConvertMathToLLVMPass(math));
  // This takes the math that has no intrinsic, and unrolls vectors for it.
  manager.addPass(createConvertMathToLibmPass());
  ConvertVectorToLLVMPassOptions vectors;
  vectors.force32BitVectorIndices = false;
  manager.addPass(createConvertVectorToLLVMPass(vectors));
  manager.addPass(createConvertComplexToLLVMPass());
  manager.addPass(createFinalizeMemRefToLLVMConversionPass());
  manager.addPass(createConvertFuncToLLVMPass());
  manager.addPass(createArithToLLVMConversionPass());
  manager.addPass(createConvertControlFlowToLLVMPass());
  manager.addPass(createConvertIndexToLLVMPass());
  manager.addPass(createUBToLLVMConversionPass());
  manager.addPass(createReconcileUnrealizedCastsPass());
  // The conversion of async ops declares its whole runtime.
  manager.addPass(createSymbolDCEPass());
}

void spv::buildGPULowerToSpvPipeline(
    OpPassManager &manager, const AttachHostTargetPassOptions &options) {
  addKernelPasses(manager, options);
  addHostPasses(manager, options.targetEnv);
  addConversions(manager);
  manager.addPass(createFinishHostCodePass());
}

namespace {
struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<std::string> targetEnv{
      *this, "target-env",
      llvm::cl::desc("The target. By default the one that each gpu.module "
                     "names, or opencl")};
  Option<unsigned> indexBitwidth{
      *this, "index-bitwidth",
      llvm::cl::desc("The bits of an index in kernels, 32 or 64")};
};
} // namespace

void spv::registerHostPasses() {
  registerGPUHostToLLVMPasses();
  PassPipelineRegistration<PipelineOptions>(
      "gpu-lower-to-spv-pipeline",
      "Lowers a host program to the LLVM dialect, with its kernels as SPIR-V",
      [](OpPassManager &manager, const PipelineOptions &options) {
        buildGPULowerToSpvPipeline(manager,
                                   {options.targetEnv, options.indexBitwidth});
      });
}
