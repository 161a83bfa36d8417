//===- Images.h - OpenCL's images and samplers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_IMAGES_H
#define SPVDIALECT_KERNEL_BUILTINS_IMAGES_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/IR/Types.h"

namespace mlir::spv::builtins {

/// OpenCL numbers channel orders and types from these, and SPIR-V from zero.
inline constexpr int64_t kFirstChannelOrder = 0x10B0,
                         kFirstChannelType = 0x10D0;

/// The fields of a sampler in OpenCL C. The addressing field holds SPIR-V's
/// SamplerAddressingMode.
inline constexpr uint32_t kSamplerNormalized = 0x1, kSamplerAddressing = 0xe,
                          kSamplerNearest = 0x10, kSamplerLinear = 0x20;
inline constexpr unsigned kSamplerAddressingShift = 1;

/// OpenCL C's sampler for the operands of OpConstantSampler.
inline uint32_t encodeSampler(uint32_t addressing, bool isNormalized,
                              uint32_t filter) {
  return addressing << kSamplerAddressingShift |
         (isNormalized ? kSamplerNormalized : 0) |
         (SamplerFilterMode(filter) == SamplerFilterMode::Nearest
              ? kSamplerNearest
              : kSamplerLinear);
}

/// A view of the parameters of an image type.
struct Image {
  explicit Image(Type type) : type(cast<LLVM::LLVMTargetExtType>(type)) {}

  /// A parameter that the type leaves out is zero.
  unsigned get(ImageParameter parameter) const {
    ArrayRef<unsigned> all = type.getIntParams();
    return parameter < all.size() ? all[parameter] : 0;
  }
  Dim getDim() const { return Dim(get(kImageDim)); }
  bool isBuffer() const { return getDim() == Dim::Buffer; }
  bool isArray() const { return get(kImageArrayed); }
  bool isMultisampled() const { return get(kImageMultisampled); }
  bool isStorage() const { return get(kImageSampled) == kStorageImage; }
  /// The number of dimensions, without that of an array's layers.
  unsigned getRank() const {
    if (getDim() == Dim::Dim3D)
      return 3;
    return getDim() == Dim::Dim1D || isBuffer() ? 1 : 2;
  }
  /// Whether an instruction may, and for a size must, name a level of detail.
  bool hasLevels() const {
    return !isBuffer() && !isMultisampled() && !isStorage();
  }

  LLVM::LLVMTargetExtType type;
};

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_IMAGES_H
