//===- Images.cpp - Checks images and samplers ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Launch.h"
#include "llvm/Support/MathExtras.h"

#include <CL/cl.h>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
struct ChannelType {
  SpvRtTypeKind kind;
  unsigned bits;
  uint32_t plain;
  /// 0 if there is none.
  uint32_t normalized;
};
} // namespace

static constexpr ChannelType channelTypes[] = {
    {SpvRtTypeInt, 8, CL_SIGNED_INT8, CL_SNORM_INT8},
    {SpvRtTypeInt, 16, CL_SIGNED_INT16, CL_SNORM_INT16},
    {SpvRtTypeInt, 32, CL_SIGNED_INT32, 0},
    {SpvRtTypeUInt, 8, CL_UNSIGNED_INT8, CL_UNORM_INT8},
    {SpvRtTypeUInt, 16, CL_UNSIGNED_INT16, CL_UNORM_INT16},
    {SpvRtTypeUInt, 32, CL_UNSIGNED_INT32, 0},
    {SpvRtTypeFloat, 16, CL_HALF_FLOAT, 0},
    {SpvRtTypeFloat, 32, CL_FLOAT, 0},
};

uint32_t rt::getChannelType(const SpvRtImageInfo &info) {
  for (const ChannelType &type : channelTypes)
    if (type.kind == info.texel.kind && type.bits == info.texel.bits)
      return info.isNormalized ? type.normalized : type.plain;
  return 0;
}

uint32_t rt::getChannelOrder(const SpvRtImageInfo &info) {
  if (info.texel.lanes > 1)
    return info.texel.lanes == 2 ? CL_RG : CL_RGBA;
  return info.isDepth ? CL_DEPTH : CL_R;
}

Expected<SpvRtImageInfo> rt::checkImageInfo(SpvRtImageInfo info) {
  if (info.dimensions < 1 || info.dimensions > (info.layers ? 2 : 3) ||
      (info.isBuffer && (info.dimensions != 1 || info.layers)))
    return makeError("an image has 1 to 3 dimensions, an array of them 1 or 2, "
                     "and a buffer image has 1 and no layers");
  std::fill(info.size + info.dimensions, std::end(info.size), 1);
  info.texel.lanes = getLanes(info.texel);
  if (is_contained(info.size, 0))
    return makeError("an image needs at least one texel");
  if (!is_contained({1U, 2U, 4U}, info.texel.lanes))
    return makeError("an image has 1, 2 or 4 channels, not " +
                     Twine(info.texel.lanes));
  if (!getChannelType(info))
    return makeError(info.isNormalized
                         ? "a normalized image holds integers of 8 or 16 bits"
                         : "an image holds float16, float32 or integers of up "
                           "to 32 bits");
  if (info.isDepth && info.texel.lanes != 1)
    return makeError("a depth image has one channel");
  return info;
}

Extent rt::getImageExtent(const SpvRtImageInfo &info) {
  Extent extent = {info.size[0], info.size[1], info.size[2]};
  if (info.layers)
    extent[info.dimensions] = info.layers;
  return extent;
}

uint64_t rt::getImageSize(const SpvRtImageInfo &info) {
  uint64_t size = getBits(info.texel) / 8;
  for (uint64_t length : getImageExtent(info))
    size = SaturatingMultiply(size, length);
  return size;
}

TexelKind rt::getTexelKind(const SpvRtImageInfo &info) {
  if (info.isNormalized || info.texel.kind == SpvRtTypeFloat)
    return TexelKind::Float;
  return info.texel.kind == SpvRtTypeInt ? TexelKind::Signed
                                         : TexelKind::Unsigned;
}

/// Reads a host array's shape as that of the image that the kernel takes.
static Error bindHostImage(Slot &slot) {
  if (Error error = bindArray(slot))
    return error;
  const ImageType &type = slot.parameter->image;
  SpvRtImageInfo &info = slot.imageInfo;
  info.texel = slot.given->type;
  info.isNormalized = slot.given->flags & SpvRtArgumentNormalized;
  info.dimensions = type.dimensions;
  info.isBuffer = type.isBuffer;
  info.isDepth = type.isDepth;
  if (slot.size == 0)
    return makeError("an image needs at least one texel");
  ArrayRef<int64_t> shape = slot.view.shape;
  if (slot.parameter->isUnused) {
    // Only its format matters, and nothing tells its dimensions.
    if (shape.size() > 2 && is_contained({2, 4}, shape.back()))
      info.texel.lanes = shape.back();
    info.size[0] = 1;
    return checkImageInfo(info).moveInto(info);
  }
  size_t rank = type.dimensions + (type.isArray ? 1 : 0);
  if (shape.size() == rank + 1 && info.texel.lanes <= 1)
    info.texel.lanes = std::min<int64_t>(shape.consume_back(), UINT32_MAX);
  if (shape.size() != rank)
    return makeError("this image needs an array of rank " + Twine(rank) +
                     ", or " + Twine(rank + 1) + " with channels, not " +
                     Twine(slot.view.shape.size()));
  if (type.isArray)
    info.layers = shape.consume_front();
  copy(reverse(shape), info.size);
  return checkImageInfo(info).moveInto(info);
}

static std::string describeForm(unsigned dimensions, bool isArray,
                                bool isBuffer) {
  if (isBuffer)
    return "a buffer image";
  return (isArray ? "an array of " : "a ") + std::to_string(dimensions) +
         (isArray ? "D images" : "D image");
}

Error rt::bindImage(Slot &slot) {
  if (slot.given->kind == SpvRtArgumentHostArray)
    return bindHostImage(slot);
  if (!slot.given->image)
    return makeError("its image is missing");
  slot.image = slot.given->image->image.get();
  const SpvRtImageInfo &info = slot.imageInfo = slot.image->info;
  const ImageType &type = slot.parameter->image;
  if (slot.parameter->isUnused ||
      (info.dimensions == type.dimensions && info.isBuffer == type.isBuffer &&
       (info.layers != 0) == type.isArray))
    return Error::success();
  return makeError("the kernel takes " +
                   describeForm(type.dimensions, type.isArray, type.isBuffer) +
                   ", not " +
                   describeForm(info.dimensions, info.layers, info.isBuffer));
}

/// Makes the slot ask for any image of its size whose texels suit the kernel.
static void makeBlank(Slot &slot) {
  TexelKind kind = slot.parameter->image.texelKind;
  slot.isBlank = true;
  slot.isOnHost = false;
  slot.image = nullptr;
  slot.imageInfo.isNormalized = false;
  slot.imageInfo.texel = {kind == TexelKind::Float    ? SpvRtTypeFloat
                          : kind == TexelKind::Signed ? SpvRtTypeInt
                                                      : SpvRtTypeUInt,
                          32, 4};
}

void rt::bindImageAlias(Slot &source, Slot &alias) {
  alias.imageInfo = source.imageInfo;
  if (alias.parameter->isUnused)
    return;
  if (source.isBlank ||
      getTexelKind(source.imageInfo) != alias.parameter->image.texelKind)
    return makeBlank(alias);
  const Parameter *parameter = alias.parameter;
  alias = source;
  alias.parameter = parameter;
  if (source.parameter->image.texelKind != TexelKind::Any)
    makeBlank(source);
  else
    // The kernel only asks this one for its size.
    source.isBlank = std::exchange(source.isOnHost, false);
}

static StringRef describeTexels(TexelKind kind) {
  if (kind == TexelKind::Float)
    return "floats (or normalized integers)";
  return kind == TexelKind::Signed ? "signed integers" : "unsigned integers";
}

Error rt::checkTexels(const Slot &slot) {
  const ImageType &type = slot.parameter->image;
  const SpvRtImageInfo &info = slot.imageInfo;
  if (slot.parameter->isUnused)
    return Error::success();
  TexelKind kind = getTexelKind(info);
  if (type.texelKind != TexelKind::Any && type.texelKind != kind)
    return makeError("the kernel takes an image of " +
                     describeTexels(type.texelKind) + ", not of " +
                     describeTexels(kind));
  if (type.format.empty())
    return Error::success();
  // SPIR-V's name for the format.
  bool isSigned = info.texel.kind == SpvRtTypeInt;
  StringRef suffix = info.isNormalized          ? (isSigned ? "Snorm" : "")
                     : kind == TexelKind::Float ? "f"
                                                : (isSigned ? "i" : "ui");
  std::string name = (StringRef("Rgba").take_front(info.texel.lanes) +
                      Twine(info.texel.bits) + suffix)
                         .str();
  if (type.format != name)
    return makeError("the kernel takes an image of the format " + type.format +
                     ", not " + name);
  return Error::success();
}

/// In the order of the CLK_ADDRESS_ constants.
static constexpr SpvRtAddressing addressings[] = {
    SpvRtAddressingNone, SpvRtAddressingClampToEdge, SpvRtAddressingClamp,
    SpvRtAddressingRepeat, SpvRtAddressingMirroredRepeat};

Error rt::checkSampler(const SpvRtSampler &sampler) {
  if (!is_contained(addressings, sampler.addressing))
    return makeError("the sampler has an unknown addressing");
  if (!sampler.isNormalized &&
      (sampler.addressing == SpvRtAddressingRepeat ||
       sampler.addressing == SpvRtAddressingMirroredRepeat))
    return makeError("a sampler that repeats must also be 'normalized'");
  return Error::success();
}

uint32_t rt::getSamplerBits(const SpvRtSampler &sampler) {
  uint32_t addressing = find(addressings, sampler.addressing) - addressings;
  return sampler.isNormalized | addressing << 1 |
         (sampler.isLinear ? 0x20 : 0x10);
}

SpvRtSampler rt::getSampler(uint32_t bits) {
  return {addressings[std::min(bits >> 1 & 7, 4U)], (bits & 0x20) != 0,
          (bits & 1) != 0};
}
