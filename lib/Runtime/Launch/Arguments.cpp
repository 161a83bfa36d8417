//===- Arguments.cpp - Matches a launch with its kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Launch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using What = abi::Derivation::What;

static std::string formatLabel(const Twine &place, StringRef name) {
  return (name.empty() ? place : place + " '" + name + "'").str();
}

static std::string formatLabel(BindingKey key, StringRef name) {
  return formatLabel("binding " + Twine(key.first) + ":" + Twine(key.second),
                     name);
}

std::string Slot::getLabel() const {
  if (isResource())
    return given->label ? given->label
                        : formatLabel({given->set, given->binding}, name);
  std::string label = formatLabel("argument " + Twine(number), name);
  return given->label ? label + " (" + given->label + ")" : label;
}

//===----------------------------------------------------------------------===//
// The grid
//===----------------------------------------------------------------------===//

static Error bindGrid(const SpvRtGrid &given, const EntryPoint &entry,
                      Grid &grid) {
  if (given.dimensions < 1 || given.dimensions > 3)
    return makeError("a grid has 1 to 3 dimensions, not " +
                     Twine(given.dimensions));
  grid.dimensions = given.dimensions;
  std::copy_n(given.groups, given.dimensions, grid.groups.begin());
  copy(given.offset, grid.offset.begin());
  grid.groupSize = entry.requiredGroupSize.value_or(entry.defaultGroupSize);
  if (any_of(given.groupSize, [](uint64_t size) { return size != 0; }))
    for (auto [size, wanted] : zip(grid.groupSize, given.groupSize))
      size = std::max<uint64_t>(wanted, 1);
  else
    // A size that the kernel brings may have more dimensions than the groups.
    for (unsigned axis = grid.dimensions; axis < 3; ++axis)
      if (grid.groupSize[axis] != 1)
        grid.dimensions = axis + 1;
  if (entry.requiredGroupSize && grid.groupSize != *entry.requiredGroupSize)
    return makeError("the group size is " + formatExtent(grid.groupSize) +
                     ", but kernel '" + entry.name + "' requires " +
                     formatExtent(*entry.requiredGroupSize));

  uint64_t workItems = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    auto makeExcess = [&](StringRef noun, const Extent &extent) {
      return makeError("the " + noun + " " + formatExtent(extent) +
                       " has more dimensions than the groups, which have " +
                       Twine(grid.dimensions));
    };
    if (axis >= grid.dimensions && grid.groupSize[axis] != 1)
      return makeExcess("group size", grid.groupSize);
    if (axis >= grid.dimensions && grid.offset[axis] != 0)
      return makeExcess("global offset", grid.offset);
    bool overflows = false;
    SaturatingMultiplyAdd(grid.groups[axis], grid.groupSize[axis],
                          grid.offset[axis], &overflows);
    if (overflows)
      return makeError("the groups " + formatExtent(grid.groups) +
                       " need global ids of more than 64 bits");
    workItems = SaturatingMultiply(workItems, grid.groupSize[axis]);
  }
  if (uint32_t most = entry.kernel ? entry.kernel->maxGroupSize : 0;
      most && workItems > most)
    return makeError("the group size is " + formatExtent(grid.groupSize) +
                     ", but kernel '" + entry.name + "' takes at most " +
                     Twine(most) + " work-items");
  return Error::success();
}

//===----------------------------------------------------------------------===//
// The kernel's parameters
//===----------------------------------------------------------------------===//

/// An array that is passed by value, such as a memref in push constants.
static Error bindArrayValue(Slot &slot) {
  if (Error error = bindArray(slot))
    return error;
  if (slot.size != slot.parameter->size)
    return makeMismatch(*slot.parameter,
                        "an array of " + Twine(slot.size) + " bytes");
  slot.bytes.resize(slot.size);
  if (slot.needsPacking)
    packArray(slot, slot.bytes.data());
  else
    std::copy_n(static_cast<char *>(slot.given->data), slot.size,
                slot.bytes.data());
  slot.isOnHost = false;
  return Error::success();
}

static Error bindSlot(Slot &slot, bool givesLayouts) {
  const Parameter &parameter = *slot.parameter;
  const SpvRtArgument &given = *slot.given;
  auto is = [&](auto... kinds) { return ((given.kind == kinds) || ...); };
  switch (parameter.kind) {
  case SpvRtParameterValue:
    if (is(SpvRtArgumentHostArray) &&
        (parameter.type.kind == SpvRtTypeUnknown || parameter.slot.array ||
         parameter.type.lanes > 1))
      return bindArrayValue(slot);
    if (is(SpvRtArgumentValue) && parameter.size == 0 && given.size > 1)
      return makeError("the kernel takes 0 bytes, not " + Twine(given.size));
    return getValueBytes(given, parameter, slot.bytes);
  case SpvRtParameterBuffer:
    if (is(SpvRtArgumentBuffer, SpvRtArgumentHostArray))
      return bindArray(slot, givesLayouts);
    // A small buffer, such as a cbuffer, is easier given as a value.
    if (is(SpvRtArgumentValue) && slot.isResource())
      return getValueBytes(given, parameter, slot.bytes);
    if (is(SpvRtArgumentNull))
      return parameter.slot.minSize ? makeMismatch(parameter, given)
                                    : Error::success();
    break;
  case SpvRtParameterLocal:
    if (!is(SpvRtArgumentLocal))
      break;
    if (given.size < parameter.slot.minSize)
      return makeError("the kernel needs " + Twine(parameter.slot.minSize) +
                       " bytes of workgroup memory, not " + Twine(given.size));
    // Neither API has empty arrays.
    slot.size = given.size ? given.size : 16;
    return Error::success();
  case SpvRtParameterImage:
    if (is(SpvRtArgumentImage, SpvRtArgumentHostArray))
      return bindImage(slot);
    break;
  case SpvRtParameterSampler:
    if (is(SpvRtArgumentSampler))
      return checkSampler(given.sampler);
    break;
  case SpvRtParameterUnsupported:
    break;
  }
  return makeMismatch(parameter, given);
}

static Expected<uint64_t> getDerivedValue(const abi::Derivation &derivation,
                                          const Slot &source) {
  switch (derivation.what) {
  case What::ChannelOrder:
    return getChannelOrder(source.imageInfo);
  case What::ChannelType:
    return getChannelType(source.imageInfo);
  case What::SamplerBits:
    return getSamplerBits(source.given->sampler);
  case What::Size:
  case What::Stride:
    return deriveFromArray(derivation, source);
  case What::Offset:
  case What::Alias:
    break;
  }
  return 0;
}

static Error derive(const abi::Derivation &derivation, Slot &source,
                    Slot &slot) {
  slot.given = source.given;
  slot.name = source.name;
  slot.number = source.number;
  if (derivation.what == What::Alias) {
    bindImageAlias(source, slot);
    return Error::success();
  }
  Expected<uint64_t> value = getDerivedValue(derivation, source);
  if (!value)
    return value.takeError();
  uint64_t size = slot.parameter->size;
  if (size == 0 || size > 8 || !isUIntN(size * 8, *value))
    return makeError("its shape does not fit the kernel's integers of " +
                     Twine(size) + " bytes");
  storeInteger(*value, size, slot.bytes);
  return Error::success();
}

static bool isGiven(const Parameter &parameter, bool givesLayouts) {
  const std::optional<abi::Derivation> &derivation = parameter.slot.derivation;
  return !derivation ||
         (givesLayouts && is_contained({What::Size, What::Stride, What::Offset},
                                       derivation->what));
}

static Error makeCountError(const EntryPoint &entry, size_t count,
                            bool givesLayouts) {
  std::string list;
  size_t wanted = 0;
  for (const Parameter &parameter : entry.parameters)
    if (isGiven(parameter, givesLayouts))
      list += "\n  " +
              formatLabel("argument " + Twine(++wanted), parameter.name) +
              ": " + describe(parameter);
  for (const auto &[key, descriptor] : entry.shader.descriptors)
    list += "\n  and " + formatLabel(key, descriptor.name) + ": " +
            describe(descriptor);
  if (entry.api == SpvRtApiVulkan && !entry.kernel)
    list += "\n  The module has no reflection. If spv-compile made it, use it "
            "as it was before a tool stripped its debug information. "
            "Otherwise, give each resource by its set and binding.";
  return makeError("kernel '" + entry.name + "' takes " + Twine(wanted) +
                   (wanted == 1 ? " argument" : " arguments") + ", not " +
                   Twine(count) + list);
}

static Error bindParameters(ArrayRef<SpvRtArgument> arguments,
                            bool givesLayouts, Launch &launch) {
  const EntryPoint &entry = launch.entry;
  auto isPositional = [](const SpvRtArgument &argument) {
    return argument.place == SpvRtPlaceNextParameter;
  };
  if (auto count = count_if(arguments, isPositional);
      count != count_if(entry.parameters, [&](const Parameter &parameter) {
        return isGiven(parameter, givesLayouts);
      }))
    return makeCountError(entry, count, givesLayouts);

  launch.slots.resize(entry.parameters.size());
  const SpvRtArgument *next = arguments.begin();
  uint32_t number = 0;
  for (auto [parameter, slot] : zip(entry.parameters, launch.slots)) {
    slot.parameter = &parameter;
    if (!isGiven(parameter, givesLayouts))
      continue;
    next = std::find_if(next, arguments.end(), isPositional);
    slot.given = next++;
    slot.name = parameter.name;
    slot.number = ++number;
    if (Error error = bindSlot(slot, givesLayouts))
      return locateError(slot.getLabel(), std::move(error));
  }
  // An alias may leave a blank in its image's place, so the format is read
  // first.
  for (bool takesAliases : {false, true}) {
    for (auto [index, slot] : enumerate(launch.slots)) {
      const auto &derivation = slot.parameter->slot.derivation;
      if (slot.given || (derivation->what == What::Alias) != takesAliases)
        continue;
      Slot &source = launch.slots[derivation->argument];
      if (derivation->what == What::Offset)
        source.offsetSlot = index;
      if (Error error = derive(*derivation, source, slot))
        return locateError(slot.getLabel(), std::move(error));
    }
  }
  return Error::success();
}

//===----------------------------------------------------------------------===//
// A shader's own resources
//===----------------------------------------------------------------------===//

static Error bindPushConstants(const SpvRtArgument &given, Launch &launch) {
  if (launch.entry.shader.pushConstantSize == 0)
    return makeError("the shader has no push constants of its own");
  Parameter anyValue;
  anyValue.kind = SpvRtParameterValue;
  SmallString<16> bytes;
  if (Error error = getValueBytes(given, anyValue, bytes))
    return error;
  launch.pushConstants += bytes;
  return Error::success();
}

static Error bindResources(ArrayRef<SpvRtArgument> arguments, Launch &launch) {
  const Shader &shader = launch.entry.shader;
  std::map<BindingKey, uint32_t> counts;
  for (const SpvRtArgument &given : arguments) {
    if (given.place == SpvRtPlaceNextParameter)
      continue;
    if (given.place == SpvRtPlacePushConstants) {
      if (Error error = bindPushConstants(given, launch))
        return locateError(given.label ? given.label : "the push constants",
                           std::move(error));
      continue;
    }
    Slot &slot = launch.slots.emplace_back();
    slot.given = &given;
    auto found = shader.descriptors.find({given.set, given.binding});
    if (found == shader.descriptors.end())
      return makeError(slot.getLabel() +
                       ": the shader uses no resource of its own at this "
                       "binding");
    slot.parameter = &found->second;
    slot.name = found->second.name;
    slot.element = counts[found->first]++;
    if (Error error = bindSlot(slot, /*givesLayouts=*/false))
      return locateError(slot.getLabel(), std::move(error));
  }

  for (const auto &[key, descriptor] : shader.descriptors) {
    uint32_t count = counts[key];
    if (count == 0)
      return makeError(formatLabel(key, descriptor.name) +
                       " is missing; give it " + describe(descriptor));
    if (descriptor.count != 0 && descriptor.count != count)
      return makeError(
          formatLabel(key, descriptor.name) + " is given " + Twine(count) +
          " times, but its count of descriptors is " + Twine(descriptor.count));
  }
  if (launch.pushConstants.size() < shader.pushConstantSize)
    return makeError("the shader takes " + Twine(shader.pushConstantSize) +
                     " bytes of push constants, not " +
                     Twine(launch.pushConstants.size()));
  return Error::success();
}

Error rt::bindLaunch(const SpvRtLaunch &given, Launch &launch) {
  launch.nanoseconds = given.nanoseconds;
  if (Error error = bindGrid(given.grid, launch.entry, launch.grid))
    return error;
  if (!given.arguments && given.argumentCount)
    return makeError("the list of arguments is null");
  ArrayRef<SpvRtArgument> arguments(given.arguments, given.argumentCount);
  if (Error error = bindParameters(
          arguments, given.flags & SpvRtLaunchGivesLayouts, launch))
    return error;
  if (Error error = bindResources(arguments, launch))
    return error;
  for (const Slot &slot : launch.slots)
    if (slot.parameter->kind == SpvRtParameterImage)
      if (Error error = checkTexels(slot))
        return locateError(slot.getLabel(), std::move(error));
  return Error::success();
}
