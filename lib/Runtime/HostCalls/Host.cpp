//===- Host.cpp - Devices and their memory --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host.h"

#include <cstdlib>

using namespace mlir::spv::runtime;
using namespace mlir::spv::runtime::host;

/// The alignment of made-up addresses, and the gap between two allocations.
static constexpr uint64_t kAddressStep = 1 << 16;
/// The alignment of memory that the host shares, which suits any vector.
static constexpr uint64_t kSharedAlignment = 64;

static thread_local int64_t deviceNumber = 0;

static uint64_t roundUp(uint64_t number, uint64_t multiple) {
  return (number + multiple - 1) / multiple * multiple;
}

Fault Host::getDevice(SpvRtApi api, Device &device) {
  std::vector<Device> &usable = devices[api];
  if (usable.empty()) {
    Result<std::vector<Device>> all = Device::find(api);
    if (!all)
      return describe(all.takeError());
    for (const Device &each : *all)
      if (*each.getInfo().target)
        usable.push_back(each);
  }
  if (static_cast<uint64_t>(deviceNumber) >= usable.size())
    return "there is no device " + std::to_string(deviceNumber) +
           "; the number of " + (api == SpvRtApiVulkan ? "Vulkan" : "OpenCL") +
           " devices that take SPIR-V is " + std::to_string(usable.size());
  device = usable[deviceNumber];
  if (std::none_of(
          usedDevices.begin(), usedDevices.end(),
          [&](const Device &used) { return used.get() == device.get(); }))
    usedDevices.push_back(device);
  return std::nullopt;
}

Fault Host::setDevice(SpvRtApi api, int64_t number) {
  int64_t previous = std::exchange(deviceNumber, number);
  Device device;
  Fault fault = getDevice(api, device);
  if (fault)
    deviceNumber = previous;
  return fault;
}

/// Sets `begin` and `end`.
static Fault measure(const SpvRtHostMemRef &memref, Extent &extent) {
  const int64_t *sizesEnd = memref.sizes + memref.rank;
  if (std::any_of(memref.sizes, sizesEnd, [](int64_t n) { return n < 0; }))
    return "a memref has a negative size";
  if (std::count(memref.sizes, sizesEnd, 0))
    return std::nullopt;
  int64_t lowest = memref.offset, highest = memref.offset;
  bool overflows = false;
  for (uint64_t axis = 0; axis < memref.rank; ++axis) {
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(memref.sizes[axis] - 1,
                                        memref.strides[axis], &reach);
    int64_t &bound = reach < 0 ? lowest : highest;
    overflows |= __builtin_add_overflow(bound, reach, &bound);
  }
  auto bits = static_cast<int64_t>(memref.elementBits);
  if (overflows || highest >= INT64_MAX / bits - 8)
    return "a memref is larger than any memory";
  if (lowest < 0)
    return "a memref has elements before the start of its buffer";
  extent.begin = lowest * bits / 8;
  extent.end = ((highest + 1) * bits + 7) / 8;
  return std::nullopt;
}

Fault Host::locate(uint64_t address, Extent &extent) const {
  extent.base = address;
  if (address < kFirstDeviceAddress)
    return std::nullopt;
  auto found = allocations.upper_bound(address);
  if (found == allocations.begin() ||
      address - std::prev(found)->first > std::prev(found)->second.size)
    return "this device memory has been deallocated";
  --found;
  extent.allocation = &found->second;
  extent.base = address - found->first;
  return std::nullopt;
}

Fault Host::locate(const SpvRtHostMemRef &memref, Extent &extent) const {
  if (Fault fault = measure(memref, extent); fault || extent.isEmpty())
    return fault;
  if (Fault fault = locate(memref.address, extent))
    return fault;
  uint64_t end = extent.base + extent.end;
  if (extent.allocation && end > extent.allocation->size)
    return "a view ends at byte " + std::to_string(end) +
           " of an allocation of " + std::to_string(extent.allocation->size);
  return std::nullopt;
}

Fault Host::allocate(SpvRtApi api, bool isShared, SpvRtHostMemRef &memref) {
  Extent extent;
  if (Fault fault = measure(memref, extent))
    return fault;
  // An empty memref needs an address of its own too.
  uint64_t size = std::max<int64_t>(extent.end, 1);
  if (isShared) {
    memref.address = reinterpret_cast<uint64_t>(
        std::aligned_alloc(kSharedAlignment, roundUp(size, kSharedAlignment)));
    if (!memref.address)
      return "the host has no room for " + std::to_string(size) + " bytes";
    sharedAllocations.insert(memref.address);
    return std::nullopt;
  }

  Device device;
  if (Fault fault = getDevice(api, device))
    return fault;
  Result<Buffer> buffer = Buffer::create(device, size);
  if (!buffer)
    return describe(buffer.takeError());
  memref.address = nextAddress;
  nextAddress += roundUp(size, kAddressStep) + kAddressStep;
  allocations[memref.address] = {device, *buffer, size};
  return std::nullopt;
}

Fault Host::free(uint64_t address) {
  if (sharedAllocations.erase(address))
    std::free(toPointer(address));
  else if (!allocations.erase(address))
    return "this memory is not from 'gpu.alloc', or has been deallocated";
  return std::nullopt;
}

Fault Host::wait() {
  for (const Device &device : usedDevices)
    if (Fault fault = describe(device.wait()))
      return fault;
  return std::nullopt;
}

std::string Host::takeOutput() {
  std::string output;
  for (const Device &device : usedDevices)
    output += device.takeOutput();
  return output;
}
