//===- Descriptors.h - The kinds of a shader's resources --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_TRANSFORMS_DESCRIPTORS_H
#define SPVDIALECT_LIB_DIALECT_TRANSFORMS_DESCRIPTORS_H

#include "SpvDialect/Dialect/IR/Types.h"

namespace mlir::spv::detail {

/// Vulkan's descriptor types.
enum class DescriptorKind : uint8_t {
  UniformBuffer,
  StorageBuffer,
  Sampler,
  SampledImage,
  CombinedImageSampler,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  InputAttachment,
};

/// The kind of a variable that holds `data`, which may be an array of
/// descriptors. Nothing for any other variable.
std::optional<DescriptorKind> getDescriptorKind(StorageClass storageClass,
                                                Type data);

/// The innermost element of an array. Any other type is its own.
Type stripArrays(Type type);

/// Whether `type` is a struct with that decoration.
bool isDecorated(Type type, Decoration decoration);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_TRANSFORMS_DESCRIPTORS_H
