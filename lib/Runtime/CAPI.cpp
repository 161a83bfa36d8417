//===- CAPI.cpp - The C interface to the runtime --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv::rt;

struct SpvRtDeviceImpl {
  std::shared_ptr<Device> device;
};
struct SpvRtModuleImpl {
  std::shared_ptr<const Module> module;
};
struct SpvRtProgramImpl {
  std::shared_ptr<Program> program;
};
struct SpvRtKernelImpl {
  std::shared_ptr<Program> program;
  const EntryPoint &entry;
};

static SpvRtError toHandle(Error error) {
  return error ? new SpvRtErrorImpl(unpack(std::move(error))) : nullptr;
}

/// Returns an error from the calling function unless `condition` holds.
#define REQUIRE(condition)                                                     \
  if (!(condition))                                                            \
  return toHandle(makeError(Twine(__func__) + " was given a null pointer"))

static SpvRtError run(Device &device, function_ref<Error()> work) {
  return toHandle(device.run(work));
}

/// Calls `create` under the device's lock, and gives its object a handle only
/// if all went well.
template <typename Impl, typename Create, typename... Rest>
static SpvRtError makeHandle(Device &device, Impl **handle, Create create,
                             Rest... rest) {
  typename decltype(create())::value_type object;
  SpvRtError error = run(device, [&] { return create().moveInto(object); });
  *handle = error ? nullptr : new Impl{std::move(object), rest...};
  return error;
}

SpvRtErrorKind spvRtErrorGetKind(SpvRtError error) { return error->kind; }

const char *spvRtErrorGetMessage(SpvRtError error) {
  return error ? error->message.c_str() : "";
}

void spvRtErrorRelease(SpvRtError error) { delete error; }

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

static Expected<DeviceList> findDevices(SpvRtApi api, uint32_t flags) {
  // Loaders and drivers set up global state here, and not all guard it.
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  Expected<DeviceList> devices =
      api == SpvRtApiOpenCL ? findOpenCLDevices()
                            : findVulkanDevices(flags & SpvRtDeviceValidate);
  if (devices)
    for (auto [number, device] : enumerate(*devices))
      device->info.number = number;
  return devices;
}

static bool matches(const Device &device, StringRef selector) {
  if (uint64_t number = 0; !selector.getAsInteger(10, number))
    return number == device.info.number;
  return StringRef(device.info.description).contains_insensitive(selector);
}

SpvRtError spvRtFindDevices(SpvRtApi api, uint32_t flags,
                            void (*take)(SpvRtDevice, void *), void *context) {
  REQUIRE(take);
  Expected<DeviceList> devices = findDevices(api, flags);
  if (!devices)
    return toHandle(devices.takeError());
  for (const std::shared_ptr<Device> &device : *devices)
    take(new SpvRtDeviceImpl{device}, context);
  return nullptr;
}

bool spvRtDeviceMatches(SpvRtDevice device, const char *selector) {
  return matches(*device->device, selector);
}

SpvRtError spvRtChooseDevice(SpvRtApi api, uint32_t flags, const char *selector,
                             SpvRtDevice *device) {
  REQUIRE(device);
  Expected<DeviceList> devices = findDevices(api, flags);
  if (!devices)
    return toHandle(devices.takeError());
  std::string list;
  for (const std::shared_ptr<Device> &each : *devices) {
    if (*each->info.target && matches(*each, selector)) {
      *device = new SpvRtDeviceImpl{each};
      return nullptr;
    }
    list += "\n  " + utostr(each->info.number) + ": " + each->info.description;
  }
  StringRef text = selector;
  return toHandle(makeUnsupported(
      "no device takes SPIR-V" +
      (text.empty() ? "" : " and matches '" + text.str() + "'") + list));
}

const SpvRtDeviceInfo *spvRtDeviceGetInfo(SpvRtDevice device) {
  return &device->device->info;
}

SpvRtError spvRtDeviceFlush(SpvRtDevice device) {
  REQUIRE(device);
  return run(*device->device, [&] { return device->device->flush(); });
}

SpvRtError spvRtDeviceWait(SpvRtDevice device) {
  REQUIRE(device);
  return run(*device->device, [&] { return device->device->finish(); });
}

void spvRtDeviceTakeOutput(SpvRtDevice device,
                           void (*take)(const char *, size_t, void *),
                           void *context) {
  std::string text;
  {
    std::lock_guard lock(device->device->outputMutex);
    text.swap(device->device->output);
  }
  if (!text.empty())
    take(text.data(), text.size(), context);
}

void spvRtDeviceRelease(SpvRtDevice device) { delete device; }

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

static Error checkRange(SpvRtBuffer buffer, uint64_t offset, uint64_t size) {
  if (offset <= buffer->size && size <= buffer->size - offset)
    return Error::success();
  return makeError(Twine(size) + " bytes from byte " + Twine(offset) +
                   " do not fit in a buffer of " + Twine(buffer->size));
}

/// Calls `work` with the place of a checked range in its memory.
static SpvRtError
runOnRange(SpvRtBuffer buffer, uint64_t offset, uint64_t size,
           function_ref<Error(Device &, const Memory &, uint64_t)> work) {
  if (Error error = checkRange(buffer, offset, size))
    return toHandle(std::move(error));
  const Memory &memory = *buffer->memory;
  return run(*memory.device, [&] {
    return work(*memory.device, memory, buffer->offset + offset);
  });
}

SpvRtError spvRtBufferCreate(SpvRtDevice device, uint64_t size,
                             SpvRtBuffer *buffer) {
  REQUIRE(device && buffer);
  return makeHandle(
      *device->device, buffer, [&] { return device->device->allocate(size); },
      uint64_t{0}, size);
}

SpvRtError spvRtBufferCreateView(SpvRtBuffer buffer, uint64_t offset,
                                 uint64_t size, SpvRtBuffer *view) {
  REQUIRE(buffer && view);
  if (Error error = checkRange(buffer, offset, size))
    return toHandle(std::move(error));
  *view = new SpvRtBufferImpl{buffer->memory, buffer->offset + offset, size};
  return nullptr;
}

uint64_t spvRtBufferGetSize(SpvRtBuffer buffer) { return buffer->size; }

SpvRtError spvRtBufferGetAddress(SpvRtBuffer buffer, uint64_t *address) {
  REQUIRE(buffer && address);
  return runOnRange(
      buffer, 0, 0,
      [&](Device &device, const Memory &memory, uint64_t start) -> Error {
        if (!device.info.hasAddresses)
          return makeUnsupported("the device has no addresses; pass each "
                                 "buffer as an argument of its own");
        *address = device.getAddress(memory) + start;
        return Error::success();
      });
}

SpvRtError spvRtBufferWrite(SpvRtBuffer buffer, uint64_t offset,
                            const void *data, uint64_t size) {
  REQUIRE(buffer && (data || !size));
  return runOnRange(buffer, offset, size,
                    [&](Device &device, const Memory &memory, uint64_t start) {
                      return device.write(
                          memory, start,
                          {static_cast<const char *>(data), size});
                    });
}

SpvRtError spvRtBufferRead(SpvRtBuffer buffer, uint64_t offset, void *data,
                           uint64_t size) {
  REQUIRE(buffer && (data || !size));
  return runOnRange(buffer, offset, size,
                    [&](Device &device, const Memory &memory, uint64_t start) {
                      return device.finish(
                          Download{&memory, start, size, data});
                    });
}

SpvRtError spvRtBufferCopy(SpvRtBuffer target, uint64_t targetOffset,
                           SpvRtBuffer source, uint64_t sourceOffset,
                           uint64_t size) {
  REQUIRE(target && source);
  if (target->memory->device != source->memory->device)
    return toHandle(
        makeError("the buffers belong to different devices; read the "
                  "one to the host and write the other"));
  if (Error error = checkRange(source, sourceOffset, size))
    return toHandle(std::move(error));
  return runOnRange(target, targetOffset, size,
                    [&](Device &device, const Memory &memory, uint64_t start) {
                      return device.copy(memory, start, *source->memory,
                                         source->offset + sourceOffset, size);
                    });
}

SpvRtError spvRtBufferFill(SpvRtBuffer buffer, uint64_t offset, uint64_t size,
                           const void *pattern, size_t patternSize) {
  REQUIRE(buffer && pattern);
  if (patternSize == 0 || size % patternSize != 0)
    return toHandle(makeError("a pattern of " + Twine(patternSize) +
                              " bytes cannot fill " + Twine(size)));
  StringRef bytes(static_cast<const char *>(pattern), patternSize);
  return runOnRange(buffer, offset, size,
                    [&](Device &device, const Memory &memory, uint64_t start) {
                      return device.fill(memory, start, size, bytes);
                    });
}

void spvRtBufferRelease(SpvRtBuffer buffer) { delete buffer; }

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

SpvRtError spvRtImageCreate(SpvRtDevice device, const SpvRtImageInfo *info,
                            SpvRtImage *image) {
  REQUIRE(device && info && image);
  Expected<SpvRtImageInfo> checked = checkImageInfo(*info);
  if (!checked)
    return toHandle(checked.takeError());
  return makeHandle(*device->device, image,
                    [&] { return device->device->createImage(*checked); });
}

const SpvRtImageInfo *spvRtImageGetInfo(SpvRtImage image) {
  return &image->image->info;
}

static SpvRtError runOnImage(const Image &image, uint64_t size,
                             function_ref<Error(Device &)> work) {
  if (size != getImageSize(image.info))
    return toHandle(makeError("the image has " +
                              Twine(getImageSize(image.info)) + " bytes, not " +
                              Twine(size)));
  return run(*image.device, [&] { return work(*image.device); });
}

SpvRtError spvRtImageWrite(SpvRtImage image, const void *data, uint64_t size) {
  REQUIRE(image && data);
  return runOnImage(*image->image, size, [&](Device &device) {
    return device.writeImage(*image->image, data);
  });
}

SpvRtError spvRtImageRead(SpvRtImage image, void *data, uint64_t size) {
  REQUIRE(image && data);
  return runOnImage(*image->image, size, [&](Device &device) {
    if (Error error = device.readImage(*image->image, data))
      return error;
    return device.finish();
  });
}

void spvRtImageRelease(SpvRtImage image) { delete image; }

//===----------------------------------------------------------------------===//
// Modules
//===----------------------------------------------------------------------===//

SpvRtError spvRtModuleCreate(const void *binary, size_t size,
                             SpvRtModule *module) {
  REQUIRE((binary || !size) && module);
  Expected<std::shared_ptr<Module>> result =
      Module::read({static_cast<const char *>(binary), size});
  if (!result)
    return toHandle(result.takeError());
  *module = new SpvRtModuleImpl{std::move(*result)};
  return nullptr;
}

const SpvRtModuleInfo *spvRtModuleGetInfo(SpvRtModule module) {
  return &module->module->info;
}

static SpvRtError runOnEntry(SpvRtModule module, StringRef name,
                             function_ref<Error(const EntryPoint &)> work) {
  Expected<const EntryPoint &> entry = module->module->getEntryPoint(name);
  return toHandle(entry ? work(*entry) : entry.takeError());
}

SpvRtError spvRtModuleGetKernelInfo(SpvRtModule module, const char *name,
                                    const SpvRtKernelInfo **info) {
  REQUIRE(module && name && info);
  return runOnEntry(module, name, [&](const EntryPoint &entry) {
    *info = &entry.info;
    return Error::success();
  });
}

SpvRtError spvRtModuleCheckDevice(SpvRtModule module, const char *name,
                                  SpvRtDevice device) {
  REQUIRE(module && name && device);
  SpvRtModuleImpl chosen = {device->device->chooseVersion(module->module)};
  return runOnEntry(&chosen, name, [&](const EntryPoint &entry) {
    return device->device->checkSupport(*chosen.module, entry);
  });
}

SpvRtError spvRtModuleCheckLaunch(SpvRtModule module, const char *name,
                                  const SpvRtLaunch *launch) {
  REQUIRE(module && name && launch);
  return runOnEntry(module, name, [&](const EntryPoint &entry) {
    Launch bound(entry);
    return bindLaunch(*launch, bound);
  });
}

void spvRtModuleRelease(SpvRtModule module) { delete module; }

//===----------------------------------------------------------------------===//
// Programs and launches
//===----------------------------------------------------------------------===//

SpvRtError spvRtProgramCreate(SpvRtDevice device, SpvRtModule module,
                              const SpvRtConstant *constants, size_t count,
                              SpvRtProgram *program) {
  REQUIRE(device && module && (constants || !count) && program);
  return makeHandle(*device->device, program, [&] {
    return Program::load(*device->device, module->module, {constants, count});
  });
}

SpvRtError spvRtProgramWriteVariable(SpvRtProgram program, const char *name,
                                     uint64_t offset, const void *data,
                                     uint64_t size) {
  REQUIRE(program && name && (data || !size));
  return run(*program->program->device, [&] {
    return program->program->writeVariable(
        name, offset, {static_cast<const char *>(data), size});
  });
}

SpvRtError spvRtProgramReadVariable(SpvRtProgram program, const char *name,
                                    uint64_t offset, void *data,
                                    uint64_t size) {
  REQUIRE(program && name && (data || !size));
  return run(*program->program->device, [&] {
    return program->program->readVariable(name, offset, data, size);
  });
}

void spvRtProgramRelease(SpvRtProgram program) { delete program; }

SpvRtError spvRtKernelCreate(SpvRtProgram program, const char *name,
                             SpvRtKernel *kernel) {
  REQUIRE(program && name && kernel);
  Expected<const EntryPoint &> entry = program->program->getKernel(name);
  if (!entry)
    return toHandle(entry.takeError());
  *kernel = new SpvRtKernelImpl{program->program, *entry};
  return nullptr;
}

const SpvRtKernelInfo *spvRtKernelGetInfo(SpvRtKernel kernel) {
  return &kernel->entry.info;
}

void spvRtKernelRelease(SpvRtKernel kernel) { delete kernel; }

SpvRtError spvRtLaunch(SpvRtKernel kernel, const SpvRtLaunch *launch) {
  REQUIRE(kernel && launch);
  Launch bound(kernel->entry);
  if (Error error = bindLaunch(*launch, bound))
    return toHandle(std::move(error));
  Program &program = *kernel->program;
  return run(*program.device, [&] { return program.launch(bound); });
}
