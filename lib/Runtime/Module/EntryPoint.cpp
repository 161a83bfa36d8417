//===- EntryPoint.cpp - Joins a binary and its reflection -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Module/Module.h"
#include "SpvDialect/Support/KernelNames.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

std::string rt::formatExtent(const Extent &extent) {
  return utostr(extent[0]) + "," + utostr(extent[1]) + "," + utostr(extent[2]);
}

/// The reflection's spelling tells apart what SpvRtType does not.
static std::string getTypeName(const Parameter &parameter) {
  const std::optional<abi::NumberType> &type = parameter.slot.type;
  if (!type)
    return getName(parameter.type);
  return (type->lanes > 1 ? utostr(type->lanes) + " x " : "") + type->name;
}

std::string rt::describe(const Parameter &parameter) {
  switch (parameter.kind) {
  case SpvRtParameterBuffer:
    break;
  case SpvRtParameterLocal:
    return "workgroup memory";
  case SpvRtParameterImage:
    return "an image";
  case SpvRtParameterSampler:
    return "a sampler";
  case SpvRtParameterValue:
    if (parameter.type.kind != SpvRtTypeUnknown)
      return "a value of type " + getTypeName(parameter);
    return "a value of " + utostr(parameter.size) + " bytes";
  case SpvRtParameterUnsupported:
    return "a type that the runtime cannot pass, such as a pipe or a queue";
  }
  if (!parameter.slot.array || !parameter.slot.type)
    return "a buffer";
  std::string text = "a buffer for memref<";
  for (int64_t size : parameter.shape)
    text += (size < 0 ? "?" : itostr(size)) + "x";
  const abi::NumberType &type = *parameter.slot.type;
  if (type.lanes > 1)
    return text + "vector<" + utostr(type.lanes) + "x" + type.name + ">>";
  return text + type.name + ">";
}

/// Turns the descriptors that the reflection explains into parameters, and
/// leaves those that the user must fill.
static Error addShaderParameters(const abi::Reflection &reflection,
                                 EntryPoint &entry) {
  const abi::Kernel &kernel = *entry.kernel;
  Shader &shader = entry.shader;
  auto takeDescriptor = [&](const std::optional<abi::Binding> &binding) {
    if (!binding)
      return Parameter();
    auto node = shader.descriptors.extract({binding->set, binding->binding});
    return node ? node.mapped() : Parameter();
  };
  for (const abi::Argument &slot : kernel.arguments) {
    Parameter &parameter = entry.parameters.emplace_back();
    Parameter descriptor = takeDescriptor(slot.binding);
    bool isAddress = slot.kind == abi::Kind::Address;
    parameter.kind = slot.kind == abi::Kind::UniformBuffer && slot.size
                         ? SpvRtParameterValue
                         : getParameterKind(slot.kind);
    parameter.size = slot.size;
    parameter.image = descriptor.image;
    parameter.isUnused = descriptor.kind == SpvRtParameterUnsupported;
    parameter.mayWrite = parameter.kind != SpvRtParameterValue &&
                         (isAddress || descriptor.mayWrite);
    // A kernel may compare addresses that it never follows.
    if (isAddress)
      shader.features.insert("bufferDeviceAddress");
    if (isAddress || (slot.kind == abi::Kind::Value && !slot.binding)) {
      shader.pushConstantSize = 0;
      if (uint64_t{slot.offset} + (isAddress ? 8 : slot.size) >
          uint64_t{kernel.pushConstantSize} + kernel.overflowSize)
        return makeError("the reflection puts an argument outside its block");
    } else if (slot.kind != abi::Kind::Local && !slot.binding) {
      return makeError("the reflection gives an argument no place");
    }
  }
  // An image that only its alias uses still needs a type and an object.
  for (auto [alias, slot] : zip(entry.parameters, kernel.arguments)) {
    if (!slot.derivation || alias.kind != SpvRtParameterImage || alias.isUnused)
      continue;
    Parameter &source = entry.parameters[slot.derivation->argument];
    source.mayWrite |= alias.mayWrite;
    if (std::exchange(source.isUnused, false)) {
      source.image = alias.image;
      source.image.texelKind = TexelKind::Any;
    }
  }
  takeDescriptor(kernel.overflow);
  for (uint32_t index : kernel.resources) {
    const abi::Resource &resource = reflection.resources[index];
    entry.mayFault |= resource.isFaultStatus;
    if (resource.role != abi::Resource::Role::User)
      takeDescriptor(resource.binding);
    auto user = shader.descriptors.find(
        {resource.binding.set, resource.binding.binding});
    if (user != shader.descriptors.end() && !resource.name.empty())
      user->second.name = resource.name;
  }

  if (reflection.groupSizeIds) {
    copy(*reflection.groupSizeIds, shader.groupSizeIds.begin());
    entry.requiredGroupSize.reset();
  }
  if (kernel.requiredGroupSize)
    copy(*kernel.requiredGroupSize, entry.requiredGroupSize.emplace().begin());
  return Error::success();
}

/// Adds what the reflection says of each parameter on both APIs.
static Error addSlots(EntryPoint &entry) {
  if (entry.kernel->arguments.size() != entry.parameters.size())
    return makeError("the reflection and the signature of '" + entry.name +
                     "' differ in their numbers of arguments");
  for (auto [parameter, slot] :
       zip(entry.parameters, entry.kernel->arguments)) {
    parameter.slot = slot;
    parameter.mayWrite &= !slot.isReadOnly;
    if (!slot.name.empty())
      parameter.name = slot.name;
    if (slot.type)
      parameter.type = convertType(slot.type);
    if (!slot.array)
      continue;
    const abi::ArrayLayout &array = *slot.array;
    parameter.shape.assign(array.shape.begin(), array.shape.end());
    if (!array.strides.empty() && array.strides.size() != array.shape.size())
      return makeError("the reflection gives a memref the wrong number of "
                       "strides");
  }
  for (const Parameter &parameter : entry.parameters) {
    const std::optional<abi::Derivation> &derivation =
        parameter.slot.derivation;
    if (!derivation)
      continue;
    Parameter &source = entry.parameters[derivation->argument];
    if (derivation->what == abi::Derivation::What::Alias
            ? parameter.kind != SpvRtParameterImage ||
                  source.kind != SpvRtParameterImage
            : parameter.kind != SpvRtParameterValue)
      return makeError("the reflection derives the wrong kind of argument");
    if (derivation->what == abi::Derivation::What::Size &&
        derivation->dimension < source.shape.size())
      source.shape[derivation->dimension] = -1;
  }
  return Error::success();
}

/// Fills in what the C interface shows of `entry`, which must not move again.
static void show(EntryPoint &entry) {
  entry.descriptions.reserve(entry.parameters.size() +
                             entry.shader.descriptors.size());
  auto add = [&](const Parameter &parameter) {
    SpvRtParameter &shown = entry.shownParameters.emplace_back();
    shown.name = parameter.name.c_str();
    shown.description =
        entry.descriptions.emplace_back(describe(parameter)).c_str();
    shown.kind = parameter.kind;
    shown.type = parameter.type;
    shown.size = parameter.size;
    shown.rank = parameter.slot.array
                     ? static_cast<int32_t>(parameter.shape.size())
                     : -1;
    shown.shape = parameter.shape.data();
    shown.mayWrite = parameter.mayWrite;
    shown.set = parameter.slot.binding.value_or(abi::Binding()).set;
    shown.binding = parameter.slot.binding.value_or(abi::Binding()).binding;
    shown.count = parameter.count;
  };
  for (const Parameter &parameter : entry.parameters)
    if (!parameter.slot.derivation)
      add(parameter);
  SpvRtKernelInfo &info = entry.info;
  info.parameterCount = entry.shownParameters.size();
  for (const auto &[key, descriptor] : entry.shader.descriptors)
    add(descriptor);
  info.name = entry.name.c_str();
  info.api = entry.api;
  info.parameters = entry.shownParameters.data();
  info.resources = info.parameters + info.parameterCount;
  info.resourceCount = entry.shader.descriptors.size();
  info.pushConstantSize = entry.shader.pushConstantSize;
  copy(entry.requiredGroupSize.value_or(Extent()), info.requiredGroupSize);
}

static Error complete(const Module &module, EntryPoint &entry) {
  if (entry.isGraphics)
    return makeError("'" + entry.name +
                     "' is neither a kernel nor a compute shader");
  bool isShader = entry.api == SpvRtApiVulkan;
  if (isShader)
    if (Error error = scanShader(module, entry))
      return error;
  for (const abi::Kernel &kernel : module.reflection.kernels)
    if (kernel.name == entry.name)
      entry.kernel = &kernel;
  if (!entry.kernel)
    return Error::success();
  if (!isShader)
    entry.mayFault = !entry.kernel->checkedEntry.empty();
  else if (Error error = addShaderParameters(module.reflection, entry))
    return error;
  return addSlots(entry);
}

static std::string listKernels(ArrayRef<const char *> symbols) {
  return join(map_range(symbols,
                        [](const std::string &symbol) {
                          std::string name = getSourceName(symbol);
                          return "'" + name + "'" +
                                 (name == symbol ? "" : " (" + symbol + ")");
                        }),
              ", ");
}

Expected<const EntryPoint &> Module::findEntryPoint(StringRef name) const {
  for (const EntryPoint &entry : entryPoints)
    if (entry.name == name)
      return entry;
  auto matches = filter_to_vector(
      kernelNames, [&](StringRef symbol) { return namesKernel(name, symbol); });
  if (matches.size() == 1)
    return findEntryPoint(matches.front());
  if (!matches.empty())
    return makeError("several entry points are called '" + name +
                     "'; choose one of " + listKernels(matches));
  if (kernelNames.empty())
    return makeError("the module has no entry points");
  return makeError("no entry point '" + name + "'; the module has " +
                   listKernels(kernelNames));
}

Expected<const EntryPoint &> Module::getEntryPoint(StringRef name) const {
  Expected<const EntryPoint &> found = findEntryPoint(name);
  if (!found)
    return found.takeError();
  std::lock_guard lock(mutex);
  std::unique_ptr<EntryPoint> &known = describedEntries[found->name];
  if (known)
    return *known;
  auto entry = std::make_unique<EntryPoint>(*found);
  if (Error error = complete(*this, *entry))
    return error;
  show(*entry);
  return *(known = std::move(entry));
}

void Module::summarize() {
  if (!reflection.constructors.empty())
    constructors = reflection.constructors;
  if (!reflection.destructors.empty())
    destructors = reflection.destructors;
  // The runtime launches these itself.
  StringSet<> hidden;
  hidden.insert_range(constructors);
  hidden.insert_range(destructors);
  if (!reflection.copyEntry.empty())
    hidden.insert(reflection.copyEntry);
  for (const abi::Kernel &kernel : reflection.kernels)
    if (!kernel.checkedEntry.empty())
      hidden.insert(kernel.checkedEntry);
  for (const EntryPoint &entry : entryPoints)
    if (!hidden.contains(entry.name))
      kernelNames.push_back(entry.name.c_str());

  for (const abi::Variable &variable : reflection.variables)
    shownVariables.push_back(
        {variable.name.c_str(), convertType(variable.type), variable.size, 0});
  // A reflection tells the source's constants from those of the ABI.
  std::set<uint32_t> declared;
  for (const abi::SpecConstant &constant : reflection.specConstants) {
    auto found = specConstants.find(constant.id);
    if (found != specConstants.end() && !constant.name.empty())
      found->second.parameter.name = constant.name;
    declared.insert(constant.id);
  }
  for (const auto &[id, constant] : specConstants) {
    const Parameter &parameter = constant.parameter;
    if (!hasReflection || declared.count(id))
      shownConstants.push_back(
          {parameter.name.c_str(), parameter.type, parameter.size, id});
  }
  info = {kernelNames.data(),    kernelNames.size(),    shownVariables.data(),
          shownVariables.size(), shownConstants.data(), shownConstants.size()};
}
