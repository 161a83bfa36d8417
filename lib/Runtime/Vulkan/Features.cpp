//===- Features.cpp - What a device has and a module needs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// utils/generate_vulkan_features.py writes the tables from Vulkan's registry.
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Instance.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

namespace {
struct Extension {
  StringLiteral name;
  /// The minor version of Vulkan that includes it.
  unsigned coreVersion;
};

struct Feature {
  StringLiteral name;
  /// The extension or version that brings the structure.
  StringLiteral source;
  uint32_t structure;
  /// The index of its word after the structure's header.
  size_t word;
  uint32_t mask;
  /// A property is checked but not enabled.
  bool isProperty;
};
} // namespace

static constexpr Extension extensions[] = {
#define SPV_VULKAN_EXTENSION(...) {__VA_ARGS__},
#include "Vulkan/Generated/Registry.def"
    // The runtime's own. Vulkan 1.4 has the first only behind a feature.
    {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, UINT_MAX},
    {"VK_KHR_portability_subset", UINT_MAX},
};

static constexpr Feature features[] = {
#define SPV_VULKAN_FEATURE(...) {__VA_ARGS__},
#include "Vulkan/Generated/Registry.def"
};

static constexpr Declaration declarations[] = {
#define SPV_VULKAN_DECLARATION(...) {__VA_ARGS__},
#include "Vulkan/Generated/Registry.def"
};

static constexpr std::pair<uint32_t, StringLiteral> componentTypes[] = {
#define SPV_VULKAN_COMPONENT_TYPE(...) {__VA_ARGS__},
#include "Vulkan/Generated/Registry.def"
};

ArrayRef<Declaration> vulkan::getDeclarations() { return declarations; }

std::string PhysicalDevice::getNewestSPIRV() const {
  if (getVersion() >= 2)
    return getVersion() == 2 ? "1.5" : "1.6";
  return has("VK_KHR_spirv_1_4") ? "1.4" : "1.3";
}

//===----------------------------------------------------------------------===//
// Asking the device
//===----------------------------------------------------------------------===//

static void queryExtensions(const Instance &vk, PhysicalDevice &device) {
  for (unsigned minor = 0; minor <= device.getVersion(); ++minor)
    device.offers.insert("VK_VERSION_1_" + utostr(minor));
  uint32_t count = 0;
  vk.vkEnumerateDeviceExtensionProperties(device.handle, nullptr, &count,
                                          nullptr);
  std::vector<VkExtensionProperties> listed(count);
  vk.vkEnumerateDeviceExtensionProperties(device.handle, nullptr, &count,
                                          listed.data());
  StringSet<> names;
  for (const VkExtensionProperties &extension : listed)
    names.insert(extension.extensionName);
  for (const Extension &extension : extensions) {
    bool isCore = device.getVersion() >= extension.coreVersion;
    if (isCore || names.contains(extension.name))
      device.offers.insert(extension.name);
    if (!isCore && names.contains(extension.name))
      device.extensions.push_back(extension.name.data());
  }
}

/// Fills in `structure`, whose type is set.
static void queryProperties(const Instance &vk, const PhysicalDevice &device,
                            void *structure) {
  auto query = make<VkPhysicalDeviceProperties2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  query.pNext = structure;
  vk.vkGetPhysicalDeviceProperties2(device.handle, &query);
}

static FeatureBlock queryBlock(const Instance &vk, const PhysicalDevice &device,
                               const Feature &feature) {
  FeatureBlock block = {feature.structure};
  FeatureBlock query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &block};
  if (feature.isProperty)
    queryProperties(vk, device, &block);
  else
    vk.vkGetPhysicalDeviceFeatures2(
        device.handle, reinterpret_cast<VkPhysicalDeviceFeatures2 *>(
                           block.type == query.type ? &block : &query));
  return block;
}

static void queryFeatureBlocks(const Instance &vk, PhysicalDevice &device) {
  std::map<uint32_t, FeatureBlock> blocks;
  for (const Feature &feature : features) {
    if (!device.has(feature.source))
      continue;
    auto [block, isNew] = blocks.try_emplace(feature.structure);
    if (isNew)
      block->second = queryBlock(vk, device, feature);
    if (block->second.words[feature.word] & feature.mask)
      device.offers.insert(feature.name);
  }
  // Enabled alone, the memory model would forbid device scope in every shader.
  if (!device.has("vulkanMemoryModelDeviceScope")) {
    device.offers.erase("vulkanMemoryModel");
    device.offers.erase("vulkanMemoryModelAvailabilityVisibilityChains");
  }
  for (const Feature &feature : features) {
    if (feature.isProperty || !device.has(feature.name))
      continue;
    FeatureBlock &enabled = device.features[feature.structure];
    enabled.type = feature.structure;
    enabled.words[feature.word] = VK_TRUE;
  }
}

static void queryLimits(const Instance &vk, PhysicalDevice &device) {
#define SPV_QUERY(name, Struct, TYPE, source)                                  \
  auto name /* NOLINT(bugprone-macro-parentheses) */ =                         \
      make<VkPhysicalDevice##Struct>(                                          \
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE);                           \
  if (device.has(source))                                                      \
    queryProperties(vk, device, &(name));
  SPV_QUERY(subgroups, SubgroupProperties, SUBGROUP_PROPERTIES,
            "VK_VERSION_1_1")
  SPV_QUERY(allocations, Maintenance3Properties, MAINTENANCE_3_PROPERTIES,
            "VK_VERSION_1_1")
  SPV_QUERY(buffers, Maintenance4Properties, MAINTENANCE_4_PROPERTIES,
            "VK_KHR_maintenance4")
  SPV_QUERY(sizes, SubgroupSizeControlProperties,
            SUBGROUP_SIZE_CONTROL_PROPERTIES, "VK_EXT_subgroup_size_control")
  SPV_QUERY(floats, FloatControlsProperties, FLOAT_CONTROLS_PROPERTIES,
            "VK_KHR_shader_float_controls")
  SPV_QUERY(pushes, PushDescriptorPropertiesKHR, PUSH_DESCRIPTOR_PROPERTIES_KHR,
            VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)
#undef SPV_QUERY

  // Allocations are rounded up to 16 bytes, and some drivers set no limit.
  device.maxBufferSize = alignDown(
      std::min({allocations.maxMemoryAllocationSize, uint64_t{1} << 48,
                buffers.maxBufferSize ? buffers.maxBufferSize : UINT64_MAX}),
      16);
  device.maxPushDescriptors = pushes.maxPushDescriptors;
  device.floatControls = floats;
  device.subgroupSize = subgroups.subgroupSize;
  for (uint32_t size = sizes.minSubgroupSize;
       size && size <= sizes.maxSubgroupSize; size *= 2)
    device.subgroupSizes.push_back(size);
  if (device.subgroupSizes.empty())
    device.subgroupSizes.push_back(subgroups.subgroupSize);
  if (device.has("subgroupSizeControl") &&
      (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
    device.maxChosenSubgroups = sizes.maxComputeWorkgroupSubgroups;
}

/// Returns MLIR's spelling, or nothing for an unknown type.
static std::string getComponentName(uint32_t type) {
  for (auto [value, spelling] : componentTypes) {
    StringRef name = spelling;
    if (value != type)
      continue;
    if (name.consume_front("FLOAT8_"))
      return name == "E4M3" ? "f8E4M3FN" : "f8" + name.str();
    StringRef prefix = name.contains("INT") ? "i" : name[0] == 'B' ? "bf" : "f";
    return (prefix + name.drop_until(isDigit)).str();
  }
  return "";
}

static void queryMatrices(const Instance &vk, PhysicalDevice &device) {
  auto query = vk.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR;
  uint32_t count = 0;
  if (!device.has("cooperativeMatrix") || !query ||
      query(device.handle, &count, nullptr) != VK_SUCCESS)
    return;
  std::vector list(count,
                   make<VkCooperativeMatrixPropertiesKHR>(
                       VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR));
  query(device.handle, &count, list.data());
  for (const VkCooperativeMatrixPropertiesKHR &each : list) {
    MatrixProduct product = {
        {each.MSize, each.NSize, each.KSize},
        {getComponentName(each.AType), getComponentName(each.BType),
         getComponentName(each.CType), getComponentName(each.ResultType)}};
    if (each.scope == VK_SCOPE_SUBGROUP_KHR && !is_contained(product.types, ""))
      device.matrixProducts.push_back(std::move(product));
  }
}

void vulkan::queryFeatures(const Instance &vk, PhysicalDevice &device) {
  queryExtensions(vk, device);
  queryFeatureBlocks(vk, device);
  queryLimits(vk, device);
  queryMatrices(vk, device);
}

//===----------------------------------------------------------------------===//
// Checking a module
//===----------------------------------------------------------------------===//

static std::string formatProduct(const MatrixProduct &product) {
  const auto &[a, b, c, result] = product.types;
  return utostr(product.size[0]) + "x" + utostr(product.size[1]) + "x" +
         utostr(product.size[2]) + " " + a + "*" + b + "+" + c + "=" + result;
}

bool vulkan::dropsReconvergence(const PhysicalDevice &device,
                                const EntryPoint &entry) {
  return entry.kernel && entry.kernel->warpSize &&
         !device.has("shaderMaximalReconvergence") &&
         entry.shader.declarations.count(reconvergence.str());
}

Error vulkan::checkFeatures(const PhysicalDevice &device, const Module &module,
                            const EntryPoint &entry) {
  if (module.version > device.getNewestSPIRV())
    return makeUnsupported("the module is SPIR-V " + module.version +
                           ", and the device takes up to " +
                           device.getNewestSPIRV());
  std::vector<std::string> lacks;
  for (StringRef name : entry.shader.declarations) {
    if (name == reconvergence && dropsReconvergence(device, entry))
      continue;
    SmallVector<StringRef> needs;
    for (const Declaration &declaration : declarations)
      if (declaration.name == name)
        needs.push_back(declaration.need);
    // An extension that is not listed needs no more than its capabilities do.
    if (needs.empty() && !name.starts_with("SPV_"))
      return makeUnsupported("the runtime knows no Vulkan feature for compute "
                             "shaders that allows " +
                             name);
    if (!needs.empty() &&
        none_of(needs, [&](StringRef need) { return device.has(need); }))
      lacks.push_back(join(needs, " or ") + " (for " + name.str() + ")");
  }
  for (const std::string &feature : entry.shader.features)
    if (!device.has(feature))
      lacks.push_back(feature);

  if (device.has("cooperativeMatrix") && !entry.shader.matrixProducts.empty()) {
    std::set<std::string> offered;
    for (const MatrixProduct &product : device.matrixProducts)
      offered.insert(formatProduct(product));
    for (const MatrixProduct &product : entry.shader.matrixProducts) {
      if (std::string name = formatProduct(product); !offered.count(name)) {
        lacks.push_back("the cooperative matrix product " + name + " (it has " +
                        join(offered, ", ") + ")");
        break;
      }
    }
  }
  if (lacks.empty())
    return Error::success();
  return makeUnsupported("it lacks " + join(lacks, ", ") +
                         "; compile for this device's own target");
}
