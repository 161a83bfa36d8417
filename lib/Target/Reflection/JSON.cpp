//===- JSON.cpp - The reflection as JSON ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each struct lists its fields once, in a `mapFields` that both the writer and
// the reader walk. A field that has its default value is left out.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/JSON.h"
#include "SpvDialect/Target/Reflection/Schema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <limits>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::abi;

template <typename Enum>
static std::optional<Enum> parseEnum(StringRef name) {
  for (auto [index, candidate] : enumerate(getNames(Enum())))
    if (candidate == name)
      return static_cast<Enum>(index);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

namespace {
struct Writer {
  json::OStream &out;

  template <typename T>
  void always(StringRef key, T &value) {
    out.attributeBegin(key);
    write(value);
    out.attributeEnd();
  }

  template <typename T>
  void field(StringRef key, std::optional<T> &value) {
    if (value)
      always(key, *value);
  }

  template <typename T>
  void field(StringRef key, T &value, unsigned usual = 0) {
    if constexpr (std::is_integral_v<T>) {
      if (uint64_t{value} != usual)
        always(key, value);
    } else if (!value.empty()) {
      always(key, value);
    }
  }

  /// JSON has no form for a string that is not UTF-8.
  void write(std::string &text) {
    if (json::isUTF8(text))
      out.value(text);
    else
      out.object([&] { out.attribute("hex", toHex(text, true)); });
  }

  void write(bool &flag) { out.value(flag); }

  void write(std::vector<uint8_t> &bytes) { out.value(toHex(bytes, true)); }

  template <typename T>
  void write(std::vector<T> &list) {
    out.array([&] {
      for (T &element : list)
        write(element);
    });
  }

  void write(std::array<uint32_t, 3> &extent) {
    out.value(json::Array(extent));
  }

  template <typename T>
  void write(T &value) {
    if constexpr (std::is_integral_v<T>)
      out.value(uint64_t{value});
    else if constexpr (std::is_enum_v<T>)
      out.value(getNames(value)[static_cast<size_t>(value)]);
    else
      out.object([&] { mapFields(*this, value); });
  }
};
} // namespace

std::string abi::toJSON(const Reflection &reflection, bool pretty) {
  std::string text;
  raw_string_ostream stream(text);
  // It is written a character at a time.
  stream.SetBufferSize(4096);
  json::OStream out(stream, pretty ? 2 : 0);
  Writer writer{out};
  out.object([&] {
    out.attribute("version", getVersion(reflection));
    // The writer shares `mapFields` with the reader, but changes nothing.
    mapFields(writer, const_cast<Reflection &>(reflection));
  });
  stream.flush();
  return text;
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

namespace {
/// Reads the fields of one object, and stops at the first error.
struct Reader {
  const json::Object &object;
  json::Path path;
  bool ok = true;

  template <typename T>
  void always(StringLiteral key, T &value) {
    if (ok && !object.get(key))
      ok = fail(path.field(key), "missing value");
    field(key, value);
  }

  template <typename T>
  void field(StringLiteral key, T &value, unsigned = 0) {
    if (const json::Value *json = object.get(key); json && ok)
      ok = read(*json, value, path.field(key));
  }

  static bool fail(json::Path path, StringLiteral message) {
    path.report(message);
    return false;
  }

  static bool readHex(const json::Value *json, std::string &bytes,
                      json::Path path) {
    std::optional<StringRef> hex = json ? json->getAsString() : std::nullopt;
    return (hex && hex->size() % 2 == 0 && tryGetFromHex(*hex, bytes)) ||
           fail(path, "expected pairs of hexadecimal digits");
  }

  static bool read(const json::Value &json, std::string &text,
                   json::Path path) {
    if (const json::Object *escaped = json.getAsObject())
      return readHex(escaped->get("hex"), text, path);
    return json::fromJSON(json, text, path);
  }

  static bool read(const json::Value &json, bool &flag, json::Path path) {
    return json::fromJSON(json, flag, path);
  }

  static bool read(const json::Value &json, std::vector<uint8_t> &data,
                   json::Path path) {
    std::string bytes;
    bool ok = readHex(&json, bytes, path);
    data.assign(bytes.begin(), bytes.end());
    return ok;
  }

  template <typename T>
  static bool read(const json::Value &json, std::optional<T> &value,
                   json::Path path) {
    return read(json, value.emplace(), path);
  }

  template <typename T>
  static bool read(const json::Value &json, std::vector<T> &list,
                   json::Path path) {
    const json::Array *array = json.getAsArray();
    if (!array)
      return fail(path, "expected an array");
    for (auto [index, element] : enumerate(*array))
      if (!read(element, list.emplace_back(), path.index(index)))
        return false;
    return true;
  }

  static bool read(const json::Value &json, std::array<uint32_t, 3> &extent,
                   json::Path path) {
    std::vector<uint32_t> numbers;
    if (!read(json, numbers, path))
      return false;
    if (numbers.size() != extent.size())
      return fail(path, "expected three numbers");
    copy(numbers, extent.begin());
    return true;
  }

  template <typename T>
  static bool read(const json::Value &json, T &value, json::Path path) {
    if constexpr (std::is_integral_v<T>) {
      std::optional<uint64_t> number = json.getAsUINT64();
      if (!number || *number > std::numeric_limits<T>::max())
        return fail(path, "expected an unsigned integer in range");
      value = *number;
      return true;
    } else if constexpr (std::is_enum_v<T>) {
      std::optional<T> parsed = parseEnum<T>(json.getAsString().value_or(""));
      value = parsed.value_or(T());
      return parsed || fail(path, "unknown name");
    } else {
      const json::Object *fields = json.getAsObject();
      if (!fields)
        return fail(path, "expected an object");
      Reader reader{*fields, path};
      mapFields(reader, value);
      return reader.ok;
    }
  }
};
} // namespace

static Error makeError(const Twine &cause) {
  return createStringError("malformed reflection: " + cause);
}

/// LLVM's parser recurses once for each level.
static bool nestsTooDeeply(StringRef json) {
  constexpr int limit = 64;
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < json.size() && depth <= limit; ++i) {
    if (json[i] == '"')
      inString = !inString;
    else if (inString)
      i += json[i] == '\\';
    else
      depth +=
          is_contained({'[', '{'}, json[i]) - is_contained({']', '}'}, json[i]);
  }
  return depth > limit;
}

/// Checks what a host would otherwise have to check before each use.
static Error verify(const Kernel &kernel, size_t resourceCount) {
  auto fail = [&](const Twine &cause) {
    return makeError("kernel '" + kernel.name + "' " + cause);
  };
  for (uint32_t index : kernel.resources)
    if (index >= resourceCount)
      return fail("uses resource " + Twine(index) + ", which does not exist");
  for (const Argument &argument : kernel.arguments) {
    const std::optional<Derivation> &derivation = argument.derivation;
    if (derivation && (derivation->argument >= kernel.arguments.size() ||
                       kernel.arguments[derivation->argument].derivation))
      return fail("derives an argument from one that is not given");
    if (argument.type && (!argument.type->bits || !argument.type->lanes))
      return fail("has an argument whose type has no bits");
    if (argument.array && !argument.array->strides.empty() &&
        argument.array->strides.size() != argument.array->shape.size())
      return fail("has an array whose strides do not match its shape");
    if (any_of(argument.pointers,
               [&](uint32_t offset) { return offset >= argument.size; }))
      return fail("has a pointer outside its argument");
  }
  return Error::success();
}

static Error verify(const Reflection &reflection) {
  ArrayRef<Resource> resources = reflection.resources;
  StringSet<> withoutArguments;
  for (const Kernel &kernel : reflection.kernels) {
    if (Error error = verify(kernel, resources.size()))
      return error;
    if (kernel.arguments.empty())
      withoutArguments.insert(kernel.name);
  }
  for (const Resource &resource : resources) {
    if (resource.data.size() > resource.size)
      return makeError("a resource has more data than its size");
    if (resource.isFaultStatus && resource.size < sizeof(FaultStatus))
      return makeError("the fault status does not fit in its resource");
  }
  for (const Variable &variable : reflection.variables)
    if (reflection.copyEntry.empty() &&
        (variable.resource >= resources.size() ||
         SaturatingAdd(variable.offset, variable.size) >
             resources[variable.resource].size))
      return makeError("variable '" + variable.name +
                       "' lies outside its resource");
  for (const std::string &name : concat<const std::string>(
           reflection.constructors, reflection.destructors))
    if (!withoutArguments.contains(name))
      return makeError("'" + name +
                       "' constructs or destroys variables, but is no kernel "
                       "without arguments");
  return Error::success();
}

Expected<Reflection> abi::fromJSON(StringRef text) {
  if (nestsTooDeeply(text))
    return makeError("it nests too deeply");
  Expected<json::Value> json = json::parse(text);
  if (!json)
    return makeError(toString(json.takeError()));
  const json::Object *object = json->getAsObject();
  std::optional<int64_t> version =
      object ? object->getInteger("version") : std::nullopt;
  if (!version || *version < 1)
    return makeError("it has no version");
  if (*version > kVersion)
    return createStringError("the reflection has version " + Twine(*version) +
                             ", and this program reads up to version " +
                             Twine(kVersion));
  Reflection reflection;
  json::Path::Root root("reflection");
  if (!Reader::read(*json, reflection, root))
    return makeError(toString(root.getError()));
  if (Error error = verify(reflection))
    return error;
  return reflection;
}
