//===- Images.cpp - Images and samplers on Vulkan -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Device.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

namespace {
struct Format {
  SpvRtTypeKind kind;
  unsigned bits;
  bool isNormalized;
  /// With 1, 2 and 4 channels.
  std::array<VkFormat, 3> formats;
};
} // namespace

// clang-format off
#define FORMATS(kind, n, isNormalized, type) \
  {SpvRtType##kind, n, isNormalized, \
   {VK_FORMAT_R##n##_##type, VK_FORMAT_R##n##G##n##_##type, \
    VK_FORMAT_R##n##G##n##B##n##A##n##_##type}}
static constexpr Format formats[] = {
    FORMATS(Int, 8, false, SINT), FORMATS(Int, 8, true, SNORM),
    FORMATS(Int, 16, false, SINT), FORMATS(Int, 16, true, SNORM),
    FORMATS(Int, 32, false, SINT),
    FORMATS(UInt, 8, false, UINT), FORMATS(UInt, 8, true, UNORM),
    FORMATS(UInt, 16, false, UINT), FORMATS(UInt, 16, true, UNORM),
    FORMATS(UInt, 32, false, UINT),
    FORMATS(Float, 16, false, SFLOAT), FORMATS(Float, 32, false, SFLOAT),
};
#undef FORMATS
// clang-format on

static constexpr VkImageSubresourceRange wholeImage = {
    VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};

static VkFormat getFormat(const SpvRtImageInfo &info) {
  for (const Format &format : formats)
    if (format.kind == info.texel.kind && format.bits == info.texel.bits &&
        format.isNormalized == info.isNormalized)
      return format.formats[Log2_32(info.texel.lanes)];
  llvm_unreachable("checkImageInfo admits no other texels");
}

static VkBufferImageCopy getRegion(const SpvRtImageInfo &info) {
  auto clamp = [](uint64_t size) -> uint32_t {
    return std::clamp<uint64_t>(size, 1, UINT32_MAX);
  };
  VkBufferImageCopy region = {};
  region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0,
                             clamp(info.layers)};
  region.imageExtent = {clamp(info.size[0]), clamp(info.size[1]),
                        clamp(info.size[2])};
  return region;
}

VulkanImage::~VulkanImage() {
  auto &owner = static_cast<VulkanDevice &>(*device);
  std::lock_guard lock(owner.mutex);
  owner.queue->retire(
      [&vk = *owner.context, image = image, memory = memory, view = view,
       texelView = texelView] {
        vk.vkDestroyBufferView(vk.device, texelView, nullptr);
        vk.vkDestroyImageView(vk.device, view, nullptr);
        if (image)
          vmaDestroyImage(vk.allocator, image, memory);
      },
      image ? getImageSize(info) : 0);
}

Error VulkanDevice::createTexelBuffer(VulkanImage &image, VkFormat format) {
  uint32_t limit = physical.properties.limits.maxTexelBufferElements;
  if (image.info.size[0] > limit)
    return makeUnsupported("the device's texel buffers hold at most " +
                           Twine(limit) + " texels");
  VkBufferUsageFlags usage =
      (image.isSampled ? VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT : 0) |
      (image.isStorage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : 0);
  auto view =
      make<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
  view.format = format;
  view.range = getImageSize(image.info);
  Expected<Allocation> allocation =
      context->allocateOnDevice(view.range, usage);
  if (!allocation)
    return allocation.takeError();
  image.texels = std::make_shared<VulkanMemory>(shared_from_this(), view.range,
                                                *allocation);
  view.buffer = allocation->buffer;
  return context->create(context->vkCreateBufferView, view, image.texelView,
                         "vkCreateBufferView");
}

Error VulkanDevice::createTiledImage(VulkanImage &image, VkFormat format) {
  const Context &vk = *context;
  uint32_t dimensions = image.info.dimensions;
  VkBufferImageCopy region = getRegion(image.info);
  auto create = make<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  create.imageType = static_cast<VkImageType>(dimensions - 1);
  create.format = format;
  create.extent = region.imageExtent;
  create.mipLevels = 1;
  create.arrayLayers = region.imageSubresource.layerCount;
  create.samples = VK_SAMPLE_COUNT_1_BIT;
  create.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (image.isSampled ? VK_IMAGE_USAGE_SAMPLED_BIT : 0) |
                 (image.isStorage ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
  VkImageFormatProperties limits;
  if (instance->vkGetPhysicalDeviceImageFormatProperties(
          physical.handle, format, create.imageType, create.tiling,
          create.usage, 0, &limits) != VK_SUCCESS)
    return makeUnsupported("the device has no such images of this format");
  const VkExtent3D &most = limits.maxExtent;
  if (create.extent.width > most.width || create.extent.height > most.height ||
      create.extent.depth > most.depth ||
      create.arrayLayers > limits.maxArrayLayers)
    return makeUnsupported("the device's images have at most " +
                           formatExtent({most.width, most.height, most.depth}) +
                           " texels and " + Twine(limits.maxArrayLayers) +
                           " layers");
  if (getImageSize(image.info) > info.maxBufferSize)
    return makeError("the device's images hold at most " +
                         Twine(info.maxBufferSize) + " bytes",
                     SpvRtErrorOutOfMemory);
  VmaAllocationCreateInfo where = {};
  where.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
  if (Error error = check(vmaCreateImage(vk.allocator, &create, &where,
                                         &image.image, &image.memory, nullptr),
                          "the allocation of an image"))
    return error;

  auto view =
      make<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  view.image = image.image;
  view.viewType = static_cast<VkImageViewType>(dimensions - 1);
  if (image.info.layers)
    view.viewType = dimensions == 1 ? VK_IMAGE_VIEW_TYPE_1D_ARRAY
                                    : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  view.format = format;
  view.subresourceRange = wholeImage;
  if (Error error = vk.create(vk.vkCreateImageView, view, image.view,
                              "vkCreateImageView"))
    return error;

  Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
  if (!commands)
    return commands.takeError();
  auto barrier =
      make<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
  barrier.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
  barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
  barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex =
      VK_QUEUE_FAMILY_IGNORED;
  barrier.image = image.image;
  barrier.subresourceRange = wholeImage;
  vk.vkCmdPipelineBarrier(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                          nullptr, 1, &barrier);
  return queue->end();
}

Expected<std::shared_ptr<Image>>
VulkanDevice::createImage(const SpvRtImageInfo &wanted) {
  auto image = std::make_shared<VulkanImage>(shared_from_this(), wanted);
  VkFormat format = getFormat(wanted);
  VkFormatProperties properties;
  instance->vkGetPhysicalDeviceFormatProperties(physical.handle, format,
                                                &properties);
  if (wanted.isBuffer) {
    VkFormatFeatureFlags uses = properties.bufferFeatures;
    image->isSampled = uses & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    image->isStorage = uses & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
  } else {
    VkFormatFeatureFlags uses = properties.optimalTilingFeatures;
    image->isSampled = uses & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    image->isStorage = uses & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
  }
  if (!image->isSampled && !image->isStorage)
    return makeUnsupported("the device has no such images of this format");
  if (Error error = wanted.isBuffer ? createTexelBuffer(*image, format)
                                    : createTiledImage(*image, format))
    return error;
  return image;
}

Error VulkanDevice::writeImage(const Image &any, const void *data) {
  const auto &image = static_cast<const VulkanImage &>(any);
  StringRef bytes(static_cast<const char *>(data), getImageSize(image.info));
  if (image.texels)
    return write(*image.texels, 0, bytes);
  Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
  if (!commands)
    return commands.takeError();
  Expected<VkDescriptorBufferInfo> staged = queue->upload(bytes);
  if (!staged)
    return staged.takeError();
  VkBufferImageCopy region = getRegion(image.info);
  region.bufferOffset = staged->offset;
  context->vkCmdCopyBufferToImage(*commands, staged->buffer, image.image,
                                  VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  return queue->end();
}

Error VulkanDevice::readImage(const Image &any, void *data) {
  const auto &image = static_cast<const VulkanImage &>(any);
  uint64_t size = getImageSize(image.info);
  if (image.texels)
    return read(Download{image.texels.get(), 0, size, data});
  Allocation staging;
  if (Error error = context->allocateOnHost(size, /*isForReading=*/true)
                        .moveInto(staging))
    return error;
  scope_exit freeStaging(
      [&] { queue->retire([&vk = *context, staging] { vk.free(staging); }); });
  Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
  if (!commands)
    return commands.takeError();
  VkBufferImageCopy region = getRegion(image.info);
  context->vkCmdCopyImageToBuffer(*commands, image.image,
                                  VK_IMAGE_LAYOUT_GENERAL, staging.buffer, 1,
                                  &region);
  if (Error error = queue->wait())
    return error;
  std::memcpy(data, staging.mapping, size);
  return Error::success();
}

static VkSamplerAddressMode getAddressMode(SpvRtAddressing addressing) {
  switch (addressing) {
  case SpvRtAddressingClamp:
    return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
  case SpvRtAddressingRepeat:
    return VK_SAMPLER_ADDRESS_MODE_REPEAT;
  case SpvRtAddressingMirroredRepeat:
    return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
  default:
    return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  }
}

Expected<VkSampler> VulkanDevice::getSampler(SpvRtSampler sampler) {
  VkSampler &handle = samplers[getSamplerBits(sampler)];
  if (handle)
    return handle;
  auto create =
      make<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
  create.magFilter = create.minFilter =
      sampler.isLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  create.addressModeU = create.addressModeV = create.addressModeW =
      getAddressMode(sampler.addressing);
  // Zero has the same bits as a float and as an integer.
  create.borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  create.unnormalizedCoordinates = !sampler.isNormalized;
  if (Error error = context->create(context->vkCreateSampler, create, handle,
                                    "vkCreateSampler"))
    return error;
  return handle;
}
