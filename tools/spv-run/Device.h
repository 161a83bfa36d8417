//===- Device.h - What each API's backend provides --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_DEVICE_H
#define SPVDIALECT_TOOLS_SPV_RUN_DEVICE_H

#include "Launch.h"

#include <memory>

namespace mlir::spv::run {

class Device {
public:
  virtual ~Device() = default;

  /// Returns one line: the name, the API and the SPIR-V that it takes.
  virtual std::string describe() const = 0;

  /// Fails with the reason if `entry` cannot run here.
  virtual llvm::Error checkSupport(const Module &module,
                                   const EntryPoint &entry) const = 0;

  /// Runs every repetition on the original inputs, and leaves the last one's
  /// results in the arguments that have an output path. Returns the device's
  /// time for each repetition, in nanoseconds.
  virtual llvm::Expected<std::vector<uint64_t>> run(Launch &launch) const = 0;
};

using DeviceList = std::vector<std::unique_ptr<Device>>;

/// These fail if there is no device. Vulkan's come with the best first, and
/// with `validate` any message of the validation layers fails their launches.
llvm::Expected<DeviceList> findOpenCLDevices();
llvm::Expected<DeviceList> findVulkanDevices(bool validate);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_DEVICE_H
