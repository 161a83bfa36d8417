//===- Queue.cpp - Records commands in batches ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Queue.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

/// A batch is submitted when it has used up any of these.
static constexpr uint64_t maxCommands = 256;
static constexpr uint64_t maxScratchBytes = 1 << 18;
static constexpr uint64_t maxDescriptors = 1024;
static constexpr uint64_t maxGarbageBytes = 32 << 20;
/// A launch also submits if the device may soon be idle, but not so often that
/// submissions take much of the host's time.
static constexpr std::chrono::microseconds submissionInterval(200);
/// The most that Vulkan lets a device ask of a descriptor's offset.
static constexpr uint64_t scratchAlignment = 256;

static VkPipelineStageFlags getStage(Queue::Work work) {
  return work == Queue::Work::Compute ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                      : VK_PIPELINE_STAGE_TRANSFER_BIT;
}

static VkAccessFlags getWrites(Queue::Work work) {
  return work == Queue::Work::Compute ? VK_ACCESS_SHADER_WRITE_BIT
                                      : VK_ACCESS_TRANSFER_WRITE_BIT;
}

static VkAccessFlags getReads(Queue::Work work) {
  return work == Queue::Work::Compute
             ? VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT
             : VK_ACCESS_TRANSFER_READ_BIT;
}

/// Each barrier starts at the stage where the one before it ended. So they form
/// a chain, which orders a command after every earlier one.
static void addBarrier(const Context &vk, VkCommandBuffer commands,
                       Queue::Work earlier, VkPipelineStageFlags stage,
                       VkAccessFlags accesses) {
  auto barrier = make<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = getWrites(earlier);
  barrier.dstAccessMask = accesses;
  vk.vkCmdPipelineBarrier(commands, getStage(earlier), stage, 0, 1, &barrier, 0,
                          nullptr, 0, nullptr);
}

Error Queue::open() {
  vk.vkGetDeviceQueue(vk.device, vk.queueFamily, 0, &queue);
  for (Batch &batch : batches) {
    auto poolInfo = make<VkCommandPoolCreateInfo>(
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    poolInfo.queueFamilyIndex = vk.queueFamily;
    if (Error error = vk.create(vk.vkCreateCommandPool, poolInfo,
                                batch.commandPool, "vkCreateCommandPool"))
      return error;
    auto info = make<VkCommandBufferAllocateInfo>(
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    info.commandPool = batch.commandPool;
    info.commandBufferCount = 1;
    if (Error error = check(
            vk.vkAllocateCommandBuffers(vk.device, &info, &batch.commands),
            "vkAllocateCommandBuffers"))
      return error;
    if (Error error = vk.create(
            vk.vkCreateFence,
            make<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO),
            batch.fence, "vkCreateFence"))
      return error;
  }
  return Error::success();
}

Queue::~Queue() {
  if (!queue)
    return;
  // Nothing is left that could see the results of commands not yet submitted.
  vk.vkDeviceWaitIdle(vk.device);
  for (Batch &batch : batches) {
    vk.vkDestroyCommandPool(vk.device, batch.commandPool, nullptr);
    vk.vkDestroyDescriptorPool(vk.device, batch.descriptorPool, nullptr);
    vk.vkDestroyFence(vk.device, batch.fence, nullptr);
    vk.free(batch.scratch);
    for (unique_function<void()> &destroy : batch.garbage)
      destroy();
  }
}

Error Queue::recycleOldest() {
  Batch &batch = getBatch(0);
  if (Error error = check(
          vk.vkWaitForFences(vk.device, 1, &batch.fence, VK_TRUE, UINT64_MAX),
          "the queued work"))
    return error;
  if (Error error =
          check(vk.vkResetCommandPool(vk.device, batch.commandPool, 0),
                "vkResetCommandPool"))
    return error;
  if (Error error =
          check(vk.vkResetFences(vk.device, 1, &batch.fence), "vkResetFences"))
    return error;
  if (batch.descriptorCount && batch.descriptorPool)
    vk.vkResetDescriptorPool(vk.device, batch.descriptorPool, 0);
  for (unique_function<void()> &destroy : batch.garbage)
    destroy();
  batch.garbage.clear();
  batch.commandCount = batch.scratchBytes = batch.descriptorCount =
      batch.garbageBytes = 0;
  oldest = (oldest + 1) % batches.size();
  --inFlight;
  return Error::success();
}

Error Queue::reclaim() {
  while (inFlight &&
         vk.vkGetFenceStatus(vk.device, getBatch(0).fence) != VK_NOT_READY)
    if (Error error = recycleOldest())
      return error;
  return Error::success();
}

Expected<VkCommandBuffer> Queue::begin(Work work) {
  if (!isRecording) {
    if (Error error = inFlight == batches.size() ? recycleOldest() : reclaim())
      return error;
    auto info = make<VkCommandBufferBeginInfo>(
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    if (Error error =
            check(vk.vkBeginCommandBuffer(getCurrent().commands, &info),
                  "vkBeginCommandBuffer"))
      return error;
    isRecording = true;
  }
  Batch &batch = getCurrent();
  ++batch.commandCount;
  addBarrier(vk, batch.commands, std::exchange(lastWork, work), getStage(work),
             getReads(work) | getWrites(work));
  return batch.commands;
}

Error Queue::end() {
  const Batch &batch = getCurrent();
  if (batch.commandCount >= maxCommands ||
      batch.scratchBytes >= maxScratchBytes / 2 ||
      batch.descriptorCount >= maxDescriptors / 2 ||
      batch.garbageBytes >= maxGarbageBytes)
    return flush();
  if (lastWork != Work::Compute ||
      Clock::now() - lastSubmission < submissionInterval)
    return Error::success();
  if (Error error = reclaim())
    return error;
  // One batch may be about to end, so a second must be there to follow it.
  return inFlight < 2 ? flush() : Error::success();
}

Error Queue::flush() {
  if (!isRecording)
    return Error::success();
  Batch &batch = getCurrent();
  if (lastWork == Work::Transfer)
    addBarrier(vk, batch.commands, lastWork, VK_PIPELINE_STAGE_HOST_BIT,
               VK_ACCESS_HOST_READ_BIT);
  auto submit = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &batch.commands;
  VkResult result = vk.vkEndCommandBuffer(batch.commands);
  if (result == VK_SUCCESS)
    result = vk.vkQueueSubmit(queue, 1, &submit, batch.fence);
  isRecording = false;
  // Work that was accepted is gone, so no later result could be trusted.
  if (Error error = check(result, "submitting the queued work"))
    return makeError(toString(std::move(error)), SpvRtErrorDeviceLost);
  ++inFlight;
  lastSubmission = Clock::now();
  return Error::success();
}

Error Queue::wait() {
  if (Error error = flush())
    return error;
  while (inFlight)
    if (Error error = recycleOldest())
      return error;
  // The device is idle, so the next launch should start at once.
  lastSubmission = {};
  return Error::success();
}

void Queue::retire(unique_function<void()> destroy, uint64_t bytes) {
  if (!isRecording && !inFlight)
    return destroy();
  Batch &newest = getBatch(isRecording ? inFlight : inFlight - 1);
  newest.garbage.push_back(std::move(destroy));
  newest.garbageBytes += bytes;
}

Expected<VkDescriptorBufferInfo> Queue::upload(StringRef data) {
  Batch &batch = getCurrent();
  uint64_t size = alignTo(std::max<uint64_t>(data.size(), 1), 16), offset = 0;
  Allocation place;
  if (size <= maxScratchBytes - batch.scratchBytes) {
    if (!batch.scratch.buffer)
      if (Error error =
              vk.allocateOnHost(maxScratchBytes, /*isForReading=*/false)
                  .moveInto(batch.scratch))
        return error;
    place = batch.scratch;
    offset = batch.scratchBytes;
    batch.scratchBytes += alignTo(size, scratchAlignment);
  } else {
    if (Error error =
            vk.allocateOnHost(size, /*isForReading=*/false).moveInto(place))
      return error;
    retire([this, place] { vk.free(place); }, size);
  }
  char *start = place.mapping + offset;
  std::fill(copy(data, start), start + size, 0);
  return VkDescriptorBufferInfo{place.buffer, offset, size};
}

Error Queue::createDescriptorPool(uint32_t descriptors,
                                  VkDescriptorPool &pool) const {
  SmallVector<VkDescriptorPoolSize> sizes;
  for (VkDescriptorType type :
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
        VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER})
    sizes.push_back({type, descriptors});
  auto info = make<VkDescriptorPoolCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  info.maxSets = descriptors;
  info.poolSizeCount = sizes.size();
  info.pPoolSizes = sizes.data();
  return vk.create(vk.vkCreateDescriptorPool, info, pool,
                   "vkCreateDescriptorPool");
}

Expected<VkDescriptorSet> Queue::allocateSet(VkDescriptorSetLayout layout,
                                             uint32_t descriptors) {
  Batch &batch = getCurrent();
  auto info = make<VkDescriptorSetAllocateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  info.descriptorSetCount = 1;
  info.pSetLayouts = &layout;
  batch.descriptorCount += descriptors;
  if (batch.descriptorCount <= maxDescriptors) {
    if (!batch.descriptorPool)
      if (Error error =
              createDescriptorPool(maxDescriptors, batch.descriptorPool))
        return error;
    info.descriptorPool = batch.descriptorPool;
  } else {
    if (Error error = createDescriptorPool(descriptors, info.descriptorPool))
      return error;
    retire([this, pool = info.descriptorPool] {
      vk.vkDestroyDescriptorPool(vk.device, pool, nullptr);
    });
  }
  VkDescriptorSet set = VK_NULL_HANDLE;
  if (Error error = check(vk.vkAllocateDescriptorSets(vk.device, &info, &set),
                          "vkAllocateDescriptorSets"))
    return error;
  return set;
}
