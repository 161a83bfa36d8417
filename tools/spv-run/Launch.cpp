//===- Launch.cpp - A checked launch, for any API -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;

std::string mlir::spv::run::formatExtent(const Extent &extent) {
  return utostr(extent[0]) + "," + utostr(extent[1]) + "," + utostr(extent[2]);
}

static Expected<const EntryPoint &> findEntryPoint(const Module &module,
                                                   StringRef name) {
  SmallVector<StringRef> names;
  for (const EntryPoint &entry : module.entryPoints) {
    if (entry.name == name)
      return entry;
    names.push_back(entry.name);
  }
  if (names.empty())
    return makeError("the module has no entry points");
  std::string choices = "; the module has '" + join(names, "', '") + "'";
  if (name.empty())
    return makeError("--entry is missing" + choices);
  return makeError("no entry point '" + name + "'" + choices);
}

/// Turns the descriptors that the reflection explains into parameters, and
/// leaves those that the user must fill.
static Error addShaderParameters(const abi::Reflection &reflection,
                                 EntryPoint &entry) {
  const abi::Kernel &kernel = *entry.kernel;
  Shader &shader = entry.shader;
  auto takeDescriptor = [&](const std::optional<abi::Binding> &binding) {
    if (!binding)
      return Descriptor();
    auto node = shader.descriptors.extract({binding->set, binding->binding});
    return node ? node.mapped() : Descriptor();
  };
  for (const abi::Argument &slot : kernel.arguments) {
    Parameter &parameter = entry.parameters.emplace_back();
    Descriptor descriptor = takeDescriptor(slot.binding);
    parameter.name = slot.name;
    parameter.kind = slot.kind == abi::Kind::UniformBuffer && slot.size
                         ? ArgumentKind::Value
                         : getArgumentKind(slot.kind);
    parameter.size = slot.size;
    parameter.image = descriptor.image;
    parameter.slot = slot;
    parameter.isUnused = !descriptor.kind;
    // A kernel may compare addresses that it never follows.
    if (slot.kind == abi::Kind::Address)
      shader.features.insert("bufferDeviceAddress");
    if (slot.kind == abi::Kind::Address ||
        (slot.kind == abi::Kind::Value && !slot.binding)) {
      shader.pushConstantSize = 0;
      uint64_t size = slot.kind == abi::Kind::Address ? 8 : slot.size;
      if (slot.offset + size >
          uint64_t{kernel.pushConstantSize} + kernel.overflowSize)
        return makeError("the reflection puts an argument outside its block");
    } else if (slot.kind != abi::Kind::Local && !slot.binding) {
      return makeError("the reflection gives an argument no place");
    }
  }
  // An image that only its alias uses still needs a type and an object.
  for (const Parameter &alias : entry.parameters) {
    if (!alias.slot.derivation || alias.kind != ArgumentKind::Image ||
        alias.isUnused)
      continue;
    Parameter &source = entry.parameters[alias.slot.derivation->argument];
    if (std::exchange(source.isUnused, false)) {
      source.image = alias.image;
      source.image.texelKind = 0;
    }
  }
  takeDescriptor(kernel.overflow);
  for (uint32_t index : kernel.resources)
    if (reflection.resources[index].role != abi::Resource::Role::User)
      takeDescriptor(reflection.resources[index].binding);

  if (reflection.groupSizeIds) {
    copy(*reflection.groupSizeIds, shader.groupSizeIds.begin());
    entry.requiredGroupSize.reset();
  }
  if (kernel.requiredGroupSize)
    copy(*kernel.requiredGroupSize, entry.requiredGroupSize.emplace().begin());
  return Error::success();
}

Expected<EntryPoint> mlir::spv::run::describeEntryPoint(const Module &module,
                                                        StringRef name) {
  Expected<const EntryPoint &> found = findEntryPoint(module, name);
  if (!found)
    return found.takeError();
  EntryPoint entry = *found;
  if (entry.isGraphics)
    return makeError("'" + name + "' is neither a kernel nor a compute shader");
  if (entry.api == API::Vulkan)
    if (Error error = scanShader(module, entry))
      return error;
  if (!module.reflection)
    return entry;
  for (const abi::Kernel &kernel : module.reflection->kernels)
    if (kernel.name == name)
      entry.kernel = &kernel;
  if (!entry.kernel)
    return entry;

  if (entry.api == API::Vulkan) {
    if (Error error = addShaderParameters(*module.reflection, entry))
      return error;
    return entry;
  }
  if (entry.kernel->arguments.size() != entry.parameters.size())
    return makeError("the reflection and the signature of '" + name +
                     "' differ in their numbers of arguments");
  for (auto [parameter, slot] : zip(entry.parameters, entry.kernel->arguments))
    parameter.slot = slot;
  return entry;
}

/// Overwrites as much of `extent` as `text` has numbers.
static Error parseExtent(StringRef option, StringRef text, uint64_t minimum,
                         Extent &extent) {
  SmallVector<StringRef> numbers;
  text.split(numbers, ',');
  bool isValid = numbers.size() <= extent.size();
  for (auto [number, value] : zip(numbers, extent))
    isValid &= !number.getAsInteger(10, value) && value >= minimum;
  if (isValid)
    return Error::success();
  return makeError(option + " takes one to three integers of at least " +
                   Twine(minimum) + ", as X[,Y,Z], not '" + text + "'");
}

Expected<Grid> mlir::spv::run::parseGrid(StringRef groups,
                                         std::optional<StringRef> groupSize,
                                         std::optional<StringRef> offset,
                                         const EntryPoint &entry) {
  Grid grid;
  if (Error error = parseExtent("--groups", groups, 1, grid.groups))
    return error;
  grid.dimensions = groups.count(',') + 1;
  if (!groupSize)
    grid.groupSize = entry.defaultGroupSize;
  else if (Error error =
               parseExtent("--group-size", *groupSize, 1, grid.groupSize))
    return error;
  if (Error error =
          parseExtent("--global-offset", offset.value_or("0"), 0, grid.offset))
    return error;

  if (const std::optional<Extent> &required = entry.requiredGroupSize) {
    if (groupSize && grid.groupSize != *required)
      return makeError("--group-size is " + formatExtent(grid.groupSize) +
                       ", but kernel '" + entry.name + "' requires " +
                       formatExtent(*required));
    grid.groupSize = *required;
  }

  for (unsigned axis = 0; axis < grid.groups.size(); ++axis) {
    if (axis >= grid.dimensions && grid.groupSize[axis] != 1)
      return makeError("the group size " + formatExtent(grid.groupSize) +
                       " has more dimensions than --groups " + groups);
    if (axis >= grid.dimensions && grid.offset[axis] != 0)
      return makeError("--global-offset " + formatExtent(grid.offset) +
                       " has more dimensions than --groups " + groups);
    bool overflows = false;
    SaturatingMultiplyAdd(grid.groups[axis], grid.groupSize[axis],
                          grid.offset[axis], &overflows);
    if (overflows)
      return makeError("--groups " + groups +
                       " needs global ids of more than 64 bits");
  }
  return grid;
}
