//===- TargetEnv.cpp - What a target environment allows -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/Transforms/TargetEnv.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;

struct TargetEnv::Profile {
  llvm::StringLiteral name;
  Api api;
  Version minVersion, maxVersion;
  /// What every device has. Without a list, the target allows all that suits
  /// its API, from the core or a portable extension.
  ArrayRef<Capability> guaranteed;
};

namespace {
using C = Capability;

// Each version of an API has a longer prefix of its list.
constexpr Capability openCLGuarantees[] = {
    C::Addresses, C::Float16Buffer, C::Int8, C::Int16, C::Int64, C::Kernel,
    C::Linkage, C::Vector16,
    // 2.2
    C::DeviceEnqueue, C::GenericPointer, C::Groups, C::Pipes, C::PipeStorage,
    C::SubgroupDispatch};

constexpr Capability vulkanGuarantees[] = {
    C::Matrix, C::Shader, C::InputAttachment, C::Sampled1D, C::Image1D,
    C::SampledBuffer, C::ImageBuffer, C::ImageQuery, C::DerivativeControl,
    C::StorageImageExtendedFormats, C::DeviceGroup, C::MultiView,
    C::GroupNonUniform,
    // 1.2
    C::ShaderNonUniform,
    // 1.3
    C::VulkanMemoryModel, C::VulkanMemoryModelDeviceScope,
    C::PhysicalStorageBufferAddresses, C::DemoteToHelperInvocation,
    C::DotProduct, C::DotProductInputAll, C::DotProductInput4x8BitPacked,
    C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat,
    // 1.4
    C::Int8, C::Int16, C::DotProductInput4x8Bit, C::StorageBuffer8BitAccess,
    C::StorageBuffer16BitAccess, C::VariablePointers,
    C::VariablePointersStorageBuffer, C::ImageCubeArray, C::SampledCubeArray,
    C::SampleRateShading, C::ImageGatherExtended,
    C::UniformBufferArrayDynamicIndexing, C::SampledImageArrayDynamicIndexing,
    C::StorageBufferArrayDynamicIndexing, C::StorageImageArrayDynamicIndexing,
    C::UniformTexelBufferArrayDynamicIndexing,
    C::StorageTexelBufferArrayDynamicIndexing, C::GroupNonUniformRotateKHR,
    C::FloatControls2, C::ExpectAssumeKHR, C::SignedZeroInfNanPreserve};

/// With those that imply them.
constexpr Capability absentFromOpenCL[] = {C::Matrix, C::VulkanMemoryModel};
constexpr Capability absentFromVulkan[] = {C::Kernel,        C::Addresses,
                                           C::Linkage,       C::Groups,
                                           C::AtomicStorage, C::SampledRect};

/// Those that a device may have for only some widths of floats.
constexpr Capability forEachWidth[] = {
    C::DenormPreserve,  C::DenormFlushToZero, C::SignedZeroInfNanPreserve,
    C::RoundingModeRTE, C::RoundingModeRTZ,   C::FMAKHR};

/// A row of the table "Required Limits" in Vulkan's specification.
struct RequiredLimit {
  llvm::StringLiteral name;
  uint64_t beforeVulkan14, fromVulkan14;
};

/// In the order of `Limit`.
constexpr RequiredLimit requiredLimits[] = {
    {"maxComputeWorkGroupInvocations", 128, 256},
    {"maxComputeWorkGroupSizeX", 128, 256},
    {"maxComputeWorkGroupSizeY", 128, 256},
    {"maxComputeWorkGroupSizeZ", 64, 64},
    {"maxComputeSharedMemorySize", 16384, 16384},
    {"maxPushConstantsSize", 128, 256},
    {"maxUniformBufferRange", 16384, 65536},
    {"maxBoundDescriptorSets", 4, 7},
    {"maxPerStageDescriptorStorageBuffers", 4, 4},
    {"maxPerStageDescriptorUniformBuffers", 12, 15},
    {"maxPerStageDescriptorSamplers", 16, 16},
    {"maxPerStageDescriptorSampledImages", 16, 16},
    {"maxPerStageDescriptorStorageImages", 4, 4},
    {"maxPerStageDescriptorInputAttachments", 4, 4}};

constexpr ArrayRef<Capability> before(const Capability *list, Capability end) {
  size_t size = 0;
  while (list[size] != end)
    ++size;
  return {list, size};
}
} // namespace

ArrayRef<TargetEnv::Profile> TargetEnv::getProfiles() {
  using V = Version;
  static constexpr Profile profiles[] = {
      {"opencl", Api::OpenCL, V::V1_0, V::V1_6, {}},
      {"opencl1.2", Api::OpenCL, V::V1_0, V::V1_0,
       before(openCLGuarantees, C::DeviceEnqueue)},
      {"opencl2.2", Api::OpenCL, V::V1_0, V::V1_2, openCLGuarantees},
      {"vulkan", Api::Vulkan, V::V1_0, V::V1_6, {}},
      {"vulkan1.1", Api::Vulkan, V::V1_0, V::V1_3,
       before(vulkanGuarantees, C::ShaderNonUniform)},
      {"vulkan1.2", Api::Vulkan, V::V1_0, V::V1_5,
       before(vulkanGuarantees, C::VulkanMemoryModel)},
      {"vulkan1.3", Api::Vulkan, V::V1_0, V::V1_6,
       before(vulkanGuarantees, C::Int8)},
      {"vulkan1.4", Api::Vulkan, V::V1_0, V::V1_6, vulkanGuarantees},
      {"spv1.0", Api::Any, V::V1_0, V::V1_0, {}},
      {"spv1.1", Api::Any, V::V1_1, V::V1_1, {}},
      {"spv1.2", Api::Any, V::V1_2, V::V1_2, {}},
      {"spv1.3", Api::Any, V::V1_3, V::V1_3, {}},
      {"spv1.4", Api::Any, V::V1_4, V::V1_4, {}},
      {"spv1.5", Api::Any, V::V1_5, V::V1_5, {}},
      {"spv1.6", Api::Any, V::V1_6, V::V1_6, {}},
  };
  return profiles;
}

const Availability &spv::getAvailability(Capability capability) {
  return getInfo(OperandKind::Capability)
      .lookup(static_cast<uint32_t>(capability))
      ->availability;
}

bool spv::implies(Capability capability, Capability other) {
  return capability == other ||
         llvm::any_of(getAvailability(capability).capabilities,
                      [&](uint32_t implied) {
                        return implies(static_cast<Capability>(implied), other);
                      });
}

bool spv::isPortable(Extension extension) {
  StringRef name = getName(extension);
  return name.starts_with("SPV_KHR_") || name.starts_with("SPV_EXT_");
}

static bool isMatrixElement(StringRef type) {
  static constexpr StringLiteral types[] = {"i4",  "i8",       "i16",   "i32",
                                            "i64", "bf16",     "f16",   "f32",
                                            "f64", "f8E4M3FN", "f8E5M2"};
  return llvm::is_contained(types, type);
}

/// Reads MxNxK or MxNxK_OPERAND_ACCUMULATOR.
static std::optional<MatrixShape> parseMatrixShape(StringRef text) {
  MatrixShape shape;
  if (text.consumeInteger(10, shape.m) || !text.consume_front("x") ||
      text.consumeInteger(10, shape.n) || !text.consume_front("x") ||
      text.consumeInteger(10, shape.k) || !shape.m || !shape.n || !shape.k)
    return std::nullopt;
  if (text.empty())
    return shape;
  if (!text.consume_front("_"))
    return std::nullopt;
  auto [operand, accumulator] = text.split('_');
  if (!isMatrixElement(operand) || !isMatrixElement(accumulator))
    return std::nullopt;
  shape.operandType = operand;
  shape.accumulatorType = accumulator;
  return shape;
}

/// Reads a list such as f16_f64, and gives the sum of the widths.
static std::optional<unsigned> parseFloatWidths(StringRef text) {
  unsigned sum = 0;
  for (StringRef name : llvm::split(text, '_')) {
    unsigned width = 0;
    if (!name.consume_front("f") || name.getAsInteger(10, width) ||
        !llvm::is_contained({16U, 32U, 64U}, width))
      return std::nullopt;
    sum |= width;
  }
  return sum;
}

StringRef spv::getName(Limit limit) {
  return requiredLimits[llvm::to_underlying(limit)].name;
}

std::optional<uint64_t> TargetEnv::getLimit(Limit limit) const {
  if (auto stated = limits.find(llvm::to_underlying(limit));
      stated != limits.end())
    return stated->second;
  if (!isVulkan() || !isVersioned())
    return std::nullopt;
  const RequiredLimit &required = requiredLimits[llvm::to_underlying(limit)];
  return getName() == "vulkan1.4" ? required.fromVulkan14
                                  : required.beforeVulkan14;
}

bool TargetEnv::hasLimits() const {
  return !limits.empty() || (isVulkan() && isVersioned());
}

bool TargetEnv::covers(Capability capability, unsigned floatWidth) const {
  auto confined = floatWidths.find(static_cast<uint32_t>(capability));
  return confined == floatWidths.end() || (confined->second & floatWidth);
}

bool TargetEnv::preservesSpecialFloats(unsigned width) const {
  if (!covers(C::SignedZeroInfNanPreserve, width))
    return false;
  // Vulkan 1.4 guarantees the capability, but not for double.
  if (width == 64 && getName() == "vulkan1.4")
    return requests(C::SignedZeroInfNanPreserve);
  return prefers(C::SignedZeroInfNanPreserve);
}

/// The entry of `table` that has this name, or null.
template <typename Entry>
static const Entry *findNamed(ArrayRef<Entry> table, StringRef name) {
  const Entry *found = llvm::find_if(
      table, [&](const Entry &each) { return each.name == name; });
  return found == table.end() ? nullptr : found;
}

template <typename Entry>
static std::string joinNames(ArrayRef<Entry> table) {
  return llvm::join(
      llvm::map_range(table,
                      [](const Entry &each) -> StringRef { return each.name; }),
      ", ");
}

llvm::Error TargetEnv::addLimit(StringRef name, StringRef amount) {
  ArrayRef<RequiredLimit> table = requiredLimits;
  const RequiredLimit *limit = findNamed(table, name);
  if (!limit)
    return llvm::createStringError("unknown limit '" + name +
                                   "'; the limits are " + joinNames(table));
  if (amount.getAsInteger(10, limits[limit - table.begin()]))
    return llvm::createStringError("the limit " + name +
                                   " takes a number, not '" + amount + "'");
  return llvm::Error::success();
}

llvm::Error TargetEnv::apply(Change change, StringRef word) {
  auto fail = [&](const Twine &cause) {
    return llvm::createStringError("'" + word + "' is " + cause);
  };
  if (std::optional<Capability> capability = symbolizeCapability(word)) {
    capabilities[static_cast<uint32_t>(*capability)] = change;
    floatWidths.erase(static_cast<uint32_t>(*capability));
    return llvm::Error::success();
  }
  if (std::optional<Extension> extension = lookupExtension(word)) {
    extensions[static_cast<uint32_t>(*extension)] = change;
    return llvm::Error::success();
  }
  if (change != Change::Allow)
    return fail("neither a capability nor an extension");
  if (word.contains('='))
    return addLimit(word.split('=').first, word.split('=').second);

  StringRef rest = word;
  if (const Profile *version = findNamed(getProfiles(), word);
      version && version->api == Api::Any) {
    maxVersion = version->maxVersion;
  } else if (rest.consume_front("matrix")) {
    std::optional<MatrixShape> shape = parseMatrixShape(rest);
    if (!shape)
      return fail("not a shape like matrix16x8x16 or matrix16x8x16_f16_f32");
    matrixShapes.push_back(std::move(*shape));
    capabilities[static_cast<uint32_t>(C::CooperativeMatrixKHR)] = change;
  } else if (rest.consume_front("subgroup")) {
    uint32_t size = 0;
    if (rest.getAsInteger(10, size) || !llvm::isPowerOf2_32(size) || size > 128)
      return fail("not a size like subgroup32, a power of two up to 128");
    if (!llvm::is_contained(subgroupSizes, size))
      subgroupSizes.insert(llvm::lower_bound(subgroupSizes, size), size);
  } else {
    auto [name, floats] = word.split('_');
    std::optional<Capability> capability = symbolizeCapability(name);
    if (!capability || !llvm::is_contained(forEachWidth, *capability))
      return fail("neither a capability nor an extension");
    std::optional<unsigned> widths = parseFloatWidths(floats);
    if (!widths)
      return fail("not like " + name + "_f16_f32_f64");
    capabilities[static_cast<uint32_t>(*capability)] = change;
    floatWidths[static_cast<uint32_t>(*capability)] = *widths;
  }
  return llvm::Error::success();
}

llvm::Expected<TargetEnv> TargetEnv::parse(StringRef text) {
  auto takeWord = [&] {
    StringRef word = text.take_front(text.find_first_of("+-~"));
    text = text.drop_front(word.size());
    return word;
  };
  TargetEnv target;
  target.spelling = text;
  if (StringRef name = takeWord(); !name.empty()) {
    target.profile = findNamed(getProfiles(), name);
    if (!target.profile)
      return llvm::createStringError("unknown target '" + name +
                                     "'; the targets are " +
                                     joinNames(getProfiles()));
  }
  while (!text.empty()) {
    auto change = static_cast<Change>(text.front());
    text = text.drop_front();
    if (llvm::Error error = target.apply(change, takeWord()))
      return error;
  }
  return target;
}

std::optional<TargetEnv> TargetEnv::parse(StringRef text, Operation *op) {
  llvm::Expected<TargetEnv> target = parse(text);
  if (target)
    return std::move(*target);
  emitError(op->getLoc(), llvm::toString(target.takeError()));
  return std::nullopt;
}

StringRef TargetEnv::getName() const {
  return profile ? StringRef(profile->name) : StringRef();
}

TargetEnv::Api TargetEnv::getApi() const {
  return profile ? profile->api : Api::Any;
}

bool TargetEnv::isVersioned() const {
  return profile && !profile->guaranteed.empty();
}

Version TargetEnv::getMinVersion() const {
  return std::min(profile ? profile->minVersion : Version::V1_0,
                  getMaxVersion());
}

Version TargetEnv::getMaxVersion() const {
  return maxVersion.value_or(profile ? profile->maxVersion : Version::Latest);
}

TargetEnv::Change TargetEnv::getChange(Capability capability) const {
  return capabilities.lookup(static_cast<uint32_t>(capability));
}

TargetEnv::Change TargetEnv::getChange(Extension extension) const {
  return extensions.lookup(static_cast<uint32_t>(extension));
}

bool TargetEnv::allows(Capability capability) const {
  bool wasAllowed = false;
  for (auto [changed, change] : capabilities) {
    auto other = static_cast<Capability>(changed);
    if (change == Change::Forbid && implies(capability, other))
      return false;
    wasAllowed |= change == Change::Allow && implies(other, capability);
  }

  const Availability &availability = getAvailability(capability);
  bool isCore = availability.version <= getMaxVersion();
  if (!isCore && llvm::all_of(availability.extensions,
                              [&](Extension each) { return forbids(each); }))
    return false;
  if (wasAllowed || llvm::any_of(availability.extensions, [&](Extension each) {
        return getChange(each) == Change::Allow;
      }))
    return true;
  if (getApi() == Api::Any)
    return true;
  if (!profile->guaranteed.empty())
    return llvm::is_contained(profile->guaranteed, capability);

  ArrayRef<Capability> absent = getApi() == Api::OpenCL
                                    ? ArrayRef(absentFromOpenCL)
                                    : ArrayRef(absentFromVulkan);
  return llvm::none_of(
             absent,
             [&](Capability each) { return implies(capability, each); }) &&
         (isCore || llvm::any_of(availability.extensions, isPortable));
}

bool TargetEnv::allows(Extension extension) const {
  if (Change change = getChange(extension);
      change == Change::Allow || change == Change::Forbid)
    return change == Change::Allow;
  return getApi() == Api::Any ||
         (profile->guaranteed.empty() && isPortable(extension));
}

bool TargetEnv::prefers(Capability capability) const {
  const Availability &availability = getAvailability(capability);
  return allows(capability) && !avoids(capability) &&
         (availability.version <= getMaxVersion() ||
          getChange(capability) == Change::Allow ||
          llvm::any_of(availability.extensions, [&](Extension each) {
            return getChange(each) == Change::Allow;
          }));
}

bool TargetEnv::avoids(Capability capability) const {
  // Many OpenCL devices lack it, but a matrix of half cannot be emulated.
  if (capability == Capability::Float16 && getApi() == Api::OpenCL &&
      getChange(capability) == Change::None)
    return true;
  return llvm::any_of(capabilities, [&](auto entry) {
    return entry.second == Change::Avoid &&
           implies(capability, static_cast<Capability>(entry.first));
  });
}

bool TargetEnv::avoids(Extension extension) const {
  return getChange(extension) == Change::Avoid;
}

bool TargetEnv::forbids(Extension extension) const {
  return getChange(extension) == Change::Forbid;
}
