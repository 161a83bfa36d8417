//===- OpenCLDevices.cpp - Finds OpenCL's devices -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Errors.h"
#include "OpenCL.h"
#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace llvm;
using namespace mlir::spv::run;
using namespace mlir::spv::run::opencl;

namespace {
class OpenCLDevice : public Device {
public:
  OpenCLDevice(cl_platform_id platform, cl_device_id device)
      : platform(platform), device(device) {
    std::string languages =
        getText(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION);
    for (StringRef language : split(languages, ' '))
      if (language.consume_front("SPIR-V_") && language > newestVersion)
        newestVersion = language.str();
  }

  std::string describe() const override {
    return getText(clGetDeviceInfo, device, CL_DEVICE_NAME) + " (OpenCL, " +
           getText(clGetPlatformInfo, platform, CL_PLATFORM_NAME) + ", " +
           (newestVersion.empty() ? "no SPIR-V"
                                  : "SPIR-V up to " + newestVersion) +
           ")";
  }

  Error checkSupport(const Module &module,
                     const EntryPoint &entry) const override {
    if (newestVersion.empty())
      return makeError("its driver takes no SPIR-V");
    auto bits = getDeviceInfo<cl_uint>(device, CL_DEVICE_ADDRESS_BITS);
    if (bits != module.pointerBits)
      return makeError("its pointers have " + Twine(bits) +
                       " bits and the module's have " +
                       Twine(module.pointerBits));
    return Error::success();
  }

  Expected<std::vector<uint64_t>> run(Launch &launch) const override {
    return runKernel(device, launch);
  }

private:
  cl_platform_id platform;
  cl_device_id device;
  std::string newestVersion;
};
} // namespace

Expected<DeviceList> mlir::spv::run::findOpenCLDevices() {
  // Otherwise PoCL 7.1 may load again after a barrier what a kernel loaded
  // before it, and so see another work-item's store.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);

  // Having no platform, or no device on one, is reported as an error.
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS)
    count = 0;
  DeviceList devices;
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) !=
        CL_SUCCESS)
      continue;
    std::vector<cl_device_id> ids(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
    for (cl_device_id id : ids)
      devices.push_back(std::make_unique<OpenCLDevice>(platform, id));
  }
  if (devices.empty())
    return makeError(
        "found no OpenCL device; install a driver that takes SPIR-V, such as "
        "conda-forge's pocl-cpu, and set OCL_ICD_VENDORS to its "
        "etc/OpenCL/vendors folder");
  return devices;
}
