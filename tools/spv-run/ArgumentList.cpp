//===- ArgumentList.cpp - Matches a command line with what a kernel takes -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Errors.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;

static std::string getLabel(const Twine &place, const Parameter &parameter) {
  return (parameter.name.empty() ? place : place + " '" + parameter.name + "'")
      .str();
}

static std::string getLabel(BindingKey key, const Parameter &parameter) {
  return getLabel("binding " + Twine(key.first) + ":" + Twine(key.second),
                  parameter);
}

//===----------------------------------------------------------------------===//
// The kernel's parameters
//===----------------------------------------------------------------------===//

static Expected<uint64_t> getDerivedValue(const abi::Derivation &derivation,
                                          const Argument &source) {
  using What = abi::Derivation::What;
  switch (derivation.what) {
  case What::ChannelOrder:
    return source.channelOrder;
  case What::ChannelType:
    return source.channelType;
  case What::SamplerBits:
    return source.sampler.getBits();
  case What::Offset:
  case What::Alias:
    return 0;
  case What::Size:
  case What::Stride:
    break;
  }
  if (!source.array)
    return 0;
  ArrayRef<uint64_t> shape = source.array->shape;
  if (derivation.dimension >= shape.size())
    return makeError("the kernel takes an array of more than " +
                     Twine(derivation.dimension) +
                     " dimensions, and this has " + Twine(shape.size()));
  bool isSize = derivation.what == What::Size;
  if (isSize && !derivation.elementBits)
    return shape[derivation.dimension];
  uint64_t items =
      product_of(shape.drop_front(derivation.dimension + !isSize), uint64_t{1});
  if (!derivation.elementBits)
    return items;
  uint64_t bits = items * source.array->itemSize * 8;
  if (bits % derivation.elementBits != 0)
    return makeError("its rows of " + Twine(bits) +
                     " bits hold no whole number of the kernel's elements of " +
                     Twine(derivation.elementBits));
  return bits / derivation.elementBits;
}

/// Makes `image` zeros of the type that the kernel's view of it has.
static void blank(Argument &image) {
  if (!image.array)
    return;
  NpyArray &array = *image.array;
  array.data.assign(array.data.size() / array.itemSize * 4, 0);
  array.kind = image.image.texelKind;
  array.itemSize = 4;
  image.isNormalized = false;
  image.outputPath.clear();
}

/// The texels go to the view whose type fits them, and the other gets a blank.
static void addView(const Parameter &parameter, Argument &source,
                    Argument &view) {
  view = source;
  view.slot = parameter.slot;
  view.image = parameter.image;
  view.isUnused = parameter.isUnused;
  if (view.isUnused)
    view.outputPath.clear();
  else if (view.getTexelKind() != view.image.texelKind)
    blank(view);
  else if (source.image.texelKind)
    blank(source);
  else
    source.outputPath.clear();
}

static Error derive(const abi::Derivation &derivation,
                    const Parameter &parameter, Argument &source,
                    Argument &argument) {
  argument.label = source.label;
  argument.slot = parameter.slot;
  if (derivation.what == abi::Derivation::What::Alias) {
    addView(parameter, source, argument);
    return Error::success();
  }
  Expected<uint64_t> value = getDerivedValue(derivation, source);
  if (!value)
    return value.takeError();
  if (parameter.size == 0 || parameter.size > 8 ||
      !isUIntN(parameter.size * 8, *value))
    return makeError("its shape does not fit the kernel's integers of " +
                     Twine(parameter.size) + " bytes");
  argument.bytes.resize(parameter.size);
  StoreIntToMemory(APInt(64, *value),
                   reinterpret_cast<uint8_t *>(argument.bytes.data()),
                   parameter.size);
  return Error::success();
}

static Error parseParameters(ArrayRef<StringRef> words, const EntryPoint &entry,
                             std::vector<Argument> &arguments) {
  SmallVector<size_t> given;
  for (auto [index, parameter] : enumerate(entry.parameters))
    if (!parameter.slot.derivation)
      given.push_back(index);
  auto getGivenLabel = [&](size_t number) {
    return getLabel("argument " + Twine(number + 1),
                    entry.parameters[given[number]]);
  };
  if (words.size() != given.size()) {
    std::string message = "kernel '" + entry.name + "' takes " +
                          utostr(given.size()) +
                          (given.size() == 1 ? " argument" : " arguments") +
                          ", not " + utostr(words.size());
    for (auto [number, index] : enumerate(given))
      message += "\n  " + getGivenLabel(number) + ": " +
                 describe(entry.parameters[index]);
    for (const auto &[key, descriptor] : entry.shader.descriptors)
      message += "\n  and " + getLabel(key, descriptor) +
                 ", as SET:BINDING=...: " + describe(descriptor);
    return makeError(message);
  }

  arguments.resize(entry.parameters.size());
  for (auto [number, word, index] : enumerate(words, given)) {
    Argument &argument = arguments[index];
    argument.label = getGivenLabel(number) + " (" + word.str() + ")";
    if (Error error = parseArgument(word, entry.parameters[index], argument))
      return locateError(argument.label, std::move(error));
  }
  for (auto [parameter, argument] : zip(entry.parameters, arguments))
    if (const auto &derivation = parameter.slot.derivation)
      if (Error error = derive(*derivation, parameter,
                               arguments[derivation->argument], argument))
        return locateError(argument.label, std::move(error));
  return Error::success();
}

//===----------------------------------------------------------------------===//
// A shader's own resources
//===----------------------------------------------------------------------===//

static Expected<std::string> parseValue(StringRef text, uint64_t size) {
  Parameter parameter;
  parameter.kind = ArgumentKind::Value;
  parameter.size = size;
  Argument argument;
  if (Error error = parseArgument(text, parameter, argument))
    return error;
  return argument.bytes;
}

static std::optional<BindingKey> parseBindingKey(StringRef text) {
  auto [set, binding] = text.split(':');
  BindingKey key;
  if (set.getAsInteger(10, key.first) || binding.getAsInteger(10, key.second))
    return std::nullopt;
  return key;
}

static Error parseDescriptor(StringRef text, const Parameter &parameter,
                             Argument &argument) {
  // A small buffer, such as a cbuffer, is easier given as a value.
  StringRef form = text.split('=').first;
  if (parameter.kind == ArgumentKind::Buffer && form != text &&
      all_of(form, isAlnum) && !text.contains('/')) {
    argument.slot = parameter.slot;
    return parseValue(text, 0).moveInto(argument.bytes);
  }
  return parseArgument(text, parameter, argument);
}

namespace {
/// Takes the words that name their place, and not a parameter.
class ResourceParser {
public:
  ResourceParser(const Shader &shader, ArgumentList &list)
      : shader(shader), list(list) {}

  static bool takes(StringRef word) {
    StringRef place = word.split('=').first;
    return place != word && (place == "push" || place.starts_with("spec:") ||
                             parseBindingKey(place));
  }

  Error parse(StringRef word);
  Error checkCompleteness() const;

private:
  const Shader &shader;
  ArgumentList &list;
  std::map<BindingKey, uint32_t> counts;
};
} // namespace

Error ResourceParser::parse(StringRef word) {
  auto [place, text] = word.split('=');
  if (std::optional<BindingKey> key = parseBindingKey(place)) {
    auto found = shader.descriptors.find(*key);
    if (found == shader.descriptors.end())
      return makeError(
          "the shader uses no resource of its own at this binding");
    Argument &argument = list.arguments.emplace_back();
    argument.label = word.str();
    argument.isResource = true;
    argument.element = counts[*key]++;
    return parseDescriptor(text, found->second, argument);
  }
  if (uint32_t id = 0; place.consume_front("spec:")) {
    if (place.getAsInteger(10, id) || !shader.specConstants.count(id))
      return makeError("the module has no such specialization constant");
    return parseValue(text, shader.specConstants.at(id))
        .moveInto(list.specConstants[id]);
  }
  if (shader.pushConstantSize == 0)
    return makeError("the shader has no push constants of its own");
  Expected<std::string> bytes = parseValue(text, 0);
  if (!bytes)
    return bytes.takeError();
  list.pushConstants += *bytes;
  return Error::success();
}

Error ResourceParser::checkCompleteness() const {
  for (const auto &[key, descriptor] : shader.descriptors) {
    auto found = counts.find(key);
    if (found == counts.end())
      return makeError(getLabel(key, descriptor) + " is missing; give " +
                       Twine(key.first) + ":" + Twine(key.second) + "= and " +
                       describe(descriptor));
    if (descriptor.count != 0 && descriptor.count != found->second)
      return makeError(
          getLabel(key, descriptor) + " is given " + Twine(found->second) +
          " times, but its count of descriptors is " + Twine(descriptor.count));
  }
  if (list.pushConstants.size() < shader.pushConstantSize)
    return makeError("the shader takes " + Twine(shader.pushConstantSize) +
                     " bytes of push constants (push=VALUE), not " +
                     Twine(list.pushConstants.size()));
  return Error::success();
}

Expected<ArgumentList>
mlir::spv::run::parseArguments(ArrayRef<std::string> words,
                               const EntryPoint &entry) {
  SmallVector<StringRef> positional, named;
  for (StringRef word : words)
    (ResourceParser::takes(word) ? named : positional).push_back(word);
  if (entry.api == API::OpenCL && !named.empty())
    return makeError(named.front() + ": this form is for shaders, and '" +
                     entry.name + "' is an OpenCL kernel");
  ArgumentList list;
  if (Error error = parseParameters(positional, entry, list.arguments))
    return error;
  ResourceParser resources(entry.shader, list);
  for (StringRef word : named)
    if (Error error = resources.parse(word))
      return locateError(word, std::move(error));
  if (Error error = resources.checkCompleteness())
    return error;
  return list;
}
