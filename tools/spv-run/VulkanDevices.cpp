//===- VulkanDevices.cpp - Opens the Vulkan loader and finds its devices --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Errors.h"
#include "Vulkan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <dlfcn.h>

using namespace llvm;
using namespace mlir::spv::run;
using namespace mlir::spv::run::vulkan;

Error vulkan::check(VkResult result, StringRef call) {
  switch (result) {
  case VK_SUCCESS:
    return Error::success();
#define SPV_RESULT(name)                                                       \
  case name:                                                                   \
    return makeError(call + " failed with " #name);
    SPV_RESULT(VK_ERROR_DEVICE_LOST)
    SPV_RESULT(VK_ERROR_EXTENSION_NOT_PRESENT)
    SPV_RESULT(VK_ERROR_FEATURE_NOT_PRESENT)
    SPV_RESULT(VK_ERROR_FORMAT_NOT_SUPPORTED)
    SPV_RESULT(VK_ERROR_INCOMPATIBLE_DRIVER)
    SPV_RESULT(VK_ERROR_INITIALIZATION_FAILED)
    SPV_RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY)
    SPV_RESULT(VK_ERROR_OUT_OF_HOST_MEMORY)
    SPV_RESULT(VK_ERROR_UNKNOWN)
#undef SPV_RESULT
  default:
    return makeError(call + " failed with result " +
                     Twine(static_cast<int>(result)));
  }
}

Instance::~Instance() {
  if (messenger)
    vkDestroyDebugUtilsMessengerEXT(handle, messenger, nullptr);
  if (handle)
    vkDestroyInstance(handle, nullptr);
}

std::string PhysicalDevice::getNewestSPIRV() const {
  if (getVersion() >= 2)
    return getVersion() == 2 ? "1.5" : "1.6";
  return extensions.count("VK_KHR_spirv_1_4") ? "1.4" : "1.3";
}

Error Context::open(Features features) {
  float priority = 1;
  auto queueInfo =
      make<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queueInfo.queueFamilyIndex = physical.queueFamily;
  queueInfo.queueCount = 1;
  queueInfo.pQueuePriorities = &priority;
  std::vector<const char *> extensions;
  extensions.reserve(features.extensions.size());
  for (const std::string &extension : features.extensions)
    extensions.push_back(extension.c_str());
  void *chain = nullptr;
  for (auto &[type, block] : features.blocks)
    block.next = std::exchange(chain, &block);

  auto info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = chain;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queueInfo;
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  if (Error error =
          check(vk.vkCreateDevice(physical.handle, &info, nullptr, &device),
                "vkCreateDevice"))
    return error;
  vk.vkGetDeviceQueue(device, physical.queueFamily, 0, &queue);
  if (features.names.count("bufferDeviceAddress"))
    getBufferAddress = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
        vk.vkGetDeviceProcAddr(device, physical.getVersion() >= 2
                                           ? "vkGetBufferDeviceAddress"
                                           : "vkGetBufferDeviceAddressKHR"));
  return Error::success();
}

Context::~Context() {
  for (const std::function<void()> &cleanup : reverse(cleanups))
    cleanup();
  if (device)
    vk.vkDestroyDevice(device, nullptr);
}

namespace {
class VulkanDevice : public Device {
public:
  VulkanDevice(std::shared_ptr<Instance> vk, PhysicalDevice device)
      : vk(std::move(vk)), device(std::move(device)) {}

  std::string describe() const override {
    return std::string(device.properties.deviceName) + " (Vulkan 1." +
           std::to_string(device.getVersion()) + ", SPIR-V up to " +
           device.getNewestSPIRV() + ")";
  }

  Error checkSupport(const Module &module,
                     const EntryPoint &entry) const override {
    return chooseFeatures(*vk, device, module, entry).takeError();
  }

  Expected<std::vector<uint64_t>> run(Launch &launch) const override {
    Expected<std::vector<uint64_t>> times = runShader(*vk, device, launch);
    if (times && vk->messageCount > 0)
      return makeError("the validation layers object to this launch");
    return times;
  }

private:
  std::shared_ptr<Instance> vk;
  PhysicalDevice device;
};
} // namespace

static VKAPI_ATTR VkBool32 VKAPI_CALL printMessage(
    VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *instance) {
  errs() << data->pMessage << "\n";
  ++static_cast<Instance *>(instance)->messageCount;
  return VK_FALSE;
}

static Error openInstance(Instance &vk, bool validate) {
  void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (loader)
    vk.vkGetInstanceProcAddr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        dlsym(loader, "vkGetInstanceProcAddr"));
  if (!vk.vkGetInstanceProcAddr)
    return makeError(
        Twine("cannot open the Vulkan loader (Debian: libvulkan1): ") +
        dlerror());

  auto application =
      make<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pApplicationName = "spv-run";
  application.apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0);
  auto info =
      make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  const char *layer = "VK_LAYER_KHRONOS_validation";
  const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  info.enabledLayerCount = info.enabledExtensionCount = validate;
  info.ppEnabledLayerNames = &layer;
  info.ppEnabledExtensionNames = &extension;
  auto create = reinterpret_cast<PFN_vkCreateInstance>(
      vk.vkGetInstanceProcAddr(nullptr, "vkCreateInstance"));
  VkInstance handle = VK_NULL_HANDLE;
  VkResult result = create(&info, nullptr, &handle);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    return makeError("cannot load Vulkan's validation layers; install them "
                     "(Debian: vulkan-validationlayers) or set VK_LAYER_PATH");
  // This is how the loader says that it has no driver.
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    return Error::success();
  if (Error error = check(result, "vkCreateInstance"))
    return error;

  vk.handle = handle;
#define SPV_LOAD(name)                                                         \
  vk.vk##name = reinterpret_cast<PFN_vk##name>(                                \
      vk.vkGetInstanceProcAddr(handle, "vk" #name));
  SPV_VULKAN_FUNCTIONS(SPV_LOAD)
#undef SPV_LOAD
  if (!validate)
    return Error::success();
  auto messenger = make<VkDebugUtilsMessengerCreateInfoEXT>(
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
  messenger.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                              VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  messenger.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                          VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  messenger.pfnUserCallback = printMessage;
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
  vk.vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vk.vkEnumerateDeviceExtensionProperties(handle, nullptr, &count,
                                          extensions.data());
  for (const VkExtensionProperties &extension : extensions)
    device.extensions.insert(extension.extensionName);

  vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
  for (auto [index, family] : enumerate(families)) {
    if (device.getVersion() >= 1 &&
        (family.queueFlags & VK_QUEUE_COMPUTE_BIT)) {
      device.queueFamily = index;
      device.timestampBits = family.timestampValidBits;
      return device;
    }
  }
  return std::nullopt;
}

Expected<DeviceList> mlir::spv::run::findVulkanDevices(bool validate) {
  auto vk = std::make_shared<Instance>();
  if (Error error = openInstance(*vk, validate))
    return error;
  uint32_t count = 0;
  std::vector<VkPhysicalDevice> handles;
  if (vk->handle && vk->vkEnumeratePhysicalDevices(vk->handle, &count,
                                                   nullptr) == VK_SUCCESS) {
    handles.resize(count);
    vk->vkEnumeratePhysicalDevices(vk->handle, &count, handles.data());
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
        devices.push_back(std::make_unique<VulkanDevice>(vk, device));
  if (devices.empty())
    return makeError(
        "found no Vulkan device; install a driver, such as Debian's "
        "mesa-vulkan-drivers, or set VK_DRIVER_FILES to the manifest of one");
  return devices;
}
