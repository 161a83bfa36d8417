//===- OpenCL.cpp - Builds and launches a kernel --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL.h"
#include "Errors.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv::run;
using namespace mlir::spv::run::opencl;

Error opencl::check(cl_int status, StringRef call) {
  switch (status) {
  case CL_SUCCESS:
    return Error::success();
#define SPV_STATUS(name)                                                       \
  case name:                                                                   \
    return makeError(call + " failed with " #name);
    SPV_STATUS(CL_BUILD_PROGRAM_FAILURE)
    SPV_STATUS(CL_COMPILER_NOT_AVAILABLE)
    SPV_STATUS(CL_DEVICE_NOT_AVAILABLE)
    SPV_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    SPV_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    SPV_STATUS(CL_INVALID_ARG_SIZE)
    SPV_STATUS(CL_INVALID_ARG_VALUE)
    SPV_STATUS(CL_INVALID_BINARY)
    SPV_STATUS(CL_INVALID_BUFFER_SIZE)
    SPV_STATUS(CL_INVALID_GLOBAL_OFFSET)
    SPV_STATUS(CL_INVALID_GLOBAL_WORK_SIZE)
    SPV_STATUS(CL_INVALID_IMAGE_DESCRIPTOR)
    SPV_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    SPV_STATUS(CL_INVALID_IMAGE_SIZE)
    SPV_STATUS(CL_INVALID_KERNEL_ARGS)
    SPV_STATUS(CL_INVALID_KERNEL_NAME)
    SPV_STATUS(CL_INVALID_OPERATION)
    SPV_STATUS(CL_INVALID_VALUE)
    SPV_STATUS(CL_INVALID_WORK_GROUP_SIZE)
    SPV_STATUS(CL_INVALID_WORK_ITEM_SIZE)
    SPV_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    SPV_STATUS(CL_OUT_OF_HOST_MEMORY)
    SPV_STATUS(CL_OUT_OF_RESOURCES)
#undef SPV_STATUS
  default:
    return makeError(call + " failed with status " + Twine(status));
  }
}

/// Checks what drivers report vaguely, or by aborting.
static Error checkLimits(cl_device_id device, const Launch &launch) {
  const Extent &size = launch.grid.groupSize;
  auto maxItems = getDeviceInfo<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  if (SaturatingMultiply(SaturatingMultiply(size[0], size[1]), size[2]) >
      maxItems)
    return makeError("the group size " + formatExtent(size) +
                     " exceeds the device's limit of " + Twine(maxItems) +
                     " work-items");

  auto localLeft = getDeviceInfo<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  for (const Argument &argument : launch.arguments) {
    if (argument.localSize > localLeft)
      return makeError(argument.label + ": the device has only " +
                       Twine(localLeft) + " bytes of workgroup memory left");
    localLeft -= argument.localSize;
  }
  return Error::success();
}

namespace {
/// The objects of one launch, in the order in which they are made.
class Session {
public:
  Session(cl_device_id device, Launch &launch)
      : device(device), launch(launch) {}

  Error open();
  Error buildKernel();
  Error bindArguments();
  /// Returns the kernel's time in nanoseconds.
  Expected<uint64_t> runOnce();
  Error download();

private:
  cl_device_id device;
  Launch &launch;
  Owned<cl_context> context{nullptr, clReleaseContext};
  Owned<cl_command_queue> queue{nullptr, clReleaseCommandQueue};
  Owned<cl_program> program{nullptr, clReleaseProgram};
  Owned<cl_kernel> kernel{nullptr, clReleaseKernel};
  std::vector<DeviceArgument> arguments;
};
} // namespace

Error Session::open() {
  cl_int status = CL_SUCCESS;
  context.reset(
      clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
  if (Error error = check(status, "clCreateContext"))
    return error;
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_PROFILING_ENABLE, 0};
  queue.reset(clCreateCommandQueueWithProperties(context.get(), device,
                                                 properties, &status));
  return check(status, "clCreateCommandQueueWithProperties");
}

Error Session::buildKernel() {
  cl_int status = CL_SUCCESS;
  const std::vector<uint32_t> &words = launch.module.words;
  program.reset(clCreateProgramWithIL(
      context.get(), words.data(), words.size() * sizeof(uint32_t), &status));
  StringRef call = "clCreateProgramWithIL";
  std::string log;
  if (status == CL_SUCCESS) {
    call = "clBuildProgram";
    status = clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr);
    log = getText(clGetProgramBuildInfo, program.get(), device,
                  CL_PROGRAM_BUILD_LOG);
  }
  if (Error error = check(status, call))
    return makeError("the driver refuses this SPIR-V " + launch.module.version +
                     " module: " + toString(std::move(error)) +
                     (log.empty() ? "" : "\n") + log);
  kernel.reset(
      clCreateKernel(program.get(), launch.entry.name.c_str(), &status));
  return check(status, "clCreateKernel");
}

Error Session::bindArguments() {
  for (auto [index, argument] : enumerate(launch.arguments))
    if (Error error = arguments.emplace_back(argument).bind(
            context.get(), kernel.get(), index))
      return locateError(argument.label, std::move(error));
  return Error::success();
}

Expected<uint64_t> Session::runOnce() {
  for (const DeviceArgument &argument : arguments)
    if (Error error = argument.upload(queue.get()))
      return error;

  const Grid &grid = launch.grid;
  std::array<size_t, 3> offset = {}, global = {}, local = {};
  for (unsigned axis = 0; axis < grid.dimensions; ++axis) {
    offset[axis] = grid.offset[axis];
    local[axis] = grid.groupSize[axis];
    global[axis] = grid.groups[axis] * grid.groupSize[axis];
  }
  cl_event event = nullptr;
  if (Error error = check(clEnqueueNDRangeKernel(queue.get(), kernel.get(),
                                                 grid.dimensions, offset.data(),
                                                 global.data(), local.data(), 0,
                                                 nullptr, &event),
                          "clEnqueueNDRangeKernel"))
    return error;
  Owned<cl_event> owner(event, clReleaseEvent);
  if (Error error = check(clWaitForEvents(1, &event), "the kernel"))
    return error;
  // This is what flushes the output of printf.
  if (Error error = check(clFinish(queue.get()), "clFinish"))
    return error;

  cl_ulong start = 0, end = 0;
  for (auto [property, time] : {std::pair(CL_PROFILING_COMMAND_START, &start),
                                std::pair(CL_PROFILING_COMMAND_END, &end)})
    if (Error error = check(clGetEventProfilingInfo(
                                event, property, sizeof(*time), time, nullptr),
                            "clGetEventProfilingInfo"))
      return error;
  return end - start;
}

Error Session::download() {
  for (const DeviceArgument &argument : arguments)
    if (Error error = argument.download(queue.get()))
      return error;
  return Error::success();
}

Expected<std::vector<uint64_t>> opencl::runKernel(cl_device_id device,
                                                  Launch &launch) {
  if (Error error = checkLimits(device, launch))
    return error;
  Session session(device, launch);
  if (Error error = session.open())
    return error;
  if (Error error = session.buildKernel())
    return error;
  if (Error error = session.bindArguments())
    return error;
  std::vector<uint64_t> times;
  while (times.size() < launch.repetitions)
    if (Error error = session.runOnce().moveInto(times.emplace_back()))
      return error;
  if (Error error = session.download())
    return error;
  return times;
}
