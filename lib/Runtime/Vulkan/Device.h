//===- Device.h - The Vulkan backend's objects ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_DEVICE_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_DEVICE_H

#include "Vulkan/Queue.h"

namespace mlir::spv::rt::vulkan {

struct VulkanMemory : Memory {
  VulkanMemory(std::shared_ptr<Device> device, uint64_t size,
               const Allocation &allocation)
      : Memory(std::move(device), size), allocation(allocation) {}
  ~VulkanMemory() override;

  Allocation allocation;
  VkDeviceAddress address = 0;
};

inline VkBuffer getBuffer(const Memory &memory) {
  return static_cast<const VulkanMemory &>(memory).allocation.buffer;
}

/// An image stays in the general layout.
struct VulkanImage : Image {
  using Image::Image;
  ~VulkanImage() override;

  /// Whether the device can use the format in each of these ways.
  bool isSampled = false, isStorage = false;
  VkImage image = VK_NULL_HANDLE;
  VmaAllocation memory = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  /// A texel buffer has these instead.
  std::shared_ptr<Memory> texels;
  VkBufferView texelView = VK_NULL_HANDLE;
};

/// Buffers lie in the device's own memory, and copies to and from the host pass
/// through staging buffers.
class VulkanDevice final : public Device {
public:
  VulkanDevice(std::shared_ptr<Instance> instance, PhysicalDevice physical);
  ~VulkanDevice() override;

  llvm::Error flush() override { return queue->flush(); }
  llvm::Error read(llvm::ArrayRef<Download> downloads) override;
  llvm::Error write(const Memory &memory, uint64_t offset,
                    llvm::StringRef data) override;
  uint64_t getAddress(const Memory &memory) override {
    return static_cast<const VulkanMemory &>(memory).address;
  }
  llvm::Expected<std::shared_ptr<Image>>
  createImage(const SpvRtImageInfo &info) override;
  llvm::Error writeImage(const Image &image, const void *data) override;
  llvm::Error readImage(const Image &image, void *data) override;
  std::unique_ptr<Program>
  createProgram(std::shared_ptr<const Module> module) override;
  uint64_t getAlignment(const Parameter &parameter) const override;
  llvm::Error takeComplaints() override;

  llvm::Expected<VkSampler> getSampler(SpvRtSampler sampler);
  /// A pool of two timestamps.
  llvm::Expected<VkQueryPool> getTimestamps();

  const std::shared_ptr<Instance> instance;
  const PhysicalDevice physical;
  /// Set once the device is open.
  std::optional<Context> context;
  std::optional<Queue> queue;

private:
  llvm::Error checkFeatures(const Module &module,
                            const EntryPoint &entry) const override {
    return vulkan::checkFeatures(physical, module, entry);
  }
  llvm::Error open() override;
  llvm::Expected<std::shared_ptr<Memory>>
  allocateMemory(uint64_t size) override;
  llvm::Error copyMemory(const Memory &target, uint64_t targetOffset,
                         const Memory &source, uint64_t sourceOffset,
                         uint64_t size) override;
  llvm::Error fillWords(const Memory &memory, uint64_t offset, uint64_t size,
                        uint32_t word) override;

  llvm::Error copyBuffer(VkBuffer target, VkBuffer source,
                         const VkBufferCopy &region);
  llvm::Error createTexelBuffer(VulkanImage &image, VkFormat format);
  llvm::Error createTiledImage(VulkanImage &image, VkFormat format);

  /// What every download passes through.
  Allocation readback;
  VkQueryPool timestamps = VK_NULL_HANDLE;
  /// By their CLK_ constants.
  std::map<uint32_t, VkSampler> samplers;
};

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_DEVICE_H
