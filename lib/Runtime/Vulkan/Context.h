//===- Context.h - A logical device and its allocator -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_CONTEXT_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_CONTEXT_H

#include "Vulkan/Instance.h"

#include <vk_mem_alloc.h>

namespace mlir::spv::rt::vulkan {

// clang-format off
#define SPV_DEVICE_FUNCTIONS(F) \
  F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(BeginCommandBuffer) \
  F(CmdBindDescriptorSets) F(CmdBindPipeline) F(CmdCopyBuffer) \
  F(CmdCopyBufferToImage) F(CmdCopyImageToBuffer) F(CmdDispatch) \
  F(CmdDispatchBase) F(CmdFillBuffer) F(CmdPipelineBarrier) \
  F(CmdPushConstants) F(CmdPushDescriptorSetKHR) F(CmdResetQueryPool) \
  F(CmdWriteTimestamp) F(CreateBufferView) F(CreateCommandPool) \
  F(CreateComputePipelines) F(CreateDescriptorPool) \
  F(CreateDescriptorSetLayout) F(CreateFence) F(CreateImageView) \
  F(CreatePipelineLayout) F(CreateQueryPool) F(CreateSampler) \
  F(CreateShaderModule) F(DestroyBufferView) F(DestroyCommandPool) \
  F(DestroyDescriptorPool) F(DestroyDescriptorSetLayout) F(DestroyDevice) \
  F(DestroyFence) F(DestroyImageView) F(DestroyPipeline) \
  F(DestroyPipelineLayout) F(DestroyQueryPool) F(DestroySampler) \
  F(DestroyShaderModule) F(DeviceWaitIdle) F(EndCommandBuffer) \
  F(GetDeviceQueue) F(GetFenceStatus) F(GetQueryPoolResults) F(QueueSubmit) \
  F(ResetCommandPool) F(ResetDescriptorPool) F(ResetFences) \
  F(UpdateDescriptorSets) F(WaitForFences)
// clang-format on

struct Allocation {
  VkBuffer buffer = VK_NULL_HANDLE;
  VmaAllocation memory = VK_NULL_HANDLE;
  /// Null unless it is in the host's memory.
  char *mapping = nullptr;
};

class Context {
public:
  Context() = default;
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  llvm::Error open(const Instance &vk, const PhysicalDevice &physical);

  /// Calls one of Vulkan's `vkCreate` functions.
  template <typename Maker, typename Info, typename Handle>
  llvm::Error create(Maker maker, const Info &info, Handle &handle,
                     llvm::StringRef what) const {
    VkResult result = maker(device, &info, nullptr, &handle);
    if (result != VK_SUCCESS)
      handle = VK_NULL_HANDLE;
    return check(result, what);
  }

  llvm::Expected<Allocation> allocateOnDevice(uint64_t size,
                                              VkBufferUsageFlags usage) const;
  /// The host either writes it for the device, or reads what the device wrote.
  llvm::Expected<Allocation> allocateOnHost(uint64_t size,
                                            bool isForReading) const;
  void free(const Allocation &allocation) const;

  VkDevice device = VK_NULL_HANDLE;
  VmaAllocator allocator = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
#define SPV_MEMBER(name) PFN_vk##name vk##name = nullptr;
  SPV_DEVICE_FUNCTIONS(SPV_MEMBER)
#undef SPV_MEMBER
  /// Null unless the device has addresses.
  PFN_vkGetBufferDeviceAddress vkGetBufferDeviceAddress = nullptr;

private:
  llvm::Expected<Allocation>
  allocate(uint64_t size, VkBufferUsageFlags usage,
           const VmaAllocationCreateInfo &where) const;
};

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_CONTEXT_H
