//===- Vulkan.h - The parts of the Vulkan backend ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_VULKAN_H
#define SPVDIALECT_TOOLS_SPV_RUN_VULKAN_H

#include "Launch.h"

#include <vulkan/vulkan_core.h>

#include <cstring>
#include <functional>

namespace mlir::spv::run::vulkan {

// clang-format off
#define SPV_VULKAN_FUNCTIONS(F) \
  F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(AllocateMemory) \
  F(BeginCommandBuffer) F(BindBufferMemory) F(BindImageMemory) \
  F(CmdBindDescriptorSets) F(CmdBindPipeline) F(CmdCopyBuffer) \
  F(CmdCopyBufferToImage) F(CmdCopyImageToBuffer) F(CmdDispatch) \
  F(CmdPipelineBarrier) F(CmdPushConstants) F(CmdResetQueryPool) \
  F(CmdWriteTimestamp) F(CreateBuffer) F(CreateBufferView) \
  F(CreateCommandPool) F(CreateComputePipelines) \
  F(CreateDebugUtilsMessengerEXT) F(CreateDescriptorPool) \
  F(CreateDescriptorSetLayout) F(CreateDevice) F(CreateImage) \
  F(CreateImageView) F(CreatePipelineLayout) F(CreateQueryPool) \
  F(CreateSampler) F(CreateShaderModule) F(DestroyBuffer) \
  F(DestroyBufferView) F(DestroyCommandPool) \
  F(DestroyDebugUtilsMessengerEXT) F(DestroyDescriptorPool) \
  F(DestroyDescriptorSetLayout) F(DestroyDevice) F(DestroyImage) \
  F(DestroyImageView) F(DestroyInstance) F(DestroyPipeline) \
  F(DestroyPipelineLayout) F(DestroyQueryPool) F(DestroySampler) \
  F(DestroyShaderModule) F(EndCommandBuffer) \
  F(EnumerateDeviceExtensionProperties) F(EnumeratePhysicalDevices) \
  F(FreeMemory) F(GetBufferMemoryRequirements) F(GetDeviceProcAddr) \
  F(GetDeviceQueue) F(GetImageMemoryRequirements) \
  F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceFormatProperties) \
  F(GetPhysicalDeviceImageFormatProperties) \
  F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceProperties) \
  F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceQueueFamilyProperties) \
  F(GetQueryPoolResults) F(MapMemory) F(QueueSubmit) F(QueueWaitIdle) \
  F(UpdateDescriptorSets)
// clang-format on

/// The loader's functions, for one instance.
struct Instance {
  Instance() = default;
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;
  ~Instance();

  VkInstance handle = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  /// How many messages the validation layers have printed.
  unsigned messageCount = 0;
  PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr = nullptr;
#define SPV_MEMBER(name) PFN_vk##name vk##name = nullptr;
  SPV_VULKAN_FUNCTIONS(SPV_MEMBER)
#undef SPV_MEMBER
};

struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties = {};
  std::set<std::string> extensions;
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;

  /// The 2 of Vulkan 1.2.
  unsigned getVersion() const {
    return VK_API_VERSION_MINOR(properties.apiVersion);
  }
  std::string getNewestSPIRV() const;
};

/// Turns the result of `call` into an error that names both.
llvm::Error check(VkResult result, llvm::StringRef call);

/// Returns a zeroed structure of Vulkan's with its type set.
template <typename T>
T make(VkStructureType type) {
  T structure;
  std::memset(&structure, 0, sizeof(T));
  structure.sType = type;
  return structure;
}

/// Any structure of features or properties, as the words after its header.
struct FeatureBlock {
  uint32_t type = 0;
  void *next = nullptr;
  std::array<uint32_t, 64> words = {};
};

/// What to create a device with.
struct Features {
  std::set<llvm::StringRef> names;
  std::set<std::string> extensions;
  std::map<uint32_t, FeatureBlock> blocks;
};

/// Returns just what `entry` needs, or an error that names all that is lacking.
llvm::Expected<Features> chooseFeatures(const Instance &vk,
                                        const PhysicalDevice &device,
                                        const Module &module,
                                        const EntryPoint &entry);

/// These check what a driver would not, against the device's limits.
llvm::Error checkGrid(const VkPhysicalDeviceLimits &limits,
                      const Launch &launch);
llvm::Error checkDescriptorCounts(const VkPhysicalDeviceLimits &limits,
                                  std::map<VkDescriptorType, uint32_t> counts);
llvm::Error checkSubgroupSize(const Instance &vk, const PhysicalDevice &device,
                              uint32_t size);
/// For a kernel with cooperative matrices.
llvm::Error checkFullSubgroups(const Instance &vk, const PhysicalDevice &device,
                               const Launch &launch);

/// A logical device, and the owner of all that is made on it.
class Context {
public:
  Context(const Instance &vk, const PhysicalDevice &physical)
      : vk(vk), physical(physical) {}
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  llvm::Error open(Features features);

  /// Makes `handle` with `maker`, and has `destroyer` end it with the context.
  template <typename Maker, typename Destroyer, typename Info, typename Handle>
  llvm::Error create(Maker maker, Destroyer destroyer, const Info &info,
                     Handle &handle, llvm::StringRef noun) {
    if (llvm::Error error = check(maker(device, &info, nullptr, &handle),
                                  ("making " + noun).str()))
      return error;
    cleanups.push_back(
        [this, destroyer, handle] { destroyer(device, handle, nullptr); });
    return llvm::Error::success();
  }

  const Instance &vk;
  const PhysicalDevice &physical;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  /// Null unless the module uses device addresses.
  PFN_vkGetBufferDeviceAddress getBufferAddress = nullptr;

private:
  std::vector<std::function<void()>> cleanups;
};

/// An argument's objects on the device. Its data passes through a staging
/// buffer, so that the kernel works in the device's own memory.
class DeviceArgument {
public:
  DeviceArgument(Context &context, Argument &argument)
      : argument(argument), context(context) {}

  llvm::Error create();
  void recordUpload(VkCommandBuffer commands) const;
  void recordDownload(VkCommandBuffer commands) const;

  VkDeviceAddress getAddress() const;
  /// What to upload, or what was downloaded.
  llvm::MutableArrayRef<char> getStaging() const { return {mapping, size}; }
  VkDescriptorType getDescriptorType() const;
  /// Points `write` at this argument's objects.
  void describe(VkWriteDescriptorSet &write) const;

  Argument &argument;

private:
  llvm::Error allocate(const VkMemoryRequirements &requirements, bool isStaging,
                       VkDeviceMemory &memory);
  llvm::Error createBuffer(VkBufferUsageFlags usage, bool isStaging,
                           VkBuffer &result);
  llvm::Expected<VkFormat> getFormat() const;
  llvm::Error createTexelBuffer(VkFormat format);
  llvm::Error createImage(VkFormat format);
  llvm::Error createSampler();
  VkBufferImageCopy getImageRegion() const;

  Context &context;
  size_t size = 0;
  char *mapping = nullptr;
  VkBuffer staging = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkDescriptorBufferInfo bufferInfo = {};
  VkDescriptorImageInfo imageInfo = {};
  VkBufferView texelView = VK_NULL_HANDLE;
};

/// See Device::run.
llvm::Expected<std::vector<uint64_t>>
runShader(const Instance &vk, const PhysicalDevice &device, Launch &launch);

} // namespace mlir::spv::run::vulkan

#endif // SPVDIALECT_TOOLS_SPV_RUN_VULKAN_H
