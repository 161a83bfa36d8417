//===- Device.cpp - A Vulkan device and its buffers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Device.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

/// A longer copy to or from the host goes in pieces, to bound its staging.
static constexpr uint64_t maxPieceSize = 8 << 20;

VulkanDevice::VulkanDevice(std::shared_ptr<Instance> newInstance,
                           PhysicalDevice newPhysical)
    : instance(std::move(newInstance)), physical(std::move(newPhysical)) {
  const VkPhysicalDeviceProperties &properties = physical.properties;
  std::string deviceName = properties.deviceName;
  setTexts(deviceName,
           deviceName + " (Vulkan 1." + std::to_string(physical.getVersion()) +
               ", SPIR-V up to " + physical.getNewestSPIRV() + ")",
           getTarget(physical));
  info.api = SpvRtApiVulkan;
  info.isCPU = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info.hasAddresses = physical.has("bufferDeviceAddress");
  info.subgroupSize = physical.subgroupSize;
  info.maxGroupSize = properties.limits.maxComputeWorkGroupInvocations;
  info.maxLocalSize = properties.limits.maxComputeSharedMemorySize;
  info.maxBufferSize = physical.maxBufferSize;
}

Error VulkanDevice::open() {
  queue.reset();
  if (Error error = context.emplace().open(*instance, physical))
    return error;
  return queue.emplace(*context).open();
}

VulkanDevice::~VulkanDevice() {
  if (!queue)
    return;
  queue.reset();
  const Context &vk = *context;
  vk.free(readback);
  vk.vkDestroyQueryPool(vk.device, timestamps, nullptr);
  for (auto [bits, sampler] : samplers)
    vk.vkDestroySampler(vk.device, sampler, nullptr);
}

Error VulkanDevice::takeComplaints() {
  if (!instance->messenger)
    return Error::success();
  std::lock_guard lock(instance->complaintsMutex);
  if (instance->complaints.empty())
    return Error::success();
  return makeError("the validation layers object:" +
                       std::exchange(instance->complaints, ""),
                   SpvRtErrorDriver);
}

uint64_t VulkanDevice::getAlignment(const Parameter &parameter) const {
  const VkPhysicalDeviceLimits &limits = physical.properties.limits;
  // The ABI promises a kernel this much.
  uint64_t least = 16;
  if (parameter.slot.kind == abi::Kind::Address)
    return least;
  return std::max(least, parameter.slot.kind == abi::Kind::UniformBuffer
                             ? limits.minUniformBufferOffsetAlignment
                             : limits.minStorageBufferOffsetAlignment);
}

Expected<VkQueryPool> VulkanDevice::getTimestamps() {
  auto pool =
      make<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
  pool.queryType = VK_QUERY_TYPE_TIMESTAMP;
  pool.queryCount = 2;
  if (!timestamps)
    if (Error error = context->create(context->vkCreateQueryPool, pool,
                                      timestamps, "vkCreateQueryPool"))
      return error;
  return timestamps;
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

VulkanMemory::~VulkanMemory() {
  auto &owner = static_cast<VulkanDevice &>(*device);
  std::lock_guard lock(owner.mutex);
  owner.queue->retire(
      [&vk = *owner.context, unused = allocation] { vk.free(unused); }, size);
}

Expected<std::shared_ptr<Memory>> VulkanDevice::allocateMemory(uint64_t size) {
  if (Error error = queue->reclaim())
    return error;
  VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  if (info.hasAddresses)
    usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  Expected<Allocation> allocation = context->allocateOnDevice(size, usage);
  if (!allocation)
    return allocation.takeError();
  auto memory =
      std::make_shared<VulkanMemory>(shared_from_this(), size, *allocation);
  auto query = make<VkBufferDeviceAddressInfo>(
      VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
  query.buffer = allocation->buffer;
  if (info.hasAddresses)
    memory->address =
        context->vkGetBufferDeviceAddress(context->device, &query);
  return memory;
}

Error VulkanDevice::copyBuffer(VkBuffer target, VkBuffer source,
                               const VkBufferCopy &region) {
  Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
  if (!commands)
    return commands.takeError();
  context->vkCmdCopyBuffer(*commands, source, target, 1, &region);
  return queue->end();
}

Error VulkanDevice::copyMemory(const Memory &target, uint64_t targetOffset,
                               const Memory &source, uint64_t sourceOffset,
                               uint64_t size) {
  return copyBuffer(getBuffer(target), getBuffer(source),
                    {sourceOffset, targetOffset, size});
}

Error VulkanDevice::fillWords(const Memory &memory, uint64_t offset,
                              uint64_t size, uint32_t word) {
  Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
  if (!commands)
    return commands.takeError();
  context->vkCmdFillBuffer(*commands, getBuffer(memory), offset, size, word);
  return queue->end();
}

Error VulkanDevice::write(const Memory &memory, uint64_t offset,
                          StringRef data) {
  for (uint64_t done = 0; done < data.size(); done += maxPieceSize) {
    StringRef piece = data.substr(done, maxPieceSize);
    Expected<VkCommandBuffer> commands = queue->begin(Queue::Work::Transfer);
    if (!commands)
      return commands.takeError();
    Expected<VkDescriptorBufferInfo> staged = queue->upload(piece);
    if (!staged)
      return staged.takeError();
    VkBufferCopy region = {staged->offset, offset + done, piece.size()};
    context->vkCmdCopyBuffer(*commands, staged->buffer, getBuffer(memory), 1,
                             &region);
    if (Error error = queue->end())
      return error;
  }
  return Error::success();
}

Error VulkanDevice::read(ArrayRef<Download> downloads) {
  if (!downloads.empty() && !readback.buffer)
    if (Error error =
            context->allocateOnHost(maxPieceSize, /*isForReading=*/true)
                .moveInto(readback))
      return error;
  // The pieces that lie one after another in `readback`.
  SmallVector<MutableArrayRef<char>> pieces;
  uint64_t used = 0;
  auto deliver = [&]() -> Error {
    if (Error error = queue->wait())
      return error;
    const char *next = readback.mapping;
    for (MutableArrayRef<char> piece : pieces)
      std::memcpy(piece.data(), std::exchange(next, next + piece.size()),
                  piece.size());
    pieces.clear();
    used = 0;
    return Error::success();
  };
  for (const auto &[memory, offset, size, data] : downloads) {
    for (uint64_t done = 0; done < size;) {
      if (used == maxPieceSize)
        if (Error error = deliver())
          return error;
      uint64_t length = std::min(size - done, maxPieceSize - used);
      if (Error error = copyBuffer(readback.buffer, getBuffer(*memory),
                                   {offset + done, used, length}))
        return error;
      pieces.emplace_back(static_cast<char *>(data) + done, length);
      used += length;
      done += length;
    }
  }
  return deliver();
}
