//===- Device.h - What each API's backend provides --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C interface checks what it is given, takes the device's lock through
// `Device::run`, and only then calls the virtual functions here. So a backend
// needs no lock of its own, except in destructors.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_DEVICE_H
#define SPVDIALECT_LIB_RUNTIME_DEVICE_H

#include "Errors.h"
#include "Module/Module.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::spv::rt {

class Device;
class Program;

/// One allocation. A backend frees it once the queued work is done with it.
struct Memory {
  Memory(std::shared_ptr<Device> device, uint64_t size)
      : device(std::move(device)), size(size) {}
  virtual ~Memory() = default;

  const std::shared_ptr<Device> device;
  const uint64_t size;
};

struct Image {
  Image(std::shared_ptr<Device> device, const SpvRtImageInfo &info)
      : device(std::move(device)), info(info) {}
  virtual ~Image() = default;

  const std::shared_ptr<Device> device;
  const SpvRtImageInfo info;
};

/// A copy to the host.
struct Download {
  const Memory *memory;
  uint64_t offset, size;
  void *data;
};

class Device : public std::enable_shared_from_this<Device> {
public:
  virtual ~Device() = default;

  /// Fails with the reason if `entry` cannot run here. This needs no lock.
  llvm::Error checkSupport(const Module &module, const EntryPoint &entry) const;
  /// `module` itself, or its fallback if the device runs more of that one's
  /// kernels.
  std::shared_ptr<const Module>
  chooseVersion(const std::shared_ptr<const Module> &module) const;

  /// Calls `work` with the device open and locked, unless the device is lost.
  llvm::Error run(llvm::function_ref<llvm::Error()> work);

  /// Waits for all queued work, makes the copies, and reports the first fault
  /// of a kernel since the last call.
  llvm::Error finish(llvm::ArrayRef<Download> downloads = {});

  /// Keeps a failure for the next `finish` to report, unless one is kept.
  void defer(llvm::Error error);

  /// These take any size and alignment, and check the device's limits.
  llvm::Expected<std::shared_ptr<Memory>> allocate(uint64_t size);
  llvm::Error copy(const Memory &target, uint64_t targetOffset,
                   const Memory &source, uint64_t sourceOffset, uint64_t size);
  llvm::Error fill(const Memory &memory, uint64_t offset, uint64_t size,
                   llvm::StringRef pattern);

  virtual llvm::Error flush() = 0;
  /// Waits for all queued work, and makes the copies.
  virtual llvm::Error read(llvm::ArrayRef<Download> downloads) = 0;
  virtual llvm::Error write(const Memory &memory, uint64_t offset,
                            llvm::StringRef data) = 0;
  /// Needs `info.hasAddresses`.
  virtual uint64_t getAddress(const Memory &memory) = 0;

  virtual llvm::Expected<std::shared_ptr<Image>>
  createImage(const SpvRtImageInfo &info) = 0;
  virtual llvm::Error writeImage(const Image &image, const void *data) = 0;
  virtual llvm::Error readImage(const Image &image, void *data) = 0;

  /// Returns a program that is not yet loaded.
  virtual std::unique_ptr<Program>
  createProgram(std::shared_ptr<const Module> module) = 0;

  /// What the offset of a buffer argument must be a multiple of.
  virtual uint64_t getAlignment(const Parameter &parameter) const = 0;

  SpvRtDeviceInfo info = {};

  /// What kernels have printed, until the user takes it. It has its own lock so
  /// that taking it never waits for the device.
  std::string output;
  std::mutex outputMutex;

  /// Guards all that follows, and all that a backend changes. It is recursive
  /// because a launch destroys its temporary buffers.
  std::recursive_mutex mutex;
  /// The programs whose fault status a launch may have set.
  llvm::SetVector<Program *> watchedPrograms;

protected:
  /// Sets the texts of `info`.
  void setTexts(std::string newName, std::string newDescription,
                std::string newTarget);

  virtual llvm::Error checkFeatures(const Module &module,
                                    const EntryPoint &entry) const = 0;
  virtual llvm::Error open() = 0;
  /// Fails with what the validation layers have said since the last call.
  virtual llvm::Error takeComplaints() { return llvm::Error::success(); }
  virtual llvm::Expected<std::shared_ptr<Memory>>
  allocateMemory(uint64_t size) = 0;
  /// The ranges are not empty and do not overlap.
  virtual llvm::Error copyMemory(const Memory &target, uint64_t targetOffset,
                                 const Memory &source, uint64_t sourceOffset,
                                 uint64_t size) = 0;
  /// The range is not empty, and consists of whole words.
  virtual llvm::Error fillWords(const Memory &memory, uint64_t offset,
                                uint64_t size, uint32_t word) = 0;

private:
  std::string name, description, target;
  std::optional<SpvRtErrorImpl> deferredError;
  bool isOpen = false, isLost = false;
};

using DeviceList = std::vector<std::shared_ptr<Device>>;

/// These fail if there is no device, and give the best first.
llvm::Expected<DeviceList> findOpenCLDevices();
llvm::Expected<DeviceList> findVulkanDevices(bool validate);

} // namespace mlir::spv::rt

struct SpvRtBufferImpl {
  std::shared_ptr<mlir::spv::rt::Memory> memory;
  uint64_t offset, size;
};

struct SpvRtImageImpl {
  std::shared_ptr<mlir::spv::rt::Image> image;
};

#endif // SPVDIALECT_LIB_RUNTIME_DEVICE_H
