//===- Target.cpp - Describes a device to the compiler --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/reference/targets.md gives the spelling. The target starts from what the
// device's version guarantees, so that it allows nothing else by accident.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "Vulkan/Instance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

using Words = SetVector<std::string, std::vector<std::string>, StringSet<>>;

/// Returns the widths for which a shader may use a capability such as
/// DenormPreserve, as "_f16_f64". `needs` has one name for each width.
static std::string getFloatWidths(const PhysicalDevice &device, StringRef name,
                                  ArrayRef<StringRef> needs) {
  std::map<StringRef, bool> isOffered;
  for (StringRef need : needs)
    isOffered[need.take_back(2)] = device.has(need);
  // Where widths must share a mode, one that lacks it holds the others back.
  VkShaderFloatControlsIndependence independence =
      name.starts_with("Denorm")
          ? device.floatControls.denormBehaviorIndependence
      : name.starts_with("Rounding")
          ? device.floatControls.roundingModeIndependence
          : VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
    isOffered["16"] = isOffered["64"] = isOffered["16"] && isOffered["64"];
  if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
    isOffered["16"] = isOffered["32"] = isOffered["64"] =
        isOffered["16"] && isOffered["32"];
  std::string widths;
  for (auto [width, offered] : isOffered)
    if (offered)
      widths += "_f" + width.str();
  return widths;
}

/// Naming such an extension would allow all its capabilities.
static bool bringsCapabilities(Extension extension) {
  return any_of(getInfo(OperandKind::Capability).enumerants,
                [&](const EnumerantInfo &capability) {
                  return is_contained(capability.availability.extensions,
                                      extension);
                });
}

static void addDeclaration(const PhysicalDevice &device, StringRef name,
                           ArrayRef<StringRef> needs, Words &words) {
  auto has = [&](StringRef need) { return device.has(need); };
  if (none_of(needs, has) || needs.front() == "VK_VERSION_1_0")
    return;
  if (std::optional<Extension> extension = lookupExtension(name)) {
    if (!bringsCapabilities(*extension))
      words.insert(name.str());
    return;
  }
  if (!getInfo(OperandKind::Capability).lookup(name))
    return;
  if (needs.size() == 3 && needs.front().ends_with("Float16")) {
    if (std::string widths = getFloatWidths(device, name, needs);
        !widths.empty())
      words.insert(name.str() + widths);
    return;
  }
  // The compiler uses an atomic in buffers and in workgroup memory alike.
  if (name.contains("Atomic") && !all_of(needs, [&](StringRef need) {
        return has(need) || need.starts_with("shaderImage");
      }))
    return;
  words.insert(name.str());
}

std::string vulkan::getTarget(const PhysicalDevice &device) {
  Words words;
  words.insert("vulkan1." + utostr(device.getVersion()));
  if (device.getNewestSPIRV() == "1.4")
    words.insert("spv1.4");
  MapVector<StringRef, SmallVector<StringRef, 3>> needs;
  for (const Declaration &declaration : getDeclarations())
    needs[declaration.name].push_back(declaration.need);
  for (const auto &[name, list] : needs)
    addDeclaration(device, name, list, words);

  if (device.canPinSubgroups())
    for (uint32_t size : device.subgroupSizes)
      words.insert("subgroup" + utostr(size));
  for (const auto &[size, types] : device.matrixProducts)
    if (types[0] == types[1] && types[2] == types[3])
      words.insert("matrix" + utostr(size[0]) + "x" + utostr(size[1]) + "x" +
                   utostr(size[2]) + "_" + types[0] + "_" + types[2]);

  const VkPhysicalDeviceLimits &limits = device.properties.limits;
#define SPV_LIMIT(name)                                                        \
  {                                                                            \
    #name, limits.name                                                         \
  }
  const std::pair<StringRef, uint32_t> amounts[] = {
      SPV_LIMIT(maxComputeWorkGroupInvocations),
      {"maxComputeWorkGroupSizeX", limits.maxComputeWorkGroupSize[0]},
      {"maxComputeWorkGroupSizeY", limits.maxComputeWorkGroupSize[1]},
      {"maxComputeWorkGroupSizeZ", limits.maxComputeWorkGroupSize[2]},
      SPV_LIMIT(maxComputeSharedMemorySize),
      SPV_LIMIT(maxPushConstantsSize),
      SPV_LIMIT(maxUniformBufferRange),
      SPV_LIMIT(maxBoundDescriptorSets),
      SPV_LIMIT(maxPerStageDescriptorUniformBuffers),
      SPV_LIMIT(maxPerStageDescriptorStorageBuffers),
      SPV_LIMIT(maxPerStageDescriptorStorageImages),
      SPV_LIMIT(maxPerStageDescriptorSamplers),
      SPV_LIMIT(maxPerStageDescriptorSampledImages)};
#undef SPV_LIMIT
  for (auto [name, amount] : amounts)
    words.insert(name.str() + "=" + utostr(amount));
  return join(words, "+");
}
