//===- OpenCL.h - The parts of the OpenCL backend ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_OPENCL_H
#define SPVDIALECT_TOOLS_SPV_RUN_OPENCL_H

#include "Launch.h"

#include <CL/cl.h>

#include <memory>
#include <type_traits>

namespace mlir::spv::run::opencl {

/// Owns an OpenCL object; the deleter is its clRelease function.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>,
                              cl_int(CL_API_CALL *)(Handle)>;

/// Turns the status of `call` into an error that names both.
llvm::Error check(cl_int status, llvm::StringRef call);

/// Returns a property of fixed size, or 0 if the device lacks it.
template <typename T>
T getDeviceInfo(cl_device_id device, cl_device_info property) {
  T value = {};
  clGetDeviceInfo(device, property, sizeof(T), &value, nullptr);
  return value;
}

/// Returns the text that `query(keys..., size, data, sizeOut)` gives, or none.
template <typename Query, typename... Keys>
std::string getText(Query query, Keys... keys) {
  size_t size = 0;
  if (query(keys..., 0, nullptr, &size) != CL_SUCCESS)
    return "";
  std::string text(size, '\0');
  query(keys..., size, text.data(), nullptr);
  return llvm::StringRef(text).rtrim('\0').trim().str();
}

/// An argument's objects on the device.
class DeviceArgument {
public:
  explicit DeviceArgument(Argument &argument) : argument(argument) {}

  /// Creates the objects and makes them argument `index` of `kernel`.
  llvm::Error bind(cl_context context, cl_kernel kernel, cl_uint index);
  llvm::Error upload(cl_command_queue queue) const;
  /// Replaces the host's data, if the argument has an output path.
  llvm::Error download(cl_command_queue queue) const;

private:
  llvm::Error createBuffer(cl_context context, const NpyArray &array);
  llvm::Error createImage(cl_context context, const NpyArray &array);
  llvm::Error createSampler(cl_context context);

  Argument &argument;
  /// A buffer image has both a buffer and an image.
  Owned<cl_mem> buffer{nullptr, clReleaseMemObject};
  Owned<cl_mem> image{nullptr, clReleaseMemObject};
  Owned<cl_sampler> sampler{nullptr, clReleaseSampler};
};

/// See Device::run.
llvm::Expected<std::vector<uint64_t>> runKernel(cl_device_id device,
                                                Launch &launch);

} // namespace mlir::spv::run::opencl

#endif // SPVDIALECT_TOOLS_SPV_RUN_OPENCL_H
