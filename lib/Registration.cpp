//===- Registration.cpp - Dialects, passes and translations ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Registration.h"

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Conversion/Builtins/Passes.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Conversion/PTX/Passes.h"
#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/Transforms/MemorySlots.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"
#include "SpvDialect/Transforms/Structurize/Passes.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "SpvDialect/Transforms/Warps/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::spv {
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/Builtins/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Conversion/PTX/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/Common/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/Structurize/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "SpvDialect/Transforms/Warps/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

void spv::registerDialects(DialectRegistry &registry) {
  registry.insert<DLTIDialect, LLVM::LLVMDialect, SpvDialect>();
  registerGPUInputDialects(registry);
  registerGPUToSpvDependencies(registry);
  registerMemorySlotInterfaces(registry);
  registerOffloadingTarget(registry);
  registerSpvDialectTranslation(registry);
}

void spv::registerPasses() {
  registerTransformsPasses();
  registerSpvDialectPasses();
  registerLegalizeLLVMPipeline();
  registerBuiltinsPasses();
  registerGPUToSpvPasses();
  registerHLSLPasses();
  registerLLVMToSpvPasses();
  registerPTXPasses();
  registerCommonPasses();
  registerOpenCLPasses();
  registerStructurizePasses();
  registerVulkanPasses();
  registerWarpsPasses();
  registerSpvToLLVMPasses();
  registerConvertToSpv();
  registerGpuKernelOutliningPass();
  registerGpuModuleToBinaryPass();
}

void spv::registerTranslations() {
  registerBinaryTranslations(registerDialects);
  registerLLVMIRTranslations();
}
