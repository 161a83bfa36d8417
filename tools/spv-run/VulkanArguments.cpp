//===- VulkanArguments.cpp - Buffers, images and samplers on Vulkan -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Vulkan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;
using namespace mlir::spv::run::vulkan;

namespace {
struct Format {
  char kind;
  unsigned size;
  bool isNormalized;
  /// How SPIR-V's name for it ends.
  StringLiteral suffix;
  /// With 1, 2 and 4 channels.
  std::array<VkFormat, 3> formats;
};
} // namespace

#define FORMATS(n, type)                                                       \
  {VK_FORMAT_R##n##_##type, VK_FORMAT_R##n##G##n##_##type,                     \
   VK_FORMAT_R##n##G##n##B##n##A##n##_##type}
static constexpr Format formats[] = {
    {'i', 1, false, "8i", FORMATS(8, SINT)},
    {'i', 1, true, "8Snorm", FORMATS(8, SNORM)},
    {'i', 2, false, "16i", FORMATS(16, SINT)},
    {'i', 2, true, "16Snorm", FORMATS(16, SNORM)},
    {'i', 4, false, "32i", FORMATS(32, SINT)},
    {'u', 1, false, "8ui", FORMATS(8, UINT)},
    {'u', 1, true, "8", FORMATS(8, UNORM)},
    {'u', 2, false, "16ui", FORMATS(16, UINT)},
    {'u', 2, true, "16", FORMATS(16, UNORM)},
    {'u', 4, false, "32ui", FORMATS(32, UINT)},
    {'f', 2, false, "16f", FORMATS(16, SFLOAT)},
    {'f', 4, false, "32f", FORMATS(32, SFLOAT)},
};
#undef FORMATS

static constexpr VkBufferUsageFlags transferUsage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
static constexpr VkImageSubresourceRange wholeImage = {
    VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};

static StringRef describeTexels(char kind) {
  if (kind == 'f')
    return "floats (a float dtype, or norm-image=)";
  return kind == 'i' ? "signed integers" : "unsigned integers";
}

Error DeviceArgument::allocate(const VkMemoryRequirements &requirements,
                               bool isStaging, VkDeviceMemory &memory) {
  const Instance &vk = context.vk;
  VkPhysicalDeviceMemoryProperties properties;
  vk.vkGetPhysicalDeviceMemoryProperties(context.physical.handle, &properties);
  VkMemoryPropertyFlags required = 0,
                        preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (isStaging) {
    required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
               VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    preferred = required | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  }
  auto flags = make<VkMemoryAllocateFlagsInfo>(
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  auto info =
      make<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  info.pNext = context.getBufferAddress && !isStaging ? &flags : nullptr;
  info.allocationSize = requirements.size;
  for (VkMemoryPropertyFlags wanted : {preferred, required}) {
    for (uint32_t index = 0; index < properties.memoryTypeCount; ++index) {
      if (!(requirements.memoryTypeBits >> index & 1) ||
          (properties.memoryTypes[index].propertyFlags & wanted) != wanted)
        continue;
      info.memoryTypeIndex = index;
      return context.create(vk.vkAllocateMemory, vk.vkFreeMemory, info, memory,
                            "its memory");
    }
  }
  return makeError("the device has no memory for it");
}

Error DeviceArgument::createBuffer(VkBufferUsageFlags usage, bool isStaging,
                                   VkBuffer &result) {
  const Instance &vk = context.vk;
  auto info = make<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size;
  info.usage = usage | transferUsage;
  if (context.getBufferAddress && !isStaging)
    info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (Error error = context.create(vk.vkCreateBuffer, vk.vkDestroyBuffer, info,
                                   result, "a buffer"))
    return error;
  VkMemoryRequirements requirements;
  vk.vkGetBufferMemoryRequirements(context.device, result, &requirements);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  if (Error error = allocate(requirements, isStaging, memory))
    return error;
  if (Error error =
          check(vk.vkBindBufferMemory(context.device, result, memory, 0),
                "vkBindBufferMemory"))
    return error;
  if (!isStaging)
    return Error::success();
  return check(vk.vkMapMemory(context.device, memory, 0, VK_WHOLE_SIZE, 0,
                              reinterpret_cast<void **>(&mapping)),
               "vkMapMemory");
}

Expected<VkFormat> DeviceArgument::getFormat() const {
  const ImageType &type = argument.image;
  const Format *format = find_if(formats, [&](const Format &format) {
    return argument.array && format.kind == argument.array->kind &&
           format.size == argument.array->itemSize &&
           format.isNormalized == argument.isNormalized;
  });
  if (format == std::end(formats))
    return makeError("Vulkan has no image format for this dtype");
  char texelKind = argument.getTexelKind();
  if (type.texelKind && type.texelKind != texelKind)
    return makeError("the kernel takes an image of " +
                     describeTexels(type.texelKind) + ", not of " +
                     describeTexels(texelKind));
  std::string name =
      (StringRef("Rgba").take_front(argument.channels) + format->suffix).str();
  if (!type.format.empty() && type.format != name)
    return makeError("the kernel takes an image of the format " + type.format +
                     ", not " + name);
  return format->formats[Log2_32(argument.channels)];
}

Error DeviceArgument::createTexelBuffer(VkFormat format) {
  const Instance &vk = context.vk;
  bool isStorage = argument.slot.kind == abi::Kind::StorageTexelBuffer;
  VkFormatProperties properties;
  vk.vkGetPhysicalDeviceFormatProperties(context.physical.handle, format,
                                         &properties);
  if (!(properties.bufferFeatures &
        (isStorage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                   : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)))
    return makeError("the device has no texel buffers of this format");
  uint32_t limit = context.physical.properties.limits.maxTexelBufferElements;
  if (argument.imageSize[0] > limit)
    return makeError("the device's texel buffers hold at most " + Twine(limit) +
                     " texels");
  if (Error error =
          createBuffer(isStorage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                 : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
                       /*isStaging=*/false, bufferInfo.buffer))
    return error;
  auto info =
      make<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
  info.buffer = bufferInfo.buffer;
  info.format = format;
  info.range = argument.getData().size();
  return context.create(vk.vkCreateBufferView, vk.vkDestroyBufferView, info,
                        texelView, "a texel buffer");
}

VkBufferImageCopy DeviceArgument::getImageRegion() const {
  const ImageType &type = argument.image;
  std::array<uint32_t, 4> extent = {1, 1, 1, 1};
  for (auto [axis, length] : enumerate(argument.imageSize))
    extent[axis] = std::min<uint64_t>(length, UINT32_MAX);
  uint32_t layers = std::exchange(extent[type.dimensions], 1);
  VkBufferImageCopy region = {};
  region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers};
  region.imageExtent = {extent[0], extent[1], extent[2]};
  return region;
}

Error DeviceArgument::createImage(VkFormat format) {
  const Instance &vk = context.vk;
  const ImageType &type = argument.image;
  VkBufferImageCopy region = getImageRegion();
  auto info = make<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.imageType = static_cast<VkImageType>(type.dimensions - 1);
  info.format = format;
  info.extent = region.imageExtent;
  info.mipLevels = 1;
  info.arrayLayers = region.imageSubresource.layerCount;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.usage =
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  info.usage |= argument.slot.kind == abi::Kind::StorageImage
                    ? VK_IMAGE_USAGE_STORAGE_BIT
                    : VK_IMAGE_USAGE_SAMPLED_BIT;
  VkImageFormatProperties limits;
  if (vk.vkGetPhysicalDeviceImageFormatProperties(
          context.physical.handle, format, info.imageType, info.tiling,
          info.usage, 0, &limits) != VK_SUCCESS)
    return makeError("the device has no such images of this format");
  const VkExtent3D &most = limits.maxExtent;
  if (info.extent.width > most.width || info.extent.height > most.height ||
      info.extent.depth > most.depth ||
      info.arrayLayers > limits.maxArrayLayers)
    return makeError("the device's images have at most " +
                     formatExtent({most.width, most.height, most.depth}) +
                     " texels and " + Twine(limits.maxArrayLayers) + " layers");

  if (Error error = context.create(vk.vkCreateImage, vk.vkDestroyImage, info,
                                   image, "an image"))
    return error;
  VkMemoryRequirements requirements;
  vk.vkGetImageMemoryRequirements(context.device, image, &requirements);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  if (Error error = allocate(requirements, /*isStaging=*/false, memory))
    return error;
  if (Error error =
          check(vk.vkBindImageMemory(context.device, image, memory, 0),
                "vkBindImageMemory"))
    return error;

  auto view =
      make<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  view.image = image;
  view.viewType = static_cast<VkImageViewType>(type.dimensions - 1);
  if (type.isArray)
    view.viewType = type.dimensions == 1 ? VK_IMAGE_VIEW_TYPE_1D_ARRAY
                                         : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  view.format = format;
  view.subresourceRange = wholeImage;
  imageInfo.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return context.create(vk.vkCreateImageView, vk.vkDestroyImageView, view,
                        imageInfo.imageView, "an image view");
}

Error DeviceArgument::createSampler() {
  constexpr VkSamplerAddressMode modes[] = {
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_REPEAT,
      VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  const Sampler &sampler = argument.sampler;
  auto info = make<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
  info.magFilter = info.minFilter =
      sampler.isLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  info.addressModeU = info.addressModeV = info.addressModeW =
      modes[static_cast<size_t>(sampler.addressing)];
  // Zero has the same bits as a float and as an integer.
  info.borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  info.unnormalizedCoordinates = !sampler.isNormalized;
  return context.create(context.vk.vkCreateSampler, context.vk.vkDestroySampler,
                        info, imageInfo.sampler, "a sampler");
}

Error DeviceArgument::create() {
  if (argument.kind == ArgumentKind::Sampler)
    return createSampler();
  abi::Kind kind = argument.slot.kind;
  StringRef data = argument.getData();
  // Vulkan has no empty buffers. The ABI lets a kernel reach a byte through the
  // vector around it, but a shader may ask for the length of its own resource.
  size =
      alignTo(std::max<size_t>(data.size(), 1), argument.isResource ? 4 : 16);

  const VkPhysicalDeviceLimits &limits = context.physical.properties.limits;
  bool isUniform = kind == abi::Kind::UniformBuffer;
  uint64_t limit =
      isUniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange;
  if (argument.kind != ArgumentKind::Image && kind != abi::Kind::Address &&
      size > limit)
    return makeError("the device binds at most " + Twine(limit) +
                     " bytes of a buffer");
  if (argument.slot.maxSize && data.size() > argument.slot.maxSize)
    return makeError("the kernel can address only " +
                     Twine(argument.slot.maxSize) + " bytes of this buffer");

  if (Error error = createBuffer(0, /*isStaging=*/true, staging))
    return error;
  std::fill(copy(data, mapping), mapping + size, 0);
  if (argument.kind != ArgumentKind::Image) {
    bufferInfo.range = size;
    return createBuffer(isUniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                  : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                        /*isStaging=*/false, bufferInfo.buffer);
  }
  Expected<VkFormat> format = getFormat();
  if (!format)
    return format.takeError();
  return argument.image.isBuffer ? createTexelBuffer(*format)
                                 : createImage(*format);
}

void DeviceArgument::recordUpload(VkCommandBuffer commands) const {
  const Instance &vk = context.vk;
  VkBufferCopy whole = {0, 0, size};
  if (bufferInfo.buffer)
    vk.vkCmdCopyBuffer(commands, staging, bufferInfo.buffer, 1, &whole);
  if (!image)
    return;
  auto barrier =
      make<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
  barrier.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
  barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
  barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex =
      VK_QUEUE_FAMILY_IGNORED;
  barrier.image = image;
  barrier.subresourceRange = wholeImage;
  vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                          VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                          nullptr, 1, &barrier);
  VkBufferImageCopy region = getImageRegion();
  vk.vkCmdCopyBufferToImage(commands, staging, image, VK_IMAGE_LAYOUT_GENERAL,
                            1, &region);
}

void DeviceArgument::recordDownload(VkCommandBuffer commands) const {
  const Instance &vk = context.vk;
  if (image) {
    VkBufferImageCopy region = getImageRegion();
    vk.vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, staging,
                              1, &region);
    return;
  }
  VkBufferCopy whole = {0, 0, size};
  vk.vkCmdCopyBuffer(commands, bufferInfo.buffer, staging, 1, &whole);
}

VkDeviceAddress DeviceArgument::getAddress() const {
  if (!argument.array)
    return 0;
  auto info = make<VkBufferDeviceAddressInfo>(
      VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
  info.buffer = bufferInfo.buffer;
  return context.getBufferAddress(context.device, &info);
}

VkDescriptorType DeviceArgument::getDescriptorType() const {
  switch (argument.slot.kind) {
  case abi::Kind::UniformBuffer:
    return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case abi::Kind::SampledImage:
    return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  case abi::Kind::StorageImage:
    return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  case abi::Kind::UniformTexelBuffer:
    return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case abi::Kind::StorageTexelBuffer:
    return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  case abi::Kind::Sampler:
    return VK_DESCRIPTOR_TYPE_SAMPLER;
  default:
    return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

void DeviceArgument::describe(VkWriteDescriptorSet &write) const {
  write.descriptorType = getDescriptorType();
  write.descriptorCount = 1;
  write.dstArrayElement = argument.element;
  write.pBufferInfo = &bufferInfo;
  write.pImageInfo = &imageInfo;
  write.pTexelBufferView = &texelView;
}
