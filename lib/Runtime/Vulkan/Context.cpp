//===- Context.cpp - A logical device and its allocator -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Context.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

Error Context::open(const Instance &vk, const PhysicalDevice &physical) {
  float priority = 1;
  auto queueInfo =
      make<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queueInfo.queueFamilyIndex = queueFamily = physical.queueFamily;
  queueInfo.queueCount = 1;
  queueInfo.pQueuePriorities = &priority;
  std::map<uint32_t, FeatureBlock> features = physical.features;
  void *chain = nullptr;
  for (auto &[type, block] : features)
    block.next = std::exchange(chain, &block);

  auto info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = chain;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queueInfo;
  info.enabledExtensionCount = physical.extensions.size();
  info.ppEnabledExtensionNames = physical.extensions.data();
  VkDevice handle = VK_NULL_HANDLE;
  if (Error error =
          check(vk.vkCreateDevice(physical.handle, &info, nullptr, &handle),
                "vkCreateDevice"))
    return error;
  device = handle;
#define SPV_LOAD(name)                                                         \
  vk##name = reinterpret_cast<PFN_vk##name>(                                   \
      vk.vkGetDeviceProcAddr(device, "vk" #name));
  SPV_DEVICE_FUNCTIONS(SPV_LOAD)
#undef SPV_LOAD

  VmaVulkanFunctions functions = {};
  functions.vkGetInstanceProcAddr = vk.vkGetInstanceProcAddr;
  functions.vkGetDeviceProcAddr = vk.vkGetDeviceProcAddr;
  VmaAllocatorCreateInfo settings = {};
  settings.flags = VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT;
  settings.instance = vk.handle;
  settings.physicalDevice = physical.handle;
  settings.device = device;
  settings.pVulkanFunctions = &functions;
  // Later versions bring the allocator nothing that is used here.
  settings.vulkanApiVersion = VK_API_VERSION_1_1;
  if (physical.has("bufferDeviceAddress")) {
    settings.flags |= VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    vkGetBufferDeviceAddress = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
        vk.vkGetDeviceProcAddr(device, physical.getVersion() >= 2
                                           ? "vkGetBufferDeviceAddress"
                                           : "vkGetBufferDeviceAddressKHR"));
  }
  return check(vmaCreateAllocator(&settings, &allocator), "vmaCreateAllocator");
}

Context::~Context() {
  vmaDestroyAllocator(allocator);
  if (device)
    vkDestroyDevice(device, nullptr);
}

Expected<Allocation>
Context::allocate(uint64_t size, VkBufferUsageFlags usage,
                  const VmaAllocationCreateInfo &where) const {
  auto info = make<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  // Vulkan has no empty buffers, and the ABI lets a kernel reach a byte through
  // the vector around it.
  info.size = alignTo(std::max<uint64_t>(size, 1), 16);
  info.usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  Allocation allocation;
  VmaAllocationInfo details;
  if (Error error = check(vmaCreateBufferWithAlignment(
                              allocator, &info, &where, /*minAlignment=*/256,
                              &allocation.buffer, &allocation.memory, &details),
                          "the allocation"))
    return error;
  allocation.mapping = static_cast<char *>(details.pMappedData);
  return allocation;
}

Expected<Allocation> Context::allocateOnDevice(uint64_t size,
                                               VkBufferUsageFlags usage) const {
  VmaAllocationCreateInfo where = {};
  where.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  where.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
  return allocate(size, usage, where);
}

Expected<Allocation> Context::allocateOnHost(uint64_t size,
                                             bool isForReading) const {
  VmaAllocationCreateInfo where = {};
  where.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
  where.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  where.flags =
      VMA_ALLOCATION_CREATE_MAPPED_BIT |
      (isForReading ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                    : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
  return allocate(size,
                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                  where);
}

void Context::free(const Allocation &allocation) const {
  if (allocation.buffer)
    vmaDestroyBuffer(allocator, allocation.buffer, allocation.memory);
}
