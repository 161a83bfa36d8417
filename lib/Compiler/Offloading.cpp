//===- Offloading.cpp - SPIR-V objects for gpu.binary ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/Offloading/Target.h"

#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"

using namespace mlir;

namespace {
struct Compiler : gpu::TargetAttrInterface::FallbackModel<Compiler> {
  std::optional<SmallVector<char, 0>>
  serializeToObject(Attribute target, Operation *module,
                    const gpu::TargetOptions &options) const;
  Attribute createObject(Attribute target, Operation *module,
                         const SmallVector<char, 0> &object,
                         const gpu::TargetOptions &options) const;
};
} // namespace

std::optional<SmallVector<char, 0>>
Compiler::serializeToObject(Attribute target, Operation *module,
                            const gpu::TargetOptions &) const {
  if (!isa<gpu::GPUModuleOp>(module)) {
    emitError(module->getLoc(), "only a gpu.module compiles to SPIR-V");
    return std::nullopt;
  }
  spv::ConvertGPUToSpvPassOptions options;
  options.targetEnv = spv::getGPUTargetEnv(module, target);
  // The reflection tells a host which buffers it must copy back.
  options.reflect = true;
  if (auto own = dyn_cast<spv::TargetAttr>(target))
    options.indexBitwidth = own.getIndexBitwidth();

  // A module that was converted before may since have been tuned.
  OwningOpRef<ModuleOp> compiled;
  if (!spv::findConvertedModule(module) ||
      cast<gpu::GPUModuleOp>(module).getTargetsAttr().size() > 1) {
    compiled = spv::compileGPUModules(module, options);
    if (!compiled)
      return std::nullopt;
  }
  spv::ModuleOp result = spv::findModule(compiled ? *compiled : module);
  SmallVector<uint32_t> words;
  if (!result || failed(spv::serialize(result, words)))
    return std::nullopt;
  const char *bytes = reinterpret_cast<const char *>(words.data());
  return SmallVector<char, 0>(bytes, bytes + words.size_in_bytes());
}

Attribute Compiler::createObject(Attribute target, Operation *module,
                                 const SmallVector<char, 0> &object,
                                 const gpu::TargetOptions &) const {
  Builder builder(module->getContext());
  SmallVector<gpu::KernelMetadataAttr> kernels;
  for (auto function :
       cast<gpu::GPUModuleOp>(module).getOps<FunctionOpInterface>())
    if (gpu::GPUDialect::isKernel(function))
      kernels.push_back(gpu::KernelMetadataAttr::get(function));
  return gpu::ObjectAttr::get(
      target, gpu::CompilationTarget::Binary,
      builder.getStringAttr(StringRef(object.data(), object.size())), nullptr,
      gpu::KernelTableAttr::get(builder.getContext(), kernels));
}

void spv::registerOffloadingTarget(DialectRegistry &registry) {
  registerGPUToSpvDependencies(registry);
  // A running pass cannot load dialects, and upstream's does not know ours.
  registry.addExtension(
      +[](MLIRContext *context, SpvDialect *, gpu::GPUDialect *) {
        TargetAttr::attachInterface<Compiler>(*context);
        loadGPUToSpvDependencies(context);
      });
  registry.addExtension(
      +[](MLIRContext *context, spirv::SPIRVDialect *, gpu::GPUDialect *) {
        spirv::TargetEnvAttr::attachInterface<Compiler>(*context);
        loadGPUToSpvDependencies(context);
      });
}
