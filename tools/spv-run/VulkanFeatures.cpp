//===- VulkanFeatures.cpp - What a module needs of a Vulkan device --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// `declarations` maps a capability or SPIR-V extension to the name of a feature
// or Vulkan extension. `features` says in which structure each feature lies.
// Structures that Debian 12's headers lack are given by their numbers.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Vulkan.h"
#include "llvm/ADT/StringExtras.h"

#include <cstddef>

using namespace llvm;
using namespace mlir::spv::run;
using namespace mlir::spv::run::vulkan;

namespace {
constexpr unsigned never = 99;

struct Extension {
  StringLiteral name;
  /// The minor version of Vulkan that includes it.
  unsigned coreVersion = never;
  /// An extension that must be enabled with it.
  StringLiteral dependency = "";
};

struct Feature {
  StringLiteral name;
  /// The extension that brings the structure, or empty for Vulkan 1.1's.
  StringLiteral extension;
  uint32_t structure;
  /// The index of its word after the structure's header.
  size_t word;
  /// A property is checked but not enabled.
  bool isProperty = false;
  uint32_t mask = 1;
};

struct Declaration {
  StringLiteral name;
  /// Empty if every device takes it, or if the instructions decide.
  StringLiteral need = "";
};
} // namespace

// clang-format off
static constexpr Extension promotedExtensions[] = {
    {"VK_EXT_descriptor_indexing", 2},
    {"VK_EXT_scalar_block_layout", 2},
    {"VK_EXT_shader_atomic_float2", never, "VK_EXT_shader_atomic_float"},
    {"VK_EXT_subgroup_size_control", 3},
    {"VK_KHR_8bit_storage", 2},
    {"VK_KHR_buffer_device_address", 2},
    {"VK_KHR_format_feature_flags2", 3},
    {"VK_KHR_maintenance4", 3},
    {"VK_KHR_shader_atomic_int64", 2},
    {"VK_KHR_shader_expect_assume", 4},
    {"VK_KHR_shader_float16_int8", 2},
    {"VK_KHR_shader_float_controls", 2},
    {"VK_KHR_shader_float_controls2", 4, "VK_KHR_shader_float_controls"},
    {"VK_KHR_shader_integer_dot_product", 3},
    {"VK_KHR_shader_non_semantic_info", 3},
    {"VK_KHR_shader_subgroup_extended_types", 2},
    {"VK_KHR_shader_subgroup_rotate", 4},
    {"VK_KHR_spirv_1_4", 2, "VK_KHR_shader_float_controls"},
    {"VK_KHR_uniform_buffer_standard_layout", 2},
    {"VK_KHR_vulkan_memory_model", 2},
    {"VK_KHR_zero_initialize_workgroup_memory", 3},
};

#define WORD(Struct, name) \
  ((offsetof(VkPhysicalDevice##Struct, name) - sizeof(VkBaseOutStructure)) / 4)
#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define FEATURE(name, extension, Struct, type) \
  {#name, extension, TYPE(type), WORD(Struct, name)}
#define CORE(name) {#name, "", TYPE(FEATURES_2), WORD(Features2, features.name)}
#define STORAGE16(name) FEATURE(name, "", 16BitStorageFeatures, 16BIT_STORAGE_FEATURES)
#define STORAGE8(name) FEATURE(name, "VK_KHR_8bit_storage", 8BitStorageFeatures, 8BIT_STORAGE_FEATURES)
#define NARROW(name) FEATURE(name, "VK_KHR_shader_float16_int8", ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES)
#define POINTERS(name) FEATURE(name, "", VariablePointersFeatures, VARIABLE_POINTERS_FEATURES)
#define INDEXING(name) FEATURE(name, "VK_EXT_descriptor_indexing", DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES)
#define MODEL(name) FEATURE(name, "VK_KHR_vulkan_memory_model", VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES)
#define SIZE_CONTROL(name) FEATURE(name, "VK_EXT_subgroup_size_control", SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES)
#define CLOCK(name) FEATURE(name, "VK_KHR_shader_clock", ShaderClockFeaturesKHR, SHADER_CLOCK_FEATURES_KHR)
#define ATOMIC64(name) FEATURE(name, "VK_KHR_shader_atomic_int64", ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES)
#define ATOMIC_FLOAT(name) FEATURE(name, "VK_EXT_shader_atomic_float", ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT)
#define ATOMIC_FLOAT2(name) FEATURE(name, "VK_EXT_shader_atomic_float2", ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)
#define ATOMIC_FLOATS(where) \
  ATOMIC_FLOAT(where##Float32Atomics), ATOMIC_FLOAT(where##Float32AtomicAdd), \
  ATOMIC_FLOAT(where##Float64Atomics), ATOMIC_FLOAT(where##Float64AtomicAdd), \
  ATOMIC_FLOAT2(where##Float16Atomics), ATOMIC_FLOAT2(where##Float16AtomicAdd), \
  ATOMIC_FLOAT2(where##Float16AtomicMinMax), ATOMIC_FLOAT2(where##Float32AtomicMinMax), \
  ATOMIC_FLOAT2(where##Float64AtomicMinMax)
#define LAYOUT(suffix) \
  {"workgroupMemoryExplicitLayout" #suffix, "VK_KHR_workgroup_memory_explicit_layout", \
   TYPE(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR), \
   WORD(WorkgroupMemoryExplicitLayoutFeaturesKHR, workgroupMemoryExplicitLayout##suffix)}
#define CONTROL(name) \
  {#name, "VK_KHR_shader_float_controls", TYPE(FLOAT_CONTROLS_PROPERTIES), WORD(FloatControlsProperties, name), true}
#define CONTROLS(mode) CONTROL(mode##Float16), CONTROL(mode##Float32), CONTROL(mode##Float64)
#define SUBGROUP(bit) \
  {"VK_SUBGROUP_FEATURE_" #bit "_BIT", "", TYPE(SUBGROUP_PROPERTIES), \
   WORD(SubgroupProperties, supportedOperations), true, VK_SUBGROUP_FEATURE_##bit##_BIT}

static constexpr Feature features[] = {
    CORE(shaderFloat64), CORE(shaderInt64), CORE(shaderInt16),
    CORE(shaderImageGatherExtended), CORE(shaderResourceMinLod),
    CORE(shaderStorageImageReadWithoutFormat), CORE(shaderStorageImageWriteWithoutFormat),
    CORE(shaderUniformBufferArrayDynamicIndexing), CORE(shaderSampledImageArrayDynamicIndexing),
    CORE(shaderStorageBufferArrayDynamicIndexing), CORE(shaderStorageImageArrayDynamicIndexing),
    STORAGE16(storageBuffer16BitAccess), STORAGE16(uniformAndStorageBuffer16BitAccess),
    STORAGE16(storagePushConstant16),
    STORAGE8(storageBuffer8BitAccess), STORAGE8(uniformAndStorageBuffer8BitAccess),
    STORAGE8(storagePushConstant8),
    NARROW(shaderFloat16), NARROW(shaderInt8),
    POINTERS(variablePointersStorageBuffer), POINTERS(variablePointers),
    INDEXING(runtimeDescriptorArray),
    INDEXING(shaderUniformTexelBufferArrayDynamicIndexing),
    INDEXING(shaderStorageTexelBufferArrayDynamicIndexing),
    INDEXING(shaderUniformBufferArrayNonUniformIndexing),
    INDEXING(shaderSampledImageArrayNonUniformIndexing),
    INDEXING(shaderStorageBufferArrayNonUniformIndexing),
    INDEXING(shaderStorageImageArrayNonUniformIndexing),
    INDEXING(shaderUniformTexelBufferArrayNonUniformIndexing),
    INDEXING(shaderStorageTexelBufferArrayNonUniformIndexing),
    MODEL(vulkanMemoryModel), MODEL(vulkanMemoryModelDeviceScope),
    SIZE_CONTROL(subgroupSizeControl), SIZE_CONTROL(computeFullSubgroups),
    CLOCK(shaderSubgroupClock), CLOCK(shaderDeviceClock),
    ATOMIC64(shaderBufferInt64Atomics), ATOMIC64(shaderSharedInt64Atomics),
    ATOMIC_FLOATS(shaderBuffer), ATOMIC_FLOATS(shaderShared),
    ATOMIC_FLOAT(shaderImageFloat32Atomics), ATOMIC_FLOAT(shaderImageFloat32AtomicAdd),
    ATOMIC_FLOAT2(shaderImageFloat32AtomicMinMax),
    LAYOUT(), LAYOUT(ScalarBlockLayout), LAYOUT(8BitAccess), LAYOUT(16BitAccess),
    CONTROLS(shaderDenormPreserve), CONTROLS(shaderDenormFlushToZero),
    CONTROLS(shaderSignedZeroInfNanPreserve),
    CONTROLS(shaderRoundingModeRTE), CONTROLS(shaderRoundingModeRTZ),
    SUBGROUP(BASIC), SUBGROUP(VOTE), SUBGROUP(ARITHMETIC), SUBGROUP(BALLOT),
    SUBGROUP(SHUFFLE), SUBGROUP(SHUFFLE_RELATIVE), SUBGROUP(CLUSTERED), SUBGROUP(QUAD),
    {"bufferDeviceAddress", "VK_KHR_buffer_device_address", TYPE(BUFFER_DEVICE_ADDRESS_FEATURES), 0},
    {"maintenance4", "VK_KHR_maintenance4", TYPE(MAINTENANCE_4_FEATURES), 0},
    {"scalarBlockLayout", "VK_EXT_scalar_block_layout", TYPE(SCALAR_BLOCK_LAYOUT_FEATURES), 0},
    {"uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout", TYPE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), 0},
    {"shaderIntegerDotProduct", "VK_KHR_shader_integer_dot_product", TYPE(SHADER_INTEGER_DOT_PRODUCT_FEATURES), 0},
    {"shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", TYPE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES), 0},
    {"shaderSubgroupUniformControlFlow", "VK_KHR_shader_subgroup_uniform_control_flow", TYPE(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR), 0},
    {"shaderZeroInitializeWorkgroupMemory", "VK_KHR_zero_initialize_workgroup_memory", TYPE(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES), 0},
    {"cooperativeMatrix", "VK_KHR_cooperative_matrix", 1000506000, 0},
    {"longVector", "VK_EXT_shader_long_vector", 1000635000, 0},
    {"shaderBFloat16Type", "VK_KHR_shader_bfloat16", 1000141000, 0},
    {"shaderBFloat16DotProduct", "VK_KHR_shader_bfloat16", 1000141000, 1},
    {"shaderBFloat16CooperativeMatrix", "VK_KHR_shader_bfloat16", 1000141000, 2},
    {"shaderExpectAssume", "VK_KHR_shader_expect_assume", 1000544000, 0},
    {"shaderFloat8", "VK_EXT_shader_float8", 1000567000, 0},
    {"shaderFloat8CooperativeMatrix", "VK_EXT_shader_float8", 1000567000, 1},
    {"shaderFloatControls2", "VK_KHR_shader_float_controls2", 1000528000, 0},
    {"shaderFmaFloat16", "VK_KHR_shader_fma", 1000579000, 0},
    {"shaderFmaFloat32", "VK_KHR_shader_fma", 1000579000, 1},
    {"shaderFmaFloat64", "VK_KHR_shader_fma", 1000579000, 2},
    {"shaderMaximalReconvergence", "VK_KHR_shader_maximal_reconvergence", 1000434000, 0},
    {"shaderRelaxedExtendedInstruction", "VK_KHR_shader_relaxed_extended_instruction", 1000558000, 0},
    {"shaderReplicatedComposites", "VK_EXT_shader_replicated_composites", 1000564000, 0},
    {"shaderSubgroupRotate", "VK_KHR_shader_subgroup_rotate", 1000416000, 0},
    {"shaderSubgroupRotateClustered", "VK_KHR_shader_subgroup_rotate", 1000416000, 1},
    {"shaderUntypedPointers", "VK_KHR_shader_untyped_pointers", 1000387000, 0},
};

static constexpr Declaration declarations[] = {
    {"Matrix"}, {"Shader"}, {"Sampled1D"}, {"Image1D"}, {"SampledBuffer"},
    {"ImageBuffer"}, {"ImageQuery"}, {"StorageImageExtendedFormats"}, {"DeviceGroup"},
    {"Int64Atomics"}, {"AtomicFloat16AddEXT"}, {"AtomicFloat32AddEXT"},
    {"AtomicFloat64AddEXT"}, {"AtomicFloat16MinMaxEXT"}, {"AtomicFloat32MinMaxEXT"},
    {"AtomicFloat64MinMaxEXT"}, {"DenormPreserve"}, {"DenormFlushToZero"},
    {"SignedZeroInfNanPreserve"}, {"RoundingModeRTE"}, {"RoundingModeRTZ"},
    {"FMAKHR"}, {"ShaderClockKHR"},
    {"Float16", "shaderFloat16"},
    {"Float64", "shaderFloat64"},
    {"Int8", "shaderInt8"},
    {"Int16", "shaderInt16"},
    {"Int64", "shaderInt64"},
    {"BFloat16TypeKHR", "shaderBFloat16Type"},
    {"BFloat16DotProductKHR", "shaderBFloat16DotProduct"},
    {"BFloat16CooperativeMatrixKHR", "shaderBFloat16CooperativeMatrix"},
    {"Float8EXT", "shaderFloat8"},
    {"Float8CooperativeMatrixEXT", "shaderFloat8CooperativeMatrix"},
    {"LongVectorEXT", "longVector"},
    {"StorageBuffer8BitAccess", "storageBuffer8BitAccess"},
    {"UniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess"},
    {"UniformAndStorageBuffer8BitAccess", "storageBuffer8BitAccess"},
    {"StoragePushConstant8", "storagePushConstant8"},
    {"StorageBuffer16BitAccess", "storageBuffer16BitAccess"},
    {"UniformAndStorageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess"},
    {"UniformAndStorageBuffer16BitAccess", "storageBuffer16BitAccess"},
    {"StoragePushConstant16", "storagePushConstant16"},
    {"WorkgroupMemoryExplicitLayoutKHR", "workgroupMemoryExplicitLayout"},
    {"WorkgroupMemoryExplicitLayout8BitAccessKHR", "workgroupMemoryExplicitLayout8BitAccess"},
    {"WorkgroupMemoryExplicitLayout16BitAccessKHR", "workgroupMemoryExplicitLayout16BitAccess"},
    {"VariablePointersStorageBuffer", "variablePointersStorageBuffer"},
    {"VariablePointers", "variablePointersStorageBuffer"},
    {"VariablePointers", "variablePointers"},
    {"PhysicalStorageBufferAddresses", "bufferDeviceAddress"},
    {"UntypedPointersKHR", "shaderUntypedPointers"},
    {"VulkanMemoryModel", "vulkanMemoryModel"},
    {"VulkanMemoryModelDeviceScope", "vulkanMemoryModelDeviceScope"},
    {"GroupNonUniform", "VK_SUBGROUP_FEATURE_BASIC_BIT"},
    {"GroupNonUniformVote", "VK_SUBGROUP_FEATURE_VOTE_BIT"},
    {"GroupNonUniformArithmetic", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
    {"GroupNonUniformBallot", "VK_SUBGROUP_FEATURE_BALLOT_BIT"},
    {"GroupNonUniformShuffle", "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"},
    {"GroupNonUniformShuffleRelative", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"},
    {"GroupNonUniformClustered", "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"},
    {"GroupNonUniformQuad", "VK_SUBGROUP_FEATURE_QUAD_BIT"},
    {"GroupNonUniformRotateKHR", "shaderSubgroupRotate"},
    {"SubgroupBallotKHR", "VK_EXT_shader_subgroup_ballot"},
    {"SubgroupVoteKHR", "VK_EXT_shader_subgroup_vote"},
    {"CooperativeMatrixKHR", "cooperativeMatrix"},
    {"DotProduct", "shaderIntegerDotProduct"},
    {"DotProductInputAll", "shaderIntegerDotProduct"},
    {"DotProductInput4x8Bit", "shaderIntegerDotProduct"},
    {"DotProductInput4x8BitPacked", "shaderIntegerDotProduct"},
    {"ExpectAssumeKHR", "shaderExpectAssume"},
    {"FloatControls2", "shaderFloatControls2"},
    {"ReplicatedCompositesEXT", "shaderReplicatedComposites"},
    {"ImageGatherExtended", "shaderImageGatherExtended"},
    {"MinLod", "shaderResourceMinLod"},
    {"StorageImageReadWithoutFormat", "shaderStorageImageReadWithoutFormat"},
    {"StorageImageWriteWithoutFormat", "shaderStorageImageWriteWithoutFormat"},
    {"ShaderNonUniform", "VK_EXT_descriptor_indexing"},
    {"RuntimeDescriptorArray", "runtimeDescriptorArray"},
#define INDEXED(what) {#what, "shader" #what}
    INDEXED(UniformBufferArrayDynamicIndexing), INDEXED(UniformBufferArrayNonUniformIndexing),
    INDEXED(StorageBufferArrayDynamicIndexing), INDEXED(StorageBufferArrayNonUniformIndexing),
    INDEXED(SampledImageArrayDynamicIndexing), INDEXED(SampledImageArrayNonUniformIndexing),
    INDEXED(StorageImageArrayDynamicIndexing), INDEXED(StorageImageArrayNonUniformIndexing),
    INDEXED(UniformTexelBufferArrayDynamicIndexing), INDEXED(UniformTexelBufferArrayNonUniformIndexing),
    INDEXED(StorageTexelBufferArrayDynamicIndexing), INDEXED(StorageTexelBufferArrayNonUniformIndexing),
    // An extension that is not listed needs no more than its capabilities do.
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
    {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
    {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
    {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
    {"SPV_KHR_maximal_reconvergence", "shaderMaximalReconvergence"},
    {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"},
    {"SPV_KHR_relaxed_extended_instruction", "shaderRelaxedExtendedInstruction"},
    {"SPV_KHR_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
};
// clang-format on

namespace {
class Chooser {
public:
  Chooser(const Instance &vk, const PhysicalDevice &device)
      : vk(vk), device(device) {}

  /// Takes a feature, a property or an extension of Vulkan.
  void require(StringRef need, StringRef cause = "");
  void checkProducts(ArrayRef<MatrixProduct> products);

  Features chosen;
  std::vector<std::string> lacks;

private:
  bool addExtension(StringRef name);
  bool addFeature(const Feature &feature);

  const Instance &vk;
  const PhysicalDevice &device;
};

/// VkCooperativeMatrixPropertiesKHR.
struct MatrixProperties {
  uint32_t type = 1000506001;
  void *next = nullptr;
  std::array<uint32_t, 3> size = {};
  std::array<uint32_t, 4> componentTypes = {};
  uint32_t saturates = 0, scope = 0;
};
} // namespace

bool Chooser::addExtension(StringRef name) {
  if (name.empty())
    return true;
  for (const Extension &extension : promotedExtensions) {
    if (extension.name != name)
      continue;
    if (device.getVersion() >= extension.coreVersion)
      return true;
    if (!addExtension(extension.dependency))
      return false;
  }
  if (!device.extensions.count(name.str()))
    return false;
  chosen.extensions.insert(name.str());
  return true;
}

bool Chooser::addFeature(const Feature &feature) {
  if (!addExtension(feature.extension))
    return false;
  FeatureBlock block;
  block.type = feature.structure;
  if (feature.isProperty) {
    auto query = make<VkPhysicalDeviceProperties2>(TYPE(PROPERTIES_2));
    query.pNext = &block;
    vk.vkGetPhysicalDeviceProperties2(device.handle, &query);
    return block.words[feature.word] & feature.mask;
  }
  FeatureBlock query = {TYPE(FEATURES_2), &block};
  vk.vkGetPhysicalDeviceFeatures2(
      device.handle, reinterpret_cast<VkPhysicalDeviceFeatures2 *>(
                         block.type == query.type ? &block : &query));
  // Since Vulkan 1.3 each format may allow these for itself.
  if (!block.words[feature.word])
    return feature.name.ends_with("WithoutFormat") &&
           addExtension("VK_KHR_format_feature_flags2");
  FeatureBlock &enabled = chosen.blocks[feature.structure];
  enabled.type = feature.structure;
  enabled.words[feature.word] = VK_TRUE;
  chosen.names.insert(feature.name);
  return true;
}

void Chooser::require(StringRef need, StringRef cause) {
  const Feature *feature =
      find_if(features, [&](const Feature &f) { return f.name == need; });
  if (!(feature != std::end(features) ? addFeature(*feature)
                                      : addExtension(need)))
    lacks.push_back(cause.empty() ? need.str()
                                  : (need + " (for " + cause + ")").str());
}

static std::string formatProduct(const MatrixProduct &product) {
  const auto &[a, b, c, result] = product.types;
  return utostr(product.size[0]) + "x" + utostr(product.size[1]) + "x" +
         utostr(product.size[2]) + " " + a + "*" + b + "+" + c + "=" + result;
}

static StringRef getComponentName(uint32_t type) {
  constexpr StringLiteral names[] = {"f16", "f32", "f64", "i8",  "i16", "i32",
                                     "i64", "i8",  "i16", "i32", "i64"};
  if (type < std::size(names))
    return names[type];
  // VK_COMPONENT_TYPE_BFLOAT16_KHR, which older Vulkan headers lack.
  constexpr uint32_t bfloat16 = 1000141000;
  return type == bfloat16 ? "bf16" : "bf8";
}

void Chooser::checkProducts(ArrayRef<MatrixProduct> products) {
  using Query =
      VkResult(VKAPI_PTR *)(VkPhysicalDevice, uint32_t *, MatrixProperties *);
  auto query = reinterpret_cast<Query>(vk.vkGetInstanceProcAddr(
      vk.handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  uint32_t count = 0;
  if (!query || query(device.handle, &count, nullptr) != VK_SUCCESS)
    return;
  std::vector<MatrixProperties> list(count);
  query(device.handle, &count, list.data());
  std::set<std::string> offered;
  for (const MatrixProperties &properties : list) {
    MatrixProduct product;
    copy(properties.size, product.size.begin());
    transform(properties.componentTypes, product.types.begin(),
              getComponentName);
    offered.insert(formatProduct(product));
  }
  for (const MatrixProduct &product : products)
    if (std::string name = formatProduct(product); !offered.count(name))
      return lacks.push_back("the cooperative matrix product " + name +
                             " (it has " + join(offered, ", ") + ")");
}

Expected<Features> vulkan::chooseFeatures(const Instance &vk,
                                          const PhysicalDevice &device,
                                          const Module &module,
                                          const EntryPoint &entry) {
  if (module.version > device.getNewestSPIRV())
    return makeError("the module is SPIR-V " + module.version);
  Chooser chooser(vk, device);
  if (module.version == "1.4")
    chooser.require("VK_KHR_spirv_1_4");
  for (StringRef name : entry.shader.declarations) {
    bool isKnown = name.starts_with("SPV_");
    for (const Declaration &declaration : declarations) {
      if (declaration.name != name)
        continue;
      isKnown = true;
      chooser.require(declaration.need, name);
    }
    if (!isKnown)
      return makeError(
          "spv-run knows no Vulkan feature for compute shaders that allows " +
          name);
  }
  for (StringRef feature : entry.shader.features)
    chooser.require(feature);
  if (entry.kernel && entry.kernel->requiredSubgroupSize)
    chooser.require("subgroupSizeControl");
  if (chooser.chosen.names.count("cooperativeMatrix")) {
    // SPIR-V 1.6 implies full subgroups.
    if (module.version < "1.6")
      chooser.require("computeFullSubgroups");
    chooser.checkProducts(entry.shader.matrixProducts);
  }
  if (!chooser.lacks.empty())
    return makeError("it lacks " + join(chooser.lacks, ", "));
  return std::move(chooser.chosen);
}
