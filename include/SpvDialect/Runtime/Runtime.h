//===- Runtime.h - The C++ interface to the runtime -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shared handles around SpvDialect-c/Runtime.h, which documents each function.
// All of this is inline, so that a program and the library need not agree on a
// C++ library or on a release of LLVM.
//
//   Result<Device> device = Device::choose(SpvRtApiVulkan);
//   Result<Module> module = Module::create(bytes.data(), bytes.size());
//   Result<Program> program = Program::create(*device, *module);
//   Result<Kernel> saxpy = program->getKernel("saxpy");
//   Error error = saxpy->launch(Grid({16}, {64}), {2.0f, x, y});
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_RUNTIME_RUNTIME_H
#define SPVDIALECT_RUNTIME_RUNTIME_H

#include "SpvDialect/Runtime/Result.h"

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace mlir::spv::runtime {

/// Shares a handle of the C interface among the copies of a `Derived`.
template <typename Derived, typename Impl, void (*Release)(Impl *)>
class Handle {
public:
  /// Takes ownership of `handle`.
  static Derived adopt(Impl *handle) {
    Derived result;
    result.handle.reset(handle, Release);
    return result;
  }

  /// Calls a C function whose last parameter receives a new handle.
  template <typename Function, typename... Arguments>
  static Result<Derived> make(Function function, Arguments... arguments) {
    Impl *handle = nullptr;
    if (Error error = function(arguments..., &handle))
      return error;
    return adopt(handle);
  }

  Impl *get() const { return handle.get(); }
  explicit operator bool() const { return handle != nullptr; }

private:
  std::shared_ptr<Impl> handle;
};

class Device : public Handle<Device, SpvRtDeviceImpl, spvRtDeviceRelease> {
public:
  static Result<std::vector<Device>> find(SpvRtApi api, uint32_t flags = 0) {
    std::vector<Device> devices;
    auto take = [](SpvRtDevice device, void *list) {
      static_cast<std::vector<Device> *>(list)->push_back(adopt(device));
    };
    if (Error error = spvRtFindDevices(api, flags, take, &devices))
      return error;
    return devices;
  }
  static Result<Device> choose(SpvRtApi api, uint32_t flags = 0,
                               const char *selector = nullptr) {
    return make(spvRtChooseDevice, api, flags, selector);
  }

  const SpvRtDeviceInfo &getInfo() const { return *spvRtDeviceGetInfo(get()); }
  bool matches(const char *selector) const {
    return spvRtDeviceMatches(get(), selector);
  }
  Error flush() const { return spvRtDeviceFlush(get()); }
  Error wait() const { return spvRtDeviceWait(get()); }
  std::string takeOutput() const {
    std::string output;
    auto take = [](const char *text, size_t size, void *string) {
      static_cast<std::string *>(string)->assign(text, size);
    };
    spvRtDeviceTakeOutput(get(), take, &output);
    return output;
  }
};

class Buffer : public Handle<Buffer, SpvRtBufferImpl, spvRtBufferRelease> {
public:
  static Result<Buffer> create(const Device &device, uint64_t size) {
    return make(spvRtBufferCreate, device.get(), size);
  }
  Result<Buffer> createView(uint64_t offset, uint64_t size) const {
    return make(spvRtBufferCreateView, get(), offset, size);
  }

  uint64_t getSize() const { return spvRtBufferGetSize(get()); }
  Result<uint64_t> getAddress() const {
    uint64_t address = 0;
    if (Error error = spvRtBufferGetAddress(get(), &address))
      return error;
    return address;
  }
  Error write(uint64_t offset, const void *data, uint64_t size) const {
    return spvRtBufferWrite(get(), offset, data, size);
  }
  Error read(uint64_t offset, void *data, uint64_t size) const {
    return spvRtBufferRead(get(), offset, data, size);
  }
  Error copyFrom(uint64_t offset, const Buffer &source, uint64_t sourceOffset,
                 uint64_t size) const {
    return spvRtBufferCopy(get(), offset, source.get(), sourceOffset, size);
  }
  Error fill(uint64_t offset, uint64_t size, const void *pattern,
             size_t patternSize) const {
    return spvRtBufferFill(get(), offset, size, pattern, patternSize);
  }
};

class Image : public Handle<Image, SpvRtImageImpl, spvRtImageRelease> {
public:
  static Result<Image> create(const Device &device,
                              const SpvRtImageInfo &info) {
    return make(spvRtImageCreate, device.get(), &info);
  }

  const SpvRtImageInfo &getInfo() const { return *spvRtImageGetInfo(get()); }
  Error write(const void *data, uint64_t size) const {
    return spvRtImageWrite(get(), data, size);
  }
  Error read(void *data, uint64_t size) const {
    return spvRtImageRead(get(), data, size);
  }
};

/// The runtime's name for a C++ type. A struct is of unknown type.
template <typename T>
constexpr SpvRtType getType() {
  SpvRtTypeKind kind = std::is_same_v<T, bool>       ? SpvRtTypeBool
                       : std::is_floating_point_v<T> ? SpvRtTypeFloat
                       : std::is_signed_v<T>         ? SpvRtTypeInt
                       : std::is_unsigned_v<T>       ? SpvRtTypeUInt
                                                     : SpvRtTypeUnknown;
  return {kind, sizeof(T) * 8, 1};
}

/// An argument refers to its buffer, image or memory, and does not own it.
struct Argument : SpvRtArgument {
  /// A null buffer.
  Argument(std::nullptr_t = nullptr) : SpvRtArgument() {}

  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> &&
                                                    sizeof(T) <= 8>>
  Argument(T value) : Argument(SpvRtArgumentValue) {
    type = getType<T>();
    size = sizeof(T);
    std::memcpy(&number, &value, sizeof(T));
  }
  Argument(const Buffer &value) : Argument(SpvRtArgumentBuffer) {
    buffer = value.get();
  }
  Argument(const Image &value) : Argument(SpvRtArgumentImage) {
    image = value.get();
  }
  Argument(SpvRtSampler value) : Argument(SpvRtArgumentSampler) {
    sampler = value;
  }
  explicit Argument(SpvRtArgumentKind value) : SpvRtArgument() { kind = value; }

  /// A value of any type, as it lies in memory.
  static Argument bytes(const void *data, uint64_t size) {
    Argument argument(SpvRtArgumentValue);
    argument.data = const_cast<void *>(data);
    argument.size = size;
    return argument;
  }
  /// An array in the host's memory. One of constants is not copied back.
  template <typename T>
  static Argument host(T *items, size_t count) {
    Argument argument = bytes(items, count * sizeof(T));
    argument.kind = SpvRtArgumentHostArray;
    argument.type = getType<std::remove_const_t<T>>();
    argument.flags = std::is_const_v<T> ? SpvRtArgumentInputOnly : 0;
    return argument;
  }
  static Argument local(uint64_t size) {
    Argument argument(SpvRtArgumentLocal);
    argument.size = size;
    return argument;
  }

  /// Returns this array with a type and a shape.
  Argument shaped(SpvRtType itemType, uint32_t count, const int64_t *sizes,
                  const int64_t *itemStrides = nullptr) const {
    Argument argument = *this;
    argument.type = itemType;
    argument.rank = count;
    argument.shape = sizes;
    argument.strides = itemStrides;
    return argument;
  }
};
static_assert(sizeof(Argument) == sizeof(SpvRtArgument),
              "an array of one must be an array of the other");

struct Grid : SpvRtGrid {
  using Sizes = std::initializer_list<uint64_t>;
  Grid(Sizes counts, Sizes sizes = {}, Sizes firstId = {}) : SpvRtGrid() {
    auto copy = [](Sizes from, uint64_t *to) {
      std::copy_n(from.begin(), std::min<size_t>(from.size(), 3), to);
    };
    dimensions = counts.size();
    copy(counts, groups);
    copy(sizes, groupSize);
    copy(firstId, offset);
  }
};

class Module : public Handle<Module, SpvRtModuleImpl, spvRtModuleRelease> {
public:
  static Result<Module> create(const void *binary, size_t size) {
    return make(spvRtModuleCreate, binary, size);
  }

  const SpvRtModuleInfo &getInfo() const { return *spvRtModuleGetInfo(get()); }
  Result<const SpvRtKernelInfo *> getKernelInfo(const char *name) const {
    const SpvRtKernelInfo *info = nullptr;
    if (Error error = spvRtModuleGetKernelInfo(get(), name, &info))
      return error;
    return info;
  }
  Error checkDevice(const char *name, const Device &device) const {
    return spvRtModuleCheckDevice(get(), name, device.get());
  }
  Error checkLaunch(const char *name, const SpvRtLaunch &launch) const {
    return spvRtModuleCheckLaunch(get(), name, &launch);
  }
};

class Kernel : public Handle<Kernel, SpvRtKernelImpl, spvRtKernelRelease> {
public:
  const SpvRtKernelInfo &getInfo() const { return *spvRtKernelGetInfo(get()); }

  Error launch(const SpvRtLaunch &launch) const {
    return spvRtLaunch(get(), &launch);
  }
  Error launch(const SpvRtGrid &grid, std::initializer_list<Argument> arguments,
               uint64_t *nanoseconds = nullptr) const {
    return launch({grid, arguments.begin(), arguments.size(), 0, nanoseconds});
  }
};

class Program : public Handle<Program, SpvRtProgramImpl, spvRtProgramRelease> {
public:
  static Result<Program>
  create(const Device &device, const Module &module,
         const std::vector<SpvRtConstant> &constants = {}) {
    return make(spvRtProgramCreate, device.get(), module.get(),
                constants.data(), constants.size());
  }

  Result<Kernel> getKernel(const char *name) const {
    return Kernel::make(spvRtKernelCreate, get(), name);
  }
  Error writeVariable(const char *name, uint64_t offset, const void *data,
                      uint64_t size) const {
    return spvRtProgramWriteVariable(get(), name, offset, data, size);
  }
  Error readVariable(const char *name, uint64_t offset, void *data,
                     uint64_t size) const {
    return spvRtProgramReadVariable(get(), name, offset, data, size);
  }
};

} // namespace mlir::spv::runtime

#endif // SPVDIALECT_RUNTIME_RUNTIME_H
