//===- faulty-loader.c - A worse Vulkan device ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stands in for the loader that REAL_LOADER names. Its devices have Vulkan 1.1,
// no extensions and little memory, and with LOSE_DEVICE set they get lost.
//
//===----------------------------------------------------------------------===//

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static PFN_vkGetInstanceProcAddr getRealFunction;
static PFN_vkGetDeviceProcAddr getRealDeviceFunction;
static PFN_vkGetPhysicalDeviceProperties getRealProperties;
static PFN_vkAllocateMemory allocateRealMemory;
static PFN_vkCreateInstance createRealInstance;

/// The loader then gives no function of a later version, and the validation
/// layers object to its structures.
static VkResult createInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *callbacks,
                               VkInstance *instance) {
  VkApplicationInfo application = *info->pApplicationInfo;
  VkInstanceCreateInfo older = *info;
  application.apiVersion = VK_API_VERSION_1_1;
  older.pApplicationInfo = &application;
  return createRealInstance(&older, callbacks, instance);
}

static void getProperties(VkPhysicalDevice device,
                          VkPhysicalDeviceProperties *properties) {
  getRealProperties(device, properties);
  properties->apiVersion = VK_API_VERSION_1_1;
}

static VkResult listExtensions(VkPhysicalDevice device, const char *layer,
                               uint32_t *count, VkExtensionProperties *list) {
  *count = 0;
  return VK_SUCCESS;
}

static VkResult allocateMemory(VkDevice device,
                               const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *callbacks,
                               VkDeviceMemory *memory) {
  if (info->allocationSize > 100 << 20)
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return allocateRealMemory(device, info, callbacks, memory);
}

static VkResult lose(VkDevice device, uint32_t count, const VkFence *fences,
                     VkBool32 waitsForAll, uint64_t timeout) {
  return VK_ERROR_DEVICE_LOST;
}

/// Polling shows nothing, so that the first wait is what meets the loss.
static VkResult hang(VkDevice device, VkFence fence) { return VK_NOT_READY; }

#define REPLACE(function, real, replacement)                                   \
  if (strcmp(name, #function) == 0) {                                          \
    (real) = (PFN_##function)found;                                            \
    return (PFN_vkVoidFunction)(replacement);                                  \
  }

static PFN_vkVoidFunction getDeviceFunction(VkDevice device, const char *name) {
  PFN_vkVoidFunction found = getRealDeviceFunction(device, name);
  REPLACE(vkAllocateMemory, allocateRealMemory, allocateMemory)
  if (strcmp(name, "vkWaitForFences") == 0 && getenv("LOSE_DEVICE"))
    return (PFN_vkVoidFunction)lose;
  if (strcmp(name, "vkGetFenceStatus") == 0 && getenv("LOSE_DEVICE"))
    return (PFN_vkVoidFunction)hang;
  return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                         const char *name) {
  if (!getRealFunction)
    getRealFunction = (PFN_vkGetInstanceProcAddr)dlsym(
        dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
  PFN_vkVoidFunction found = getRealFunction(instance, name);
  REPLACE(vkCreateInstance, createRealInstance, createInstance)
  REPLACE(vkGetDeviceProcAddr, getRealDeviceFunction, getDeviceFunction)
  REPLACE(vkGetPhysicalDeviceProperties, getRealProperties, getProperties)
  if (strcmp(name, "vkEnumerateDeviceExtensionProperties") == 0)
    return (PFN_vkVoidFunction)listExtensions;
  return found;
}
