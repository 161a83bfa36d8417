//===- Instance.cpp - Opens the loader and finds its devices --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Device.h"

#include <dlfcn.h>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

#ifdef __APPLE__
static constexpr char loaderName[] = "libvulkan.1.dylib";
#else
static constexpr char loaderName[] = "libvulkan.so.1";
#endif

Error vulkan::check(VkResult result, StringRef call) {
  switch (result) {
  case VK_SUCCESS:
    return Error::success();
#define SPV_RESULT(name, kind)                                                 \
  case name:                                                                   \
    return makeError(call + " failed with " #name, SpvRtError##kind);
    SPV_RESULT(VK_ERROR_DEVICE_LOST, DeviceLost)
    SPV_RESULT(VK_ERROR_EXTENSION_NOT_PRESENT, Unsupported)
    SPV_RESULT(VK_ERROR_FEATURE_NOT_PRESENT, Unsupported)
    SPV_RESULT(VK_ERROR_FORMAT_NOT_SUPPORTED, Unsupported)
    SPV_RESULT(VK_ERROR_INCOMPATIBLE_DRIVER, Unsupported)
    SPV_RESULT(VK_ERROR_INITIALIZATION_FAILED, Driver)
    SPV_RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY, OutOfMemory)
    SPV_RESULT(VK_ERROR_OUT_OF_HOST_MEMORY, OutOfMemory)
    SPV_RESULT(VK_ERROR_TOO_MANY_OBJECTS, OutOfMemory)
    SPV_RESULT(VK_ERROR_UNKNOWN, Driver)
#undef SPV_RESULT
  default:
    return makeError(call + " failed with result " +
                         Twine(static_cast<int>(result)),
                     SpvRtErrorDriver);
  }
}

Instance::~Instance() {
  if (messenger)
    vkDestroyDebugUtilsMessengerEXT(handle, messenger, nullptr);
  if (handle)
    vkDestroyInstance(handle, nullptr);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL keepMessage(
    VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *instance) {
  auto &vk = *static_cast<Instance *>(instance);
  std::lock_guard lock(vk.complaintsMutex);
  vk.complaints += std::string("\n") + data->pMessage;
  return VK_FALSE;
}

static bool hasInstanceExtension(const Instance &vk, StringRef name) {
  auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      vk.vkGetInstanceProcAddr(nullptr,
                               "vkEnumerateInstanceExtensionProperties"));
  uint32_t count = 0;
  list(nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  list(nullptr, &count, extensions.data());
  return any_of(extensions, [&](const VkExtensionProperties &extension) {
    return extension.extensionName == name;
  });
}

static Error openInstance(Instance &vk, bool validate) {
  // The loader stays, since drivers leave threads and exit handlers behind.
  if (void *loader = dlopen(loaderName, RTLD_NOW | RTLD_LOCAL))
    vk.vkGetInstanceProcAddr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        dlsym(loader, "vkGetInstanceProcAddr"));
  if (!vk.vkGetInstanceProcAddr)
    return makeUnsupported(
        "cannot open the Vulkan loader (Debian: libvulkan1): " +
        StringRef(dlerror()));

  auto application =
      make<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "SpvDialect";
  application.apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0);
  auto info =
      make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  SmallVector<const char *> extensions;
  // Otherwise the loader hides drivers that lie on another API, as MoltenVK
  // does.
  if (hasInstanceExtension(vk, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  const char *layer = "VK_LAYER_KHRONOS_validation";
  auto wanted = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  auto checks =
      make<VkValidationFeaturesEXT>(VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT);
  checks.enabledValidationFeatureCount = 1;
  checks.pEnabledValidationFeatures = &wanted;
  if (validate) {
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.pNext = &checks;
  }
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  auto create = reinterpret_cast<PFN_vkCreateInstance>(
      vk.vkGetInstanceProcAddr(nullptr, "vkCreateInstance"));
  VkInstance handle = VK_NULL_HANDLE;
  VkResult result = create(&info, nullptr, &handle);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    return makeUnsupported(
        "cannot load Vulkan's validation layers; install them (Debian: "
        "vulkan-validationlayers) or set VK_LAYER_PATH");
  // This is how the loader says that it has no driver.
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    return Error::success();
  if (Error error = check(result, "vkCreateInstance"))
    return error;

  vk.handle = handle;
#define SPV_LOAD(name)                                                         \
  vk.vk##name = reinterpret_cast<PFN_vk##name>(                                \
      vk.vkGetInstanceProcAddr(handle, "vk" #name));
  SPV_INSTANCE_FUNCTIONS(SPV_LOAD)
#undef SPV_LOAD
  if (!validate)
    return Error::success();
  auto messenger = make<VkDebugUtilsMessengerCreateInfoEXT>(
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
  messenger.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                              VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  messenger.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                          VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  messenger.pfnUserCallback = keepMessage;
  messenger.pUserData = &vk;
  return check(vk.vkCreateDebugUtilsMessengerEXT(handle, &messenger, nullptr,
                                                 &vk.messenger),
               "vkCreateDebugUtilsMessengerEXT");
}

/// Returns none for a device that is older than Vulkan 1.1 or cannot compute.
static std::optional<PhysicalDevice> inspect(const Instance &vk,
                                             VkPhysicalDevice handle) {
  PhysicalDevice device;
  device.handle = handle;
  vk.vkGetPhysicalDeviceProperties(handle, &device.properties);
  uint32_t count = 0;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
  for (auto [index, family] : enumerate(families)) {
    if (device.getVersion() >= 1 &&
        (family.queueFlags & VK_QUEUE_COMPUTE_BIT)) {
      device.queueFamily = index;
      device.timestampBits = family.timestampValidBits;
      queryFeatures(vk, device);
      return device;
    }
  }
  return std::nullopt;
}

Expected<DeviceList> rt::findVulkanDevices(bool validate) {
  auto vk = std::make_shared<Instance>();
  if (Error error = openInstance(*vk, validate))
    return error;
  uint32_t count = 0;
  std::vector<VkPhysicalDevice> handles;
  if (vk->handle && vk->vkEnumeratePhysicalDevices(vk->handle, &count,
                                                   nullptr) == VK_SUCCESS) {
    handles.resize(count);
    vk->vkEnumeratePhysicalDevices(vk->handle, &count, handles.data());
    handles.resize(count);
  }
  std::vector<PhysicalDevice> found;
  for (VkPhysicalDevice handle : handles)
    if (std::optional<PhysicalDevice> device = inspect(*vk, handle))
      found.push_back(std::move(*device));

  DeviceList devices;
  for (VkPhysicalDeviceType type :
       {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
        VK_PHYSICAL_DEVICE_TYPE_CPU})
    for (const PhysicalDevice &device : found)
      if (device.properties.deviceType == type)
        devices.push_back(std::make_shared<VulkanDevice>(vk, device));
  if (devices.empty())
    return makeUnsupported(
        "found no Vulkan device; install a driver, such as Debian's "
        "mesa-vulkan-drivers, or set VK_DRIVER_FILES to the manifest of one. "
        "VK_LOADER_DEBUG=error shows why a driver does not load");
  return devices;
}
