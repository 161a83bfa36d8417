//===- Runtime.cpp - Binds devices, buffers, images and programs ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

#include <nanobind/stl/vector.h>
#include <pthread.h>

using namespace mlir::spv;
using namespace mlir::spv::python;
using runtime::Device;

static bool isForked = false;

void python::checkNotForked() {
  if (isForked)
    raiseError("a device cannot be used in a process that was forked after the "
               "drivers were loaded; use multiprocessing's 'spawn' method",
               "unsupported");
}

static void watchForForks() {
  [[maybe_unused]] static int status =
      pthread_atfork(nullptr, nullptr, [] { isForked = true; });
}

static uint32_t getFlags(bool validate) {
  return validate ? SpvRtDeviceValidate : 0;
}

/// Copies an array of structures, whose strings still belong to their handle.
template <typename T>
static std::vector<T> toVector(const T *items, size_t count) {
  return {items, items + count};
}

static void bindTypes(nb::module_ &module) {
  nb::enum_<SpvRtTypeKind>(module, "TypeKind")
      .value("UNKNOWN", SpvRtTypeUnknown)
      .value("BOOL", SpvRtTypeBool)
      .value("INT", SpvRtTypeInt)
      .value("UINT", SpvRtTypeUInt)
      .value("FLOAT", SpvRtTypeFloat)
      .value("BFLOAT", SpvRtTypeBFloat)
      .value("SMALL_FLOAT", SpvRtTypeSmallFloat)
      .value("COMPLEX", SpvRtTypeComplex);
  nb::class_<SpvRtType>(module, "Type")
      .def(nb::init<SpvRtTypeKind, uint32_t, uint32_t>())
      .def_ro("kind", &SpvRtType::kind)
      .def_ro("bits", &SpvRtType::bits)
      .def_prop_ro("lanes", [](const SpvRtType &type) {
        return std::max(type.lanes, 1u);
      });
}

static void bindDevice(nb::module_ &module) {
  nb::enum_<SpvRtApi>(module, "Api")
      .value("vulkan", SpvRtApiVulkan)
      .value("opencl", SpvRtApiOpenCL);
  using Info = SpvRtDeviceInfo;
  nb::class_<Info>(module, "DeviceInfo")
      .def_ro("number", &Info::number)
      .def_prop_ro("name", [](const Info &info) { return decode(info.name); })
      .def_ro("target", &Info::target)
      .def_ro("is_cpu", &Info::isCPU)
      .def_ro("has_addresses", &Info::hasAddresses)
      .def_ro("subgroup_size", &Info::subgroupSize)
      .def_ro("max_group_size", &Info::maxGroupSize)
      .def_ro("max_local_size", &Info::maxLocalSize)
      .def_ro("max_buffer_size", &Info::maxBufferSize);
  nb::class_<Device>(module, "Device")
      .def_static("find",
                  [](SpvRtApi api) {
                    watchForForks();
                    return unwrap(
                        withoutGIL([&] { return Device::find(api); }));
                  })
      .def_static("choose",
                  [](SpvRtApi api, const char *selector, bool validate) {
                    watchForForks();
                    return unwrap(withoutGIL([&] {
                      return Device::choose(api, getFlags(validate), selector);
                    }));
                  })
      .def_prop_ro("info", &Device::getInfo)
      .def("flush",
           [](const Device &device) {
             runOn(device, [&] { return device.flush(); });
           })
      .def("wait", [](const Device &device) {
        runOn(device, [&] { return device.wait(); });
      });
}

static void bindBuffer(nb::module_ &module) {
  nb::class_<Buffer>(module, "Buffer")
      .def_static("create",
                  [](const Device &device, uint64_t size) {
                    return Buffer{device, unwrap(withoutGIL([&] {
                                    return runtime::Buffer::create(device,
                                                                   size);
                                  }))};
                  })
      .def("address",
           [](const Buffer &buffer) {
             return unwrap(
                 withoutGIL([&] { return buffer.handle.getAddress(); }));
           })
      .def("write",
           [](const Buffer &buffer, uint64_t offset, const Source &data) {
             runOn(buffer.device, [&] {
               return buffer.handle.write(offset, data.data(), data.size());
             });
           })
      .def("read",
           [](const Buffer &buffer, uint64_t offset, const Target &data) {
             runOn(buffer.device, [&] {
               return buffer.handle.read(offset, data.data(), data.size());
             });
           })
      .def("copy",
           [](const Buffer &buffer, uint64_t offset, const Buffer &source,
              uint64_t sourceOffset, uint64_t size) {
             runOn(buffer.device, [&] {
               return buffer.handle.copyFrom(offset, source.handle,
                                             sourceOffset, size);
             });
           })
      .def("fill", [](const Buffer &buffer, uint64_t offset, uint64_t size,
                      const Source &pattern) {
        runOn(buffer.device, [&] {
          return buffer.handle.fill(offset, size, pattern.data(),
                                    pattern.size());
        });
      });
}

/// `size` starts with the width.
static Image createImage(const Device &device,
                         const std::vector<uint64_t> &size, uint64_t layers,
                         SpvRtType texel, bool isNormalized, bool isBuffer,
                         bool isDepth) {
  SpvRtImageInfo info = {};
  info.dimensions = size.size();
  std::copy_n(size.begin(), std::min(size.size(), std::size(info.size)),
              info.size);
  info.layers = layers;
  info.texel = texel;
  info.isNormalized = isNormalized;
  info.isBuffer = isBuffer;
  info.isDepth = isDepth;
  return {device, unwrap(withoutGIL(
                      [&] { return runtime::Image::create(device, info); }))};
}

static void bindImage(nb::module_ &module) {
  nb::class_<Image>(module, "Image")
      .def_static("create", createImage)
      .def("write",
           [](const Image &image, const Source &data) {
             runOn(image.device, [&] {
               return image.handle.write(data.data(), data.size());
             });
           })
      .def("read", [](const Image &image, const Target &data) {
        runOn(image.device,
              [&] { return image.handle.read(data.data(), data.size()); });
      });
}

static void bindModule(nb::module_ &module) {
  nb::class_<SpvRtSymbol>(module, "Symbol")
      .def_prop_ro(
          "name", [](const SpvRtSymbol &symbol) { return decode(symbol.name); })
      .def_ro("type", &SpvRtSymbol::type)
      .def_ro("size", &SpvRtSymbol::size)
      .def_ro("id", &SpvRtSymbol::id);
  using runtime::Module;
  nb::class_<Module>(module, "Module")
      .def_static("create",
                  [](const nb::bytes &binary) {
                    return unwrap(Module::create(binary.data(), binary.size()));
                  })
      .def("kernels",
           [](const Module &self) {
             const SpvRtModuleInfo &info = self.getInfo();
             nb::list names;
             for (size_t index = 0; index < info.kernelCount; ++index)
               names.append(decode(info.kernelNames[index]));
             return names;
           })
      .def("variables",
           [](const Module &self) {
             const SpvRtModuleInfo &info = self.getInfo();
             return toVector(info.variables, info.variableCount);
           })
      .def("constants", [](const Module &self) {
        const SpvRtModuleInfo &info = self.getInfo();
        return toVector(info.constants, info.constantCount);
      });
}

void python::bindRuntime(nb::module_ &module) {
  bindTypes(module);
  bindDevice(module);
  bindBuffer(module);
  bindImage(module);
  bindModule(module);
}
