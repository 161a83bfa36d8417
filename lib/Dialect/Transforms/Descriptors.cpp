//===- Descriptors.cpp - The kinds of a shader's resources ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"

namespace mlir::spv::detail {

Type stripArrays(Type type) {
  while (isa<ArrayType, RuntimeArrayType>(type))
    type = getElementType(type, 0);
  return type;
}

bool isDecorated(Type type, Decoration decoration) {
  auto structure = dyn_cast<StructType>(type);
  return structure && findDecoration(structure.getAnnotations(), decoration);
}

std::optional<DescriptorKind> getDescriptorKind(StorageClass storageClass,
                                                Type data) {
  using Kind = DescriptorKind;
  Type type = stripArrays(data);
  if (storageClass == StorageClass::StorageBuffer)
    return Kind::StorageBuffer;
  if (storageClass == StorageClass::Uniform)
    return isDecorated(type, Decoration::BufferBlock) ? Kind::StorageBuffer
                                                      : Kind::UniformBuffer;
  if (storageClass != StorageClass::UniformConstant)
    return std::nullopt;
  if (isa<SamplerType>(type))
    return Kind::Sampler;

  auto combined = dyn_cast<SampledImageType>(type);
  auto image = dyn_cast<ImageType>(combined ? combined.getImageType() : type);
  if (!image)
    return std::nullopt;
  bool isStorage = image.getSampled() == 2;
  if (image.getDim() == Dim::SubpassData)
    return Kind::InputAttachment;
  if (image.getDim() == Dim::Buffer)
    return isStorage ? Kind::StorageTexelBuffer : Kind::UniformTexelBuffer;
  if (isStorage)
    return Kind::StorageImage;
  return combined ? Kind::CombinedImageSampler : Kind::SampledImage;
}

} // namespace mlir::spv::detail
