//===- OpenCL.h - The OpenCL backend's objects ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_OPENCL_OPENCL_H
#define SPVDIALECT_LIB_RUNTIME_OPENCL_OPENCL_H

#include "Launch/Launch.h"
#include "llvm/ADT/StringSet.h"

// The functions that OpenCL 2.0 replaced are those that every version has.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

namespace mlir::spv::rt::opencl {

// clang-format off
#define SPV_OPENCL_1_2_FUNCTIONS(F) \
  F(clBuildProgram) F(clCreateBuffer) F(clCreateCommandQueue) \
  F(clCreateContext) F(clCreateImage) F(clCreateKernel) F(clCreateSampler) \
  F(clCreateSubBuffer) F(clEnqueueCopyBuffer) F(clEnqueueFillBuffer) \
  F(clEnqueueMarkerWithWaitList) F(clEnqueueNDRangeKernel) \
  F(clEnqueueReadBuffer) F(clEnqueueReadImage) F(clEnqueueWriteBuffer) \
  F(clEnqueueWriteImage) F(clFinish) F(clFlush) F(clGetDeviceIDs) \
  F(clGetDeviceInfo) F(clGetEventProfilingInfo) \
  F(clGetExtensionFunctionAddressForPlatform) F(clGetKernelWorkGroupInfo) \
  F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetProgramBuildInfo) \
  F(clReleaseCommandQueue) F(clReleaseContext) F(clReleaseEvent) \
  F(clReleaseKernel) F(clReleaseMemObject) F(clReleaseProgram) \
  F(clReleaseSampler) F(clSetKernelArg) F(clWaitForEvents)
#define SPV_OPENCL_2_1_FUNCTIONS(F) \
  F(clCreateProgramWithIL) F(clEnqueueSVMFree) F(clGetKernelSubGroupInfo) \
  F(clSetKernelArgSVMPointer) F(clSetKernelExecInfo) F(clSVMAlloc)
// clang-format on

struct Loader {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SPV_MEMBER(name) decltype(&::name) name = nullptr;
  SPV_OPENCL_1_2_FUNCTIONS(SPV_MEMBER)
  SPV_OPENCL_2_1_FUNCTIONS(SPV_MEMBER)
#undef SPV_MEMBER
  /// Whether it has the second list of functions.
  bool isRecent = true;
};

/// Owns an OpenCL object; the deleter is its clRelease function.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>,
                              cl_int(CL_API_CALL *)(Handle)>;

/// Turns the status of `call` into an error that names both.
llvm::Error check(cl_int status, llvm::StringRef call);

/// Returns the list that `query(keys..., size, data, sizeOut)` gives, or none.
template <typename T, typename Query, typename... Keys>
std::vector<T> getList(Query query, Keys... keys) {
  size_t size = 0;
  if (query(keys..., 0, nullptr, &size) != CL_SUCCESS)
    return {};
  std::vector<T> list(size / sizeof(T));
  query(keys..., list.size() * sizeof(T), list.data(), nullptr);
  return list;
}

template <typename Query, typename... Keys>
std::string getText(Query query, Keys... keys) {
  std::vector<char> text = getList<char>(query, keys...);
  return llvm::StringRef(text.data(), text.size()).rtrim('\0').trim().str();
}

/// Where the device has shared virtual memory, the buffer lies in that, which
/// gives it an address.
struct OpenCLMemory : Memory {
  using Memory::Memory;
  ~OpenCLMemory() override;

  cl_mem buffer = nullptr;
  char *address = nullptr;
};

inline cl_mem getBuffer(const Memory &memory) {
  return static_cast<const OpenCLMemory &>(memory).buffer;
}

struct OpenCLImage : Image {
  using Image::Image;
  ~OpenCLImage() override;

  /// Only a buffer image has a buffer.
  cl_mem image = nullptr, buffer = nullptr;
};

class OpenCLDevice final : public Device {
public:
  OpenCLDevice(const Loader &cl, cl_platform_id platform, cl_device_id device);
  ~OpenCLDevice() override;

  llvm::Error flush() override;
  llvm::Error read(llvm::ArrayRef<Download> downloads) override;
  llvm::Error write(const Memory &memory, uint64_t offset,
                    llvm::StringRef data) override;
  uint64_t getAddress(const Memory &memory) override;
  llvm::Expected<std::shared_ptr<Image>>
  createImage(const SpvRtImageInfo &info) override;
  llvm::Error writeImage(const Image &image, const void *data) override;
  llvm::Error readImage(const Image &image, void *data) override;
  std::unique_ptr<Program>
  createProgram(std::shared_ptr<const Module> module) override;
  uint64_t getAlignment(const Parameter &parameter) const override;

  /// Returns a property of fixed size, or 0 if the device lacks it.
  template <typename T>
  T get(cl_device_info property) const {
    T value = {};
    cl.clGetDeviceInfo(device, property, sizeof(T), &value, nullptr);
    return value;
  }
  llvm::Expected<cl_sampler> getSampler(const SpvRtSampler &sampler);
  /// Takes the status of a call that queued a command. Waits if many are
  /// queued.
  llvm::Error noteCommand(cl_int status, llvm::StringRef call);

  const Loader cl;
  const cl_platform_id platform; // NOLINT(misc-misplaced-const)
  const cl_device_id device;     // NOLINT(misc-misplaced-const)
  /// 21 for OpenCL 2.1, and at most what the loader has.
  unsigned version = 0;
  /// Such as "1.4", or empty.
  std::string newestSPIRV;
  unsigned pointerBits = 0;
  std::vector<size_t> maxGroupSizes;

  Owned<cl_context> context{nullptr, nullptr};
  Owned<cl_command_queue> queue{nullptr, nullptr};
  /// The buffers that a kernel may reach through their addresses alone, and how
  /// often that set has changed.
  llvm::SetVector<void *> addressed;
  uint64_t addressedRevision = 0;
  /// What was released since the last marker, and may still be in use.
  uint64_t releasedBytes = 0;

private:
  llvm::Error checkFeatures(const Module &module,
                            const EntryPoint &entry) const override;
  llvm::Error open() override;
  llvm::Expected<std::shared_ptr<Memory>>
  allocateMemory(uint64_t size) override;
  llvm::Error copyMemory(const Memory &target, uint64_t targetOffset,
                         const Memory &source, uint64_t sourceOffset,
                         uint64_t size) override;
  llvm::Error fillWords(const Memory &memory, uint64_t offset, uint64_t size,
                        uint32_t word) override;
  llvm::Error wait();

  uint64_t subBufferAlignment = 0;
  /// By their CLK_ constants.
  std::map<uint32_t, Owned<cl_sampler>> samplers;
  /// An event in the queue, and the number of commands that follow it.
  Owned<cl_event> marker{nullptr, nullptr};
  unsigned commandCount = 0;
};

/// Returns the compiler's `target-env` for the device.
std::string getTarget(const OpenCLDevice &device);

} // namespace mlir::spv::rt::opencl

#endif // SPVDIALECT_LIB_RUNTIME_OPENCL_OPENCL_H
