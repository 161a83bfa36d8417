//===- Host.h - The state of lowered host programs --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref has a pointer, but a buffer need not have an address. So each buffer
// gets a range of made-up addresses, which is never used again. Host code makes
// views of it by its usual arithmetic, and a call looks the address up to find
// the buffer and the offset.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_HOSTCALLS_HOST_H
#define SPVDIALECT_LIB_RUNTIME_HOSTCALLS_HOST_H

#include "SpvDialect-c/HostCalls.h"
#include "SpvDialect/Runtime/Runtime.h"

#include <map>
#include <optional>
#include <set>

namespace mlir::spv::runtime::host {

/// An error's message, or nothing after success.
using Fault = std::optional<std::string>;

inline Fault describe(const Error &error) {
  return error ? Fault(error.getMessage()) : std::nullopt;
}

template <typename T = char>
T *toPointer(uint64_t address) {
  return reinterpret_cast<T *>(address); // NOLINT(performance-no-int-to-ptr)
}

struct Allocation {
  Device device;
  Buffer buffer;
  uint64_t size = 0;
};

/// The memory of a memref.
struct Extent {
  /// Null for the host's memory.
  const Allocation *allocation = nullptr;
  /// The memref's address, as an offset in the allocation if there is one.
  uint64_t base = 0;
  /// The bytes from `base` to the lowest element, and past the highest.
  int64_t begin = 0, end = 0;

  bool isEmpty() const { return begin == end; }
};

/// All programs in a process share this, so that they can pass each other
/// memory. Its caller holds a lock.
class Host {
public:
  Fault setDevice(SpvRtApi api, int64_t number);
  Fault allocate(SpvRtApi api, bool isShared, SpvRtHostMemRef &memref);
  Fault free(uint64_t address);
  Fault copy(const SpvRtHostMemRef &target, const SpvRtHostMemRef &source);
  Fault fill(const SpvRtHostMemRef &target, const void *element);
  Fault launch(const SpvRtHostLaunch &launch);
  Fault wait();
  void unload(uint64_t &loaded);
  std::string takeOutput();

  /// Finds the memory at an address, with no bytes of it.
  Fault locate(uint64_t address, Extent &extent) const;
  Fault locate(const SpvRtHostMemRef &memref, Extent &extent) const;

private:
  struct Binary {
    Module module;
    std::map<SpvRtDevice, Program> programs;
    std::map<std::pair<SpvRtDevice, std::string>, Kernel> kernels;
  };

  /// Gives the calling thread's device.
  Fault getDevice(SpvRtApi api, Device &device);
  Fault getKernel(const SpvRtHostLaunch &launch, const Device &device,
                  Kernel &kernel);

  /// No process has memory at or above this address.
  static constexpr uint64_t kFirstDeviceAddress = uint64_t(1) << 63;

  std::map<SpvRtApi, std::vector<Device>> devices;
  std::vector<Device> usedDevices;
  std::map<uint64_t, Allocation> allocations;
  std::set<uint64_t> sharedAllocations;
  uint64_t nextAddress = kFirstDeviceAddress;
  std::map<uint64_t, Binary> binaries;
  uint64_t lastBinary = 0;
};

} // namespace mlir::spv::runtime::host

#endif // SPVDIALECT_LIB_RUNTIME_HOSTCALLS_HOST_H
