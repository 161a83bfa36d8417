//===- VulkanLimits.cpp - Checks a launch against a Vulkan device's limits ===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Vulkan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv::run;

Error vulkan::checkGrid(const VkPhysicalDeviceLimits &limits,
                        const Launch &launch) {
  const Grid &grid = launch.grid;
  const EntryPoint &entry = launch.entry;
  auto formatLimit = [](const uint32_t *limit) {
    return formatExtent({limit[0], limit[1], limit[2]});
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (grid.groups[axis] > limits.maxComputeWorkGroupCount[axis])
      return makeError("--groups exceeds the device's limit of " +
                       formatLimit(limits.maxComputeWorkGroupCount));
    if (grid.groupSize[axis] > limits.maxComputeWorkGroupSize[axis])
      return makeError("the group size " + formatExtent(grid.groupSize) +
                       " exceeds the device's limit of " +
                       formatLimit(limits.maxComputeWorkGroupSize));
    if (grid.groups[axis] * grid.groupSize[axis] + grid.offset[axis] >
        uint64_t{1} << 32)
      return makeError("Vulkan's global ids have only 32 bits");
    if (!entry.requiredGroupSize && !entry.shader.groupSizeIds[axis] &&
        grid.groupSize[axis] != entry.defaultGroupSize[axis])
      return makeError("the shader fixes dimension " + Twine(axis) +
                       " of its group size at " +
                       Twine(entry.defaultGroupSize[axis]));
    if (grid.offset[axis] != 0 && !entry.kernel)
      return makeError(
          "--global-offset needs a module with spv-compile's reflection");
  }
  if (product_of(grid.groupSize) > limits.maxComputeWorkGroupInvocations)
    return makeError("the group size " + formatExtent(grid.groupSize) +
                     " exceeds the device's limit of " +
                     Twine(limits.maxComputeWorkGroupInvocations) +
                     " work-items");
  uint64_t shared = entry.kernel ? entry.kernel->workgroupSize : 0;
  for (const Argument &argument : launch.arguments)
    shared = SaturatingAdd(shared, argument.localSize);
  if (shared > limits.maxComputeSharedMemorySize)
    return makeError("the kernel needs " + Twine(shared) +
                     " bytes of workgroup memory, and the device has " +
                     Twine(limits.maxComputeSharedMemorySize));
  return Error::success();
}

Error vulkan::checkDescriptorCounts(
    const VkPhysicalDeviceLimits &limits,
    std::map<VkDescriptorType, uint32_t> counts) {
  const std::tuple<StringRef, uint32_t, uint32_t> checks[] = {
      {"storage buffers", counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER],
       limits.maxPerStageDescriptorStorageBuffers},
      {"uniform buffers", counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER],
       limits.maxPerStageDescriptorUniformBuffers},
      {"samplers", counts[VK_DESCRIPTOR_TYPE_SAMPLER],
       limits.maxPerStageDescriptorSamplers},
      {"sampled images",
       counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] +
           counts[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER],
       limits.maxPerStageDescriptorSampledImages},
      {"storage images",
       counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] +
           counts[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER],
       limits.maxPerStageDescriptorStorageImages}};
  for (auto [noun, count, limit] : checks)
    if (count > limit)
      return makeError("the launch binds " + Twine(count) + " " + noun +
                       ", and the device takes " + Twine(limit));
  return Error::success();
}

Error vulkan::checkSubgroupSize(const Instance &vk,
                                const PhysicalDevice &device, uint32_t size) {
  auto control = make<VkPhysicalDeviceSubgroupSizeControlProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
  auto query = make<VkPhysicalDeviceProperties2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  query.pNext = &control;
  vk.vkGetPhysicalDeviceProperties2(device.handle, &query);
  if (isPowerOf2_32(size) && size >= control.minSubgroupSize &&
      size <= control.maxSubgroupSize)
    return Error::success();
  return makeError("the kernel requires subgroups of " + Twine(size) +
                   ", and the device's have " + Twine(control.minSubgroupSize) +
                   " to " + Twine(control.maxSubgroupSize));
}

Error vulkan::checkFullSubgroups(const Instance &vk,
                                 const PhysicalDevice &device,
                                 const Launch &launch) {
  auto subgroups = make<VkPhysicalDeviceSubgroupProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  auto query = make<VkPhysicalDeviceProperties2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  query.pNext = &subgroups;
  vk.vkGetPhysicalDeviceProperties2(device.handle, &query);
  uint32_t lanes = subgroups.subgroupSize;
  if (const abi::Kernel *kernel = launch.entry.kernel)
    lanes = kernel->requiredSubgroupSize.value_or(lanes);
  if (lanes == 0 || launch.grid.groupSize[0] % lanes == 0)
    return Error::success();
  return makeError("cooperative matrices need a group size whose x is a "
                   "multiple of the subgroup size, " +
                   Twine(lanes) + ", and this one is " +
                   formatExtent(launch.grid.groupSize));
}
