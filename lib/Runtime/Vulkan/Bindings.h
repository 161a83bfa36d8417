//===- Bindings.h - What one dispatch passes to its shader ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_BINDINGS_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_BINDINGS_H

#include "Vulkan/Device.h"

namespace mlir::spv::rt::vulkan {

struct Descriptor {
  abi::Binding binding;
  uint32_t element = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorBufferInfo buffer = {};
  VkDescriptorImageInfo image = {};
  VkBufferView texels = VK_NULL_HANDLE;
  /// Without a `buffer`, what to upload for one. Its range may be set already.
  llvm::StringRef bytes;

  bool needsUpload() const {
    return !buffer.buffer && (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                              type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  }
};

/// All that may differ between two pipelines of one entry point.
struct PipelineKey {
  /// The id and the value of each 32-bit specialization constant.
  llvm::SmallVector<std::array<uint32_t, 2>, 16> constants;
  /// The set and the binding of each descriptor that the user placed.
  llvm::SmallVector<std::array<uint32_t, 2>, 4> resources;
  /// Zeros unless the groups are folded.
  Extent foldedGroups = {};
  uint32_t pushSize = 0;

  bool operator==(const PipelineKey &other) const {
    return std::tie(constants, resources, foldedGroups, pushSize) ==
           std::tie(other.constants, other.resources, other.foldedGroups,
                    other.pushSize);
  }
};

/// Follows "Launching a kernel" in docs/reference/abi.md.
class Bindings {
public:
  Bindings(VulkanDevice &device, const abi::Reflection &reflection,
           const Launch &launch)
      : device(device), reflection(reflection), launch(launch) {}

  /// `resources` has the buffer of each resource in the reflection.
  llvm::Error collect(llvm::ArrayRef<std::shared_ptr<Memory>> resources);

  llvm::SmallVector<Descriptor, 16> descriptors;
  /// The push constants, and after them the rest of the argument block.
  llvm::SmallString<256> block;
  PipelineKey key;
  SubgroupChoice subgroups;

private:
  void setConstant(std::optional<uint32_t> id, uint32_t value);
  void addGridConstants();
  /// Sets the made-up address of a buffer, and widens `size` to match.
  llvm::Error addMadeUpAddress(const Slot &slot, uint64_t &size);
  llvm::Error addSlot(const Slot &slot);
  llvm::Error setBuffer(Descriptor &descriptor, const Memory *memory,
                        uint64_t offset, uint64_t range) const;

  VulkanDevice &device;
  const abi::Reflection &reflection;
  const Launch &launch;
};

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_BINDINGS_H
