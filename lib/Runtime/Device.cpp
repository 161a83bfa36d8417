//===- Device.cpp - What devices do alike on both APIs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Program.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

void Device::setTexts(std::string newName, std::string newDescription,
                      std::string newTarget) {
  info.name = (name = std::move(newName)).c_str();
  info.description = (description = std::move(newDescription)).c_str();
  info.target = (target = std::move(newTarget)).c_str();
}

Error Device::checkSupport(const Module &module,
                           const EntryPoint &entry) const {
  if (entry.api == info.api)
    return checkFeatures(module, entry);
  return makeUnsupported(Twine("the module is for ") +
                         (entry.api == SpvRtApiVulkan
                              ? "Vulkan, and this is an OpenCL device"
                              : "OpenCL, and this is a Vulkan device") +
                         "; compile it for this device's target");
}

std::shared_ptr<const Module>
Device::chooseVersion(const std::shared_ptr<const Module> &module) const {
  auto countSupported = [&](const Module &version) {
    return count_if(module->entryPoints, [&](const EntryPoint &declared) {
      Expected<const EntryPoint &> entry = version.getEntryPoint(declared.name);
      return !errorToBool(entry ? checkSupport(version, *entry)
                                : entry.takeError());
    });
  };
  return module->fallback &&
                 countSupported(*module->fallback) > countSupported(*module)
             ? module->fallback
             : module;
}

Error Device::run(function_ref<Error()> work) {
  static constexpr StringLiteral advice =
      "the device is lost; check that the kernels stay within their buffers "
      "and end in time, and then open the device anew";
  std::lock_guard lock(mutex);
  if (isLost)
    return makeError(advice, SpvRtErrorDeviceLost);
  Error error = isOpen ? Error::success() : open();
  if (!error) {
    isOpen = true;
    error = work();
  }
  if (!error)
    return takeComplaints();
  SpvRtErrorImpl cause = unpack(std::move(error));
  isLost = cause.kind == SpvRtErrorDeviceLost;
  if (isLost)
    cause.message += (": " + advice).str();
  if (Error complaints = takeComplaints())
    cause.message += "\n" + toString(std::move(complaints));
  return makeError(cause.message, cause.kind);
}

void Device::defer(Error error) {
  if (!error)
    return;
  SpvRtErrorImpl cause = unpack(std::move(error));
  if (!deferredError)
    deferredError = std::move(cause);
}

Error Device::finish(ArrayRef<Download> downloads) {
  SmallVector<Download> all(downloads);
  SmallVector<abi::FaultStatus> statuses(watchedPrograms.size());
  for (auto [program, status] : zip(watchedPrograms, statuses))
    all.push_back({program->faultStatus.get(), 0, sizeof(status), &status});
  if (Error error = read(all))
    return error;
  for (auto [program, status] : zip(watchedPrograms.takeVector(), statuses)) {
    if (status.code == 0)
      continue;
    defer(makeError(program->describeFault(status), SpvRtErrorKernel));
    if (Error error = fillWords(*program->faultStatus, 0, sizeof(status), 0))
      return error;
  }
  if (auto first = std::exchange(deferredError, std::nullopt))
    return makeError(first->message, first->kind);
  return Error::success();
}

Expected<std::shared_ptr<Memory>> Device::allocate(uint64_t size) {
  if (size > info.maxBufferSize)
    return makeError("cannot allocate " + Twine(size) +
                         " bytes, since the device's buffers hold at most " +
                         Twine(info.maxBufferSize) + "; use smaller ones",
                     SpvRtErrorOutOfMemory);
  Expected<std::shared_ptr<Memory>> memory = allocateMemory(size);
  if (memory)
    return memory;
  SpvRtErrorImpl cause = unpack(memory.takeError());
  if (cause.kind != SpvRtErrorOutOfMemory)
    return makeError(cause.message, cause.kind);
  // Buffers that were released keep their memory until queued work is done.
  if (Error error = read({}))
    return error;
  memory = allocateMemory(size);
  if (memory)
    return memory;
  return locateError("cannot allocate " + Twine(size) +
                         " bytes; release other buffers, or use smaller ones",
                     memory.takeError());
}

Error Device::copy(const Memory &target, uint64_t targetOffset,
                   const Memory &source, uint64_t sourceOffset, uint64_t size) {
  if (size == 0)
    return Error::success();
  if (&target != &source || targetOffset >= sourceOffset + size ||
      sourceOffset >= targetOffset + size)
    return copyMemory(target, targetOffset, source, sourceOffset, size);
  Expected<std::shared_ptr<Memory>> between = allocate(size);
  if (!between)
    return between.takeError();
  if (Error error = copyMemory(**between, 0, source, sourceOffset, size))
    return error;
  return copyMemory(target, targetOffset, **between, 0, size);
}

Error Device::fill(const Memory &memory, uint64_t offset, uint64_t size,
                   StringRef pattern) {
  if (size == 0)
    return Error::success();
  if (4 % pattern.size() == 0 && offset % 4 == 0 && size % 4 == 0) {
    char bytes[4];
    for (auto [index, byte] : enumerate(bytes))
      byte = pattern[index % pattern.size()];
    return fillWords(memory, offset, size, bit_cast<uint32_t>(bytes));
  }
  // Any other fill starts with a few copies, and doubles what it has.
  std::string start;
  while (start.size() < std::min<uint64_t>(size, 4096))
    start += pattern;
  if (Error error = write(memory, offset, start))
    return error;
  for (uint64_t done = start.size(); done < size; done *= 2)
    if (Error error = copyMemory(memory, offset + done, memory, offset,
                                 std::min(done, size - done)))
      return error;
  return Error::success();
}
