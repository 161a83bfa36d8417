//===- Device.cpp - Finds and opens OpenCL's devices ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL/IsolateDrivers.h"
#include "OpenCL/OpenCL.h"
#include "llvm/ADT/StringExtras.h"

#include <dlfcn.h>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::opencl;

Error opencl::check(cl_int status, StringRef call) {
  switch (status) {
  case CL_SUCCESS:
    return Error::success();
#define SPV_STATUS(name, kind)                                                 \
  case name:                                                                   \
    return makeError(call + " failed with " #name, SpvRtError##kind);
    SPV_STATUS(CL_BUILD_PROGRAM_FAILURE, Driver)
    SPV_STATUS(CL_COMPILER_NOT_AVAILABLE, Unsupported)
    SPV_STATUS(CL_DEVICE_NOT_AVAILABLE, Unsupported)
    SPV_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, DeviceLost)
    SPV_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED, Unsupported)
    SPV_STATUS(CL_INVALID_ARG_SIZE, Invalid)
    SPV_STATUS(CL_INVALID_ARG_VALUE, Invalid)
    SPV_STATUS(CL_INVALID_BINARY, Invalid)
    SPV_STATUS(CL_INVALID_BUFFER_SIZE, OutOfMemory)
    SPV_STATUS(CL_INVALID_COMMAND_QUEUE, DeviceLost)
    SPV_STATUS(CL_INVALID_GLOBAL_OFFSET, Unsupported)
    SPV_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, Unsupported)
    SPV_STATUS(CL_INVALID_IMAGE_DESCRIPTOR, Unsupported)
    SPV_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, Unsupported)
    SPV_STATUS(CL_INVALID_IMAGE_SIZE, Unsupported)
    SPV_STATUS(CL_INVALID_KERNEL_ARGS, Invalid)
    SPV_STATUS(CL_INVALID_KERNEL_NAME, Driver)
    SPV_STATUS(CL_INVALID_OPERATION, Unsupported)
    SPV_STATUS(CL_INVALID_VALUE, Invalid)
    SPV_STATUS(CL_INVALID_WORK_GROUP_SIZE, Unsupported)
    SPV_STATUS(CL_INVALID_WORK_ITEM_SIZE, Unsupported)
    SPV_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory)
    SPV_STATUS(CL_OUT_OF_HOST_MEMORY, OutOfMemory)
    SPV_STATUS(CL_OUT_OF_RESOURCES, OutOfMemory)
#undef SPV_STATUS
  default:
    return makeError(call + " failed with status " + Twine(status),
                     SpvRtErrorDriver);
  }
}

OpenCLDevice::OpenCLDevice(const Loader &cl, cl_platform_id platform,
                           cl_device_id device)
    : cl(cl), platform(platform), device(device) {
  // The text is "OpenCL 2.1 ...".
  std::string text = getText(cl.clGetDeviceInfo, device, CL_DEVICE_VERSION);
  if (text.size() >= 10 && isDigit(text[7]) && isDigit(text[9]))
    version = (text[7] - '0') * 10 + (text[9] - '0');
  if (!cl.isRecent)
    version = std::min(version, 12U);
  std::string languages =
      getText(cl.clGetDeviceInfo, device, CL_DEVICE_IL_VERSION);
  for (StringRef language : split(languages, ' '))
    if (language.consume_front("SPIR-V_") && language > newestSPIRV)
      newestSPIRV = language.str();
  pointerBits = get<cl_uint>(CL_DEVICE_ADDRESS_BITS);
  maxGroupSizes = getList<size_t>(cl.clGetDeviceInfo, device,
                                  CL_DEVICE_MAX_WORK_ITEM_SIZES);
  maxGroupSizes.resize(3, 1);
  subBufferAlignment =
      std::max<cl_uint>(get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 16);

  info.api = SpvRtApiOpenCL;
  info.isCPU = get<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
  info.hasAddresses =
      version >= 20 &&
      (get<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) &
       CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  info.maxGroupSize = get<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  info.maxLocalSize = get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  info.maxBufferSize =
      alignDown(get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), 16);
  std::string deviceName = getText(cl.clGetDeviceInfo, device, CL_DEVICE_NAME);
  setTexts(
      deviceName,
      deviceName + " (OpenCL, " +
          getText(cl.clGetPlatformInfo, platform, CL_PLATFORM_NAME) + ", " +
          (newestSPIRV.empty() ? "no SPIR-V" : "SPIR-V up to " + newestSPIRV) +
          ")",
      newestSPIRV.empty() ? "" : getTarget(*this));
}

OpenCLDevice::~OpenCLDevice() {
  // Some drivers go on working after the last release, even while the process
  // exits.
  if (queue)
    cl.clFinish(queue.get());
}

Error OpenCLDevice::checkFeatures(const Module &module,
                                  const EntryPoint &) const {
  if (newestSPIRV.empty())
    return makeUnsupported("its driver takes no SPIR-V");
  if (pointerBits != module.pointerBits)
    return makeUnsupported("its pointers have " + Twine(pointerBits) +
                           " bits and the module's have " +
                           Twine(module.pointerBits));
  return Error::success();
}

Error OpenCLDevice::open() {
  cl_int status = CL_SUCCESS;
  context = {cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status),
             cl.clReleaseContext};
  if (Error error = check(status, "clCreateContext"))
    return error;
  queue = {cl.clCreateCommandQueue(context.get(), device,
                                   CL_QUEUE_PROFILING_ENABLE, &status),
           cl.clReleaseCommandQueue};
  return check(status, "clCreateCommandQueue");
}

/// OpenCL has no status for a lost device, but queued work that failed leaves
/// all later results in doubt.
static Error checkWait(cl_int status) {
  if (Error error = check(status, "the queued work"))
    return makeError(toString(std::move(error)), SpvRtErrorDeviceLost);
  return Error::success();
}

Error OpenCLDevice::flush() {
  return check(cl.clFlush(queue.get()), "clFlush");
}

Error OpenCLDevice::wait() {
  marker.reset();
  commandCount = releasedBytes = 0;
  // This is also what flushes the output of printf.
  return checkWait(cl.clFinish(queue.get()));
}

Error OpenCLDevice::noteCommand(cl_int status, StringRef call) {
  if (Error error = check(status, call))
    return error;
  if (++commandCount < 256 && releasedBytes < (64 << 20))
    return flush();
  commandCount = releasedBytes = 0;
  if (cl_event event = marker.get())
    if (Error error = checkWait(cl.clWaitForEvents(1, &event)))
      return error;
  cl_event event = nullptr;
  status = cl.clEnqueueMarkerWithWaitList(queue.get(), 0, nullptr, &event);
  marker = {event, cl.clReleaseEvent};
  return status == CL_SUCCESS ? flush()
                              : check(status, "clEnqueueMarkerWithWaitList");
}

static Error openLoader(Loader &cl) {
  isolateOpenCLDrivers();
  // The loader stays, since drivers leave threads and exit handlers behind.
  void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return makeUnsupported(
        "cannot open the OpenCL loader (Debian: ocl-icd-libopencl1): " +
        StringRef(dlerror()));
  bool isComplete = true;
#define SPV_LOAD(name)                                                         \
  cl.name = reinterpret_cast<decltype(cl.name)>(dlsym(library, #name));        \
  isComplete &= cl.name != nullptr;
  SPV_OPENCL_1_2_FUNCTIONS(SPV_LOAD)
  if (!isComplete)
    return makeUnsupported("the OpenCL loader is older than OpenCL 1.2");
  SPV_OPENCL_2_1_FUNCTIONS(SPV_LOAD)
#undef SPV_LOAD
  cl.isRecent = isComplete;
  return Error::success();
}

/// Turns off two optimizations that PoCL 7.1 gets wrong, for which it has no
/// other switch. PoCL is about to change the environment too, so the host's
/// threads run no new risk.
static void avoidPoCLFaults() {
  // It would repeat a load rather than keep its value, and see a later store.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);
  // Its code for groups that are one work-item wide can run a statement twice.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", /*overwrite=*/0);
}

Expected<DeviceList> rt::findOpenCLDevices() {
  Loader cl;
  if (Error error = openLoader(cl))
    return error;
  // Having no platform, or no device on one, is reported as an error.
  cl_uint count = 0;
  if (cl.clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS)
    count = 0;
  DeviceList devices, processors;
  std::vector<cl_platform_id> platforms(count);
  cl.clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (getText(cl.clGetPlatformInfo, platform, CL_PLATFORM_NAME) ==
        "Portable Computing Language")
      avoidPoCLFaults();
    if (cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) !=
        CL_SUCCESS)
      continue;
    std::vector<cl_device_id> ids(count);
    cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
    for (cl_device_id id : ids) {
      auto device = std::make_shared<OpenCLDevice>(cl, platform, id);
      (device->info.isCPU ? processors : devices).push_back(device);
    }
  }
  append_range(devices, processors);
  if (devices.empty())
    return makeUnsupported(
        "found no OpenCL device; install a driver that takes SPIR-V, such as "
        "conda-forge's pocl-cpu, and set OCL_ICD_VENDORS to its "
        "etc/OpenCL/vendors folder");
  return devices;
}
