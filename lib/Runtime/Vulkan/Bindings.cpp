//===- Bindings.cpp - What one dispatch passes to its shader --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Bindings.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

static VkDescriptorType getDescriptorType(abi::Kind kind) {
  switch (kind) {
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

void Bindings::setConstant(std::optional<uint32_t> id, uint32_t value) {
  if (id)
    key.constants.push_back({*id, value});
}

void Bindings::addGridConstants() {
  const Grid &grid = launch.grid;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto &ids = launch.entry.shader.groupSizeIds;
    // A shader may give two axes one constant.
    if (!is_contained(ArrayRef(ids).take_front(axis), ids[axis]))
      setConstant(ids[axis], grid.groupSize[axis]);
    if (reflection.globalOffsetIds)
      setConstant((*reflection.globalOffsetIds)[axis], grid.offset[axis]);
  }
  setConstant(reflection.workDimensionId, grid.dimensions);
  if (subgroups.warpLanes)
    setConstant(reflection.nativeWarpsId, subgroups.warpLanes);
  if (needsFolding(device.physical, grid))
    key.foldedGroups = grid.groups;
}

Error Bindings::addMadeUpAddress(const Slot &slot, uint64_t &size) {
  const abi::MadeUpAddress &own = *slot.parameter->slot.madeUpAddress;
  auto set = [&](uint64_t address) {
    setConstant(own.specId, Lo_32(address));
    setConstant(own.specId + 1, Hi_32(address));
  };
  if (!slot.memory) {
    set(0);
    return Error::success();
  }
  const Slot *first = nullptr;
  uint64_t end = 0,
           limit = device.physical.properties.limits.maxStorageBufferRange;
  bool overlaps = false;
  for (const Slot &other : launch.slots) {
    const abi::Argument &argument = other.parameter->slot;
    if (other.memory != slot.memory || !argument.madeUpAddress)
      continue;
    first = first && first->offset <= other.offset ? first : &other;
    end = std::max(end, other.offset + other.size);
    limit = argument.maxSize ? std::min(limit, argument.maxSize) : limit;
    overlaps |= &other != &slot && other.offset < slot.offset + slot.size &&
                slot.offset < other.offset + other.size;
  }
  // Views that are too far apart for that count as different buffers.
  if (end - first->offset > limit)
    return overlaps ? makeUnsupported("the kernel compares it with other views "
                                      "of its buffer, which together may span "
                                      "only " +
                                      Twine(limit) + " bytes")
                    : Error::success();
  if (first != &slot)
    set(first->parameter->slot.madeUpAddress->value + slot.offset -
        first->offset);
  size = end - slot.offset;
  return Error::success();
}

Error Bindings::setBuffer(Descriptor &descriptor, const Memory *memory,
                          uint64_t offset, uint64_t range) const {
  const VkPhysicalDeviceLimits &limits = device.physical.properties.limits;
  uint64_t limit = descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                       ? limits.maxUniformBufferRange
                       : limits.maxStorageBufferRange;
  if (range > limit)
    return makeUnsupported("the device binds at most " + Twine(limit) +
                           " bytes of a buffer");
  // An empty range is not allowed, and becomes an upload of nothing.
  if (range)
    descriptor.buffer = {memory ? getBuffer(*memory) : VK_NULL_HANDLE, offset,
                         range};
  return Error::success();
}

Error Bindings::addSlot(const Slot &slot) {
  const Parameter &parameter = *slot.parameter;
  const abi::Argument &argument = parameter.slot;
  if (argument.kind == abi::Kind::Local) {
    setConstant(argument.specId, slot.size);
    return Error::success();
  }
  if (argument.kind == abi::Kind::Address) {
    uint64_t address =
        slot.memory ? device.getAddress(*slot.memory) + slot.offset : 0;
    std::memcpy(block.data() + argument.offset, &address, sizeof(address));
    return Error::success();
  }
  if (!argument.binding) {
    copy(slot.bytes.str().take_front(argument.size),
         block.data() + argument.offset);
    return Error::success();
  }
  uint64_t size = slot.size;
  if (argument.madeUpAddress)
    if (Error error = addMadeUpAddress(slot, size))
      return error;
  if (parameter.isUnused)
    return Error::success();

  Descriptor &descriptor = descriptors.emplace_back();
  descriptor.binding = *argument.binding;
  descriptor.element = slot.element;
  descriptor.type = getDescriptorType(argument.kind);
  descriptor.bytes = slot.bytes;
  if (slot.isResource())
    key.resources.push_back({argument.binding->set, argument.binding->binding});
  if (parameter.kind == SpvRtParameterSampler) {
    SpvRtSampler sampler = slot.given->sampler;
    // A kernel that comes with a reflection scales its coordinates itself.
    sampler.isNormalized |= !slot.isResource();
    return device.getSampler(sampler).moveInto(descriptor.image.sampler);
  }
  if (const auto *image = static_cast<const VulkanImage *>(slot.image)) {
    bool isStorage = argument.kind == abi::Kind::StorageImage ||
                     argument.kind == abi::Kind::StorageTexelBuffer;
    if (isStorage ? !image->isStorage : !image->isSampled)
      return makeUnsupported(Twine("the device has no ") +
                             (isStorage ? "storage" : "sampled") +
                             " images of this format");
    descriptor.image = {VK_NULL_HANDLE, image->view, VK_IMAGE_LAYOUT_GENERAL};
    descriptor.texels = image->texelView;
    return Error::success();
  }
  // The ABI lets a kernel reach a byte through the vector around it, but a
  // shader may ask for the length of its own resource.
  uint64_t range = alignTo(slot.memory ? size : slot.bytes.size(),
                           slot.isResource() ? 4 : 16);
  return setBuffer(descriptor, slot.memory, slot.offset, range);
}

Error Bindings::collect(ArrayRef<std::shared_ptr<Memory>> resources) {
  if (Error error =
          chooseSubgroups(device.physical, launch).moveInto(subgroups))
    return error;
  addGridConstants();
  const abi::Kernel *kernel = launch.entry.kernel;
  uint64_t pushSize = kernel ? kernel->pushConstantSize : 0;
  block = launch.pushConstants.str();
  key.pushSize = alignTo(std::max<uint64_t>(pushSize, block.size()), 4);
  block.resize(key.pushSize + (kernel ? kernel->overflowSize : 0));
  for (const Slot &slot : launch.slots)
    if (Error error = addSlot(slot))
      return locateError(slot.getLabel(), std::move(error));
  if (!kernel)
    return Error::success();

  if (kernel->overflow) {
    Descriptor &descriptor = descriptors.emplace_back();
    descriptor.binding = *kernel->overflow;
    descriptor.bytes = block.substr(pushSize);
  }
  for (uint32_t index : kernel->resources) {
    const abi::Resource &resource = reflection.resources[index];
    if (resource.role == abi::Resource::Role::User)
      continue;
    Descriptor &descriptor = descriptors.emplace_back();
    descriptor.binding = resource.binding;
    auto bind = [&] {
      if (const Memory *memory = resources[index].get())
        return setBuffer(descriptor, memory, 0, alignTo(memory->size, 16));
      SpvRtSampler sampler = getSampler(resource.value);
      sampler.isNormalized = true;
      descriptor.type = VK_DESCRIPTOR_TYPE_SAMPLER;
      return device.getSampler(sampler).moveInto(descriptor.image.sampler);
    };
    if (Error error = bind())
      return locateError("the module's resource '" + resource.name + "'",
                         std::move(error));
  }
  return Error::success();
}
