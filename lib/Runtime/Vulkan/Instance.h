//===- Instance.h - The Vulkan loader and its devices -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_INSTANCE_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_INSTANCE_H

#include "Launch/Launch.h"
#include "llvm/ADT/StringSet.h"

#include <vulkan/vulkan_core.h>

#include <cstring>

namespace mlir::spv::rt::vulkan {

// Vulkan 1.1 has all of these but those whose names end in EXT or KHR, which
// are called only where their extension is enabled.
// clang-format off
#define SPV_INSTANCE_FUNCTIONS(F) \
  F(CreateDebugUtilsMessengerEXT) F(CreateDevice) \
  F(DestroyDebugUtilsMessengerEXT) F(DestroyInstance) \
  F(EnumerateDeviceExtensionProperties) F(EnumeratePhysicalDevices) \
  F(GetDeviceProcAddr) F(GetPhysicalDeviceCooperativeMatrixPropertiesKHR) \
  F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceFormatProperties) \
  F(GetPhysicalDeviceImageFormatProperties) F(GetPhysicalDeviceProperties) \
  F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceQueueFamilyProperties)
// clang-format on

/// The loader's functions, for one instance.
struct Instance {
  Instance() = default;
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;
  ~Instance();

  VkInstance handle = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  /// What the validation layers have said, on any thread.
  std::string complaints;
  std::mutex complaintsMutex;

  PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr = nullptr;
#define SPV_MEMBER(name) PFN_vk##name vk##name = nullptr;
  SPV_INSTANCE_FUNCTIONS(SPV_MEMBER)
#undef SPV_MEMBER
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

/// What a device offers. Modules come and go, so the runtime enables all that a
/// compute shader can use.
struct PhysicalDevice {
  /// The 2 of Vulkan 1.2, and at most the newest that the runtime knows.
  unsigned getVersion() const {
    return std::min(VK_API_VERSION_MINOR(properties.apiVersion), 4U);
  }
  /// Takes the name of a version, an extension, a feature or a property.
  bool has(llvm::StringRef name) const { return offers.contains(name); }
  std::string getNewestSPIRV() const;
  /// Whether a pipeline can have full subgroups of a size that it knows.
  bool canPinSubgroups() const {
    return has("computeFullSubgroups") &&
           (maxChosenSubgroups || subgroupSizes.size() == 1);
  }

  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties = {};
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;

  llvm::StringSet<> offers;
  /// What to create the device with.
  std::vector<const char *> extensions;
  std::map<uint32_t, FeatureBlock> features;

  uint64_t maxBufferSize = 0;
  /// 0 without VK_KHR_push_descriptor.
  uint32_t maxPushDescriptors = 0;
  uint32_t subgroupSize = 0;
  /// Every size that a subgroup may have, in ascending order.
  std::vector<uint32_t> subgroupSizes;
  /// The most subgroups in a group whose pipeline chooses their size, or 0 if
  /// it cannot choose.
  uint32_t maxChosenSubgroups = 0;
  VkPhysicalDeviceFloatControlsProperties floatControls = {};
  std::vector<MatrixProduct> matrixProducts;
};

/// Fills in all of `device` that follows its queue.
void queryFeatures(const Instance &vk, PhysicalDevice &device);

/// Fails with all that the device lacks for `entry`.
llvm::Error checkFeatures(const PhysicalDevice &device, const Module &module,
                          const EntryPoint &entry);

inline constexpr llvm::StringLiteral reconvergence =
    "SPV_KHR_maximal_reconvergence";

/// Whether the kernel runs without that extension, which the device lacks. A
/// kernel that can emulate its warps needs it only for native ones.
bool dropsReconvergence(const PhysicalDevice &device, const EntryPoint &entry);

/// One of the things that allow a SPIR-V capability or extension.
struct Declaration {
  llvm::StringLiteral name, need;
};
/// Those of one name are adjacent.
llvm::ArrayRef<Declaration> getDeclarations();

/// Returns the compiler's `target-env` for the device.
std::string getTarget(const PhysicalDevice &device);

/// What a pipeline must ask of its subgroups.
struct SubgroupChoice {
  /// 0 leaves the size to the driver.
  uint32_t size = 0;
  bool areFull = false;
  /// Their size if they can stand for the kernel's warps, and otherwise 0.
  uint32_t warpLanes = 0;
};

/// These check what a driver would not, against the device's limits.
llvm::Error checkLimits(const PhysicalDevice &device, const Launch &launch);
llvm::Expected<SubgroupChoice> chooseSubgroups(const PhysicalDevice &device,
                                               const Launch &launch);
llvm::Error checkDescriptorCounts(const VkPhysicalDeviceLimits &limits,
                                  std::map<VkDescriptorType, uint32_t> counts);

/// Whether the grid has more groups than one dispatch takes.
bool needsFolding(const PhysicalDevice &device, const Grid &grid);

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_INSTANCE_H
