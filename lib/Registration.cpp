//===- Registration.cpp - Dialects, passes and translations ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Registration.h"

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h"
#include "SpvDialect/Conversion/Library/Passes.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"
#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/Offloading/Target.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void spv::registerDialects(DialectRegistry &registry) {
  registry.insert<DLTIDialect, LLVM::LLVMDialect, SpvDialect>();
  registerGPUInputDialects(registry);
  registerOffloadingTarget(registry);
  registerSpvDialectTranslation(registry);
}

void spv::registerPasses() {
  registerTransformsPasses();
  registerSpvDialectPasses();
  registerLegalizeLLVMPipeline();
  registerLibraryPasses();
  registerLLVMToSpvPipeline();
  registerShaderBuiltins();
  registerGPUToSpvPipeline();
  registerSpvToLLVMPasses();
  registerConvertToSpv();
  registerGpuKernelOutliningPass();
  registerGpuModuleToBinaryPass();
}

void spv::registerTranslations() {
  registerBinaryTranslations(registerDialects);
  registerLLVMIRTranslations();
}
