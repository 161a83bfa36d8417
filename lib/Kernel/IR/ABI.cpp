//===- ABI.cpp - The kernel ABI in a module's attributes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/ABI.h"

#include "SpvDialect/Kernel/IR/Types.h"

using namespace mlir;
using namespace mlir::spv;

abi::Reflection spv::collectReflection(mlir::ModuleOp module) {
  abi::Reflection reflection = getSharedABI(module);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (isKernel(function) && !spvk::kHelper.get(function))
      reflection.kernels.emplace_back(getEntryPoint(function)).name =
          function.getSymName();
  return reflection;
}

std::optional<abi::Kind> spv::getDescriptorKind(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  if (isHandle(type, "Sampler"))
    return abi::Kind::Sampler;
  if (!isHandle(type, "Image") && !isHandle(type, "SignedImage"))
    return std::nullopt;
  ArrayRef<unsigned> parameters =
      cast<LLVM::LLVMTargetExtType>(type).getIntParams();
  auto get = [&](ImageParameter index) {
    return index < parameters.size() ? parameters[index] : 0;
  };
  // A kernel's image states only its access.
  bool isStorage = get(kImageSampled) ? get(kImageSampled) == kStorageImage
                                      : AccessQualifier(get(kImageAccess)) !=
                                            AccessQualifier::ReadOnly;
  if (Dim(get(kImageDim)) == Dim::Buffer)
    return isStorage ? abi::Kind::StorageTexelBuffer
                     : abi::Kind::UniformTexelBuffer;
  return isStorage ? abi::Kind::StorageImage : abi::Kind::SampledImage;
}

uint32_t spv::getFreeSpecId(mlir::ModuleOp module) {
  uint32_t next = 0;
  auto skip = [&](uint64_t id) { next = std::max<uint32_t>(next, id + 1); };
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (!isKernel(function))
      continue;
    for (const abi::Argument &argument : getEntryPoint(function).arguments) {
      if (argument.kind == abi::Kind::Local)
        skip(argument.specId);
      if (argument.madeUpAddress)
        skip(argument.madeUpAddress->specId + 1);
    }
  }
  const abi::Reflection &shared = getSharedABI(module);
  for (const abi::SpecConstant &constant : shared.specConstants)
    skip(constant.id);
  for (const auto &ids : {shared.groupSizeIds, shared.globalOffsetIds})
    if (ids)
      llvm::for_each(*ids, skip);
  for (std::optional<uint32_t> id :
       {shared.workDimensionId, shared.nativeWarpsId})
    if (id)
      skip(*id);
  return next;
}
