//===- Limits.cpp - Checks a launch against a device's limits -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/FoldGroups.h"
#include "Vulkan/Instance.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

bool vulkan::needsFolding(const PhysicalDevice &device, const Grid &grid) {
  for (auto [count, most] :
       zip(grid.groups, device.properties.limits.maxComputeWorkGroupCount))
    if (count > most)
      return true;
  return false;
}

static Error checkGrid(const PhysicalDevice &device, const Launch &launch) {
  const VkPhysicalDeviceLimits &limits = device.properties.limits;
  const Grid &grid = launch.grid;
  const EntryPoint &entry = launch.entry;
  uint64_t groups = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t *most = limits.maxComputeWorkGroupSize;
    if (grid.groupSize[axis] > most[axis])
      return makeUnsupported("the group size " + formatExtent(grid.groupSize) +
                             " exceeds the device's limit of " +
                             formatExtent({most[0], most[1], most[2]}));
    if (grid.groups[axis] * grid.groupSize[axis] + grid.offset[axis] >
        uint64_t{1} << 32)
      return makeUnsupported("Vulkan's global ids have only 32 bits");
    if (!entry.requiredGroupSize && !entry.shader.groupSizeIds[axis] &&
        grid.groupSize[axis] != entry.defaultGroupSize[axis])
      return makeError("the shader fixes dimension " + Twine(axis) +
                       " of its group size at " +
                       Twine(entry.defaultGroupSize[axis]));
    if (grid.offset[axis] != 0 && !entry.kernel)
      return makeError(
          "a global offset needs a module with spv-compile's reflection");
    groups = SaturatingMultiply(groups, grid.groups[axis]);
  }
  if (product_of(grid.groupSize) > limits.maxComputeWorkGroupInvocations)
    return makeUnsupported("the group size " + formatExtent(grid.groupSize) +
                           " exceeds the device's limit of " +
                           Twine(limits.maxComputeWorkGroupInvocations) +
                           " work-items");
  if (groups > maxFoldedGroups && needsFolding(device, grid))
    return makeUnsupported("the groups " + formatExtent(grid.groups) +
                           " exceed the limit of " + Twine(maxFoldedGroups) +
                           " in all; use larger groups or several launches");
  return Error::success();
}

Expected<SubgroupChoice> vulkan::chooseSubgroups(const PhysicalDevice &device,
                                                 const Launch &launch) {
  static const abi::Kernel noDemands;
  const abi::Kernel &kernel =
      launch.entry.kernel ? *launch.entry.kernel : noDemands;
  const Extent &groupSize = launch.grid.groupSize;
  bool needsFull =
      kernel.needsFullSubgroups || launch.entry.shader.usesMatrices;
  if (!needsFull && !kernel.requiredSubgroupSize && !kernel.minSubgroupSize &&
      !kernel.warpSize)
    return SubgroupChoice();

  ArrayRef<uint32_t> sizes = device.subgroupSizes;
  auto describeSizes = [&] {
    return ", and the device's have " + std::to_string(sizes.front()) +
           (sizes.size() > 1 ? " to " + std::to_string(sizes.back()) : "");
  };
  uint32_t size = kernel.requiredSubgroupSize.value_or(
      std::max(device.subgroupSize, kernel.minSubgroupSize));
  size = kernel.requiredSubgroupSize ? size : PowerOf2Ceil(size);
  bool canChoose = device.maxChosenSubgroups != 0;
  auto isPossible = [&](uint32_t lanes) {
    if (!canChoose)
      return lanes == device.subgroupSize;
    return is_contained(sizes, lanes) &&
           product_of(groupSize) <= uint64_t{lanes} * device.maxChosenSubgroups;
  };
  if (!is_contained(sizes, size) || (!canChoose && !isPossible(size)))
    return makeUnsupported(
        "the kernel " +
        (kernel.requiredSubgroupSize
             ? "requires subgroups of " + std::to_string(size)
             : "needs subgroups of at least " +
                   std::to_string(kernel.minSubgroupSize) +
                   " for its clusters") +
        describeSizes());
  if (!isPossible(size))
    return makeUnsupported("the group size " + formatExtent(groupSize) +
                           " exceeds the device's limit of " +
                           Twine(device.maxChosenSubgroups) + " subgroups of " +
                           Twine(size));
  if (needsFull && groupSize[0] % size != 0)
    return makeError("cooperative matrices need a group size whose x is a "
                     "multiple of the subgroup size, " +
                     Twine(size) + ", and this one is " +
                     formatExtent(groupSize));

  SubgroupChoice choice = {size,
                           needsFull && device.has("computeFullSubgroups")};
  bool mayChange = !kernel.requiredSubgroupSize && !needsFull;
  auto servesAsWarps = [&](uint32_t lanes) {
    return lanes % kernel.warpSize == 0 && groupSize[0] % lanes == 0 &&
           lanes >= kernel.minSubgroupSize && isPossible(lanes) &&
           (mayChange || lanes == size);
  };
  if (kernel.warpSize && device.canPinSubgroups() &&
      !dropsReconvergence(device, launch.entry))
    if (const uint32_t *lanes = find_if(sizes, servesAsWarps);
        lanes != sizes.end())
      choice = {*lanes, /*areFull=*/true, *lanes};
  if (!canChoose)
    choice.size = 0;
  return choice;
}

Error vulkan::checkLimits(const PhysicalDevice &device, const Launch &launch) {
  if (Error error = checkGrid(device, launch))
    return error;
  Expected<SubgroupChoice> subgroups = chooseSubgroups(device, launch);
  if (!subgroups)
    return subgroups.takeError();

  const VkPhysicalDeviceLimits &limits = device.properties.limits;
  const abi::Kernel *kernel = launch.entry.kernel;
  uint64_t shared = kernel ? kernel->workgroupSize : 0;
  if (kernel && !subgroups->warpLanes)
    shared = SaturatingMultiplyAdd<uint64_t>(
        kernel->warpScratchSize, product_of(launch.grid.groupSize), shared);
  for (const Slot &slot : launch.slots)
    if (slot.parameter->kind == SpvRtParameterLocal)
      shared = SaturatingAdd(shared, slot.size);
  if (shared > limits.maxComputeSharedMemorySize)
    return makeUnsupported("the kernel needs " + Twine(shared) +
                           " bytes of workgroup memory, and the device has " +
                           Twine(limits.maxComputeSharedMemorySize));

  uint64_t pushSize = std::max<uint64_t>(kernel ? kernel->pushConstantSize : 0,
                                         launch.pushConstants.size());
  if (pushSize > limits.maxPushConstantsSize)
    return makeUnsupported("the launch has " + Twine(pushSize) +
                           " bytes of push constants, and the device takes " +
                           Twine(limits.maxPushConstantsSize));
  if (kernel && kernel->overflowSize > limits.maxStorageBufferRange)
    return makeUnsupported(
        "the arguments are larger than the device's buffers");
  if (launch.nanoseconds && device.timestampBits == 0)
    return makeUnsupported(
        "the device has no timestamps to time a launch with");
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
      return makeUnsupported("the launch binds " + Twine(count) + " " + noun +
                             ", and the device takes " + Twine(limit));
  return Error::success();
}
