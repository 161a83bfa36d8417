//===- Program.cpp - Builds and launches kernels --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "OpenCL/OpenCL.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::opencl;

namespace {
struct Kernel {
  Owned<cl_kernel> handle{nullptr, nullptr};
  /// The most work-items in a group, and its own bytes of workgroup memory.
  size_t maxGroupSize = 0;
  cl_ulong localSize = 0;
  /// The revision of the device's addressed buffers that it knows.
  uint64_t addressedRevision = 0;
};

class OpenCLProgram final : public Program {
public:
  OpenCLProgram(OpenCLDevice &owner, std::shared_ptr<const Module> module)
      : Program(owner.shared_from_this(), std::move(module)), owner(owner),
        cl(owner.cl) {}

private:
  Error build() override;
  Error checkLimits(const Launch &launch) override;
  Error dispatch(Launch &launch) override;

  Expected<Kernel &> getDriverKernel(const EntryPoint &entry);
  Error checkSubgroups(const Kernel &kernel, const Launch &launch) const;
  /// A view may need an object of its own, which goes into `views`.
  Error setArgument(cl_kernel kernel, cl_uint index, const Slot &slot,
                    std::vector<Owned<cl_mem>> &views);
  Error readTime(cl_event event, uint64_t &nanoseconds);

  OpenCLDevice &owner;
  const Loader &cl;
  Owned<cl_program> program{nullptr, nullptr};
  std::map<const EntryPoint *, Kernel> kernels;
};
} // namespace

std::unique_ptr<Program>
OpenCLDevice::createProgram(std::shared_ptr<const Module> module) {
  return std::make_unique<OpenCLProgram>(*this, std::move(module));
}

Error OpenCLProgram::build() {
  auto create = cl.clCreateProgramWithIL;
  if (owner.version < 21)
    create = reinterpret_cast<decltype(create)>(
        cl.clGetExtensionFunctionAddressForPlatform(
            owner.platform, "clCreateProgramWithILKHR"));
  if (!create)
    return makeUnsupported("the driver takes no SPIR-V");
  cl_int status = CL_SUCCESS;
  program = {create(owner.context.get(), words.data(),
                    words.size() * sizeof(uint32_t), &status),
             cl.clReleaseProgram};
  StringRef call = "clCreateProgramWithIL";
  std::string log;
  if (status == CL_SUCCESS) {
    call = "clBuildProgram";
    status = cl.clBuildProgram(program.get(), 1, &owner.device, "", nullptr,
                               nullptr);
    log = getText(cl.clGetProgramBuildInfo, program.get(), owner.device,
                  CL_PROGRAM_BUILD_LOG);
  }
  if (Error error = check(status, call))
    return makeError("the driver refuses this SPIR-V " + module->version +
                         " module: " + toString(std::move(error)) +
                         (log.empty() ? "" : "\n") + log,
                     SpvRtErrorDriver);
  return Error::success();
}

Expected<Kernel &> OpenCLProgram::getDriverKernel(const EntryPoint &entry) {
  Kernel &kernel = kernels[&entry];
  if (kernel.handle)
    return kernel;
  const std::string &name =
      entry.mayFault ? entry.kernel->checkedEntry : entry.name;
  cl_int status = CL_SUCCESS;
  kernel.handle = {cl.clCreateKernel(program.get(), name.c_str(), &status),
                   cl.clReleaseKernel};
  if (Error error = check(status, "clCreateKernel"))
    return error;
  kernel.maxGroupSize = owner.info.maxGroupSize;
  cl.clGetKernelWorkGroupInfo(kernel.handle.get(), owner.device,
                              CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
                              &kernel.maxGroupSize, nullptr);
  cl.clGetKernelWorkGroupInfo(kernel.handle.get(), owner.device,
                              CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                              &kernel.localSize, nullptr);
  return kernel;
}

Error OpenCLProgram::checkSubgroups(const Kernel &kernel,
                                    const Launch &launch) const {
  uint32_t least =
      launch.entry.kernel ? launch.entry.kernel->minSubgroupSize : 0;
  if (least <= 1 || owner.version < 21)
    return Error::success();
  std::array<size_t, 3> local = {};
  copy(launch.grid.groupSize, local.begin());
  size_t lanes = 0;
  if (Error error =
          check(cl.clGetKernelSubGroupInfo(
                    kernel.handle.get(), owner.device,
                    CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(local),
                    local.data(), sizeof(lanes), &lanes, nullptr),
                "clGetKernelSubGroupInfo"))
    return error;
  // A subgroup that is the whole group is as good as a larger one.
  if (lanes >= std::min<uint64_t>(least, product_of(launch.grid.groupSize)))
    return Error::success();
  return makeUnsupported(
      "the kernel needs subgroups of at least " + Twine(least) +
      " for its clusters, and this launch's have " + Twine(lanes));
}

/// Checks what drivers report vaguely, or by aborting.
Error OpenCLProgram::checkLimits(const Launch &launch) {
  Expected<Kernel &> kernel = getDriverKernel(launch.entry);
  if (!kernel)
    return kernel.takeError();
  const Grid &grid = launch.grid;
  const Extent &size = grid.groupSize;
  if (SaturatingMultiply(SaturatingMultiply(size[0], size[1]), size[2]) >
      kernel->maxGroupSize)
    return makeUnsupported("the group size " + formatExtent(size) +
                           " exceeds the device's limit of " +
                           Twine(kernel->maxGroupSize) + " work-items");
  ArrayRef<size_t> most = owner.maxGroupSizes;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (size[axis] > most[axis])
      return makeUnsupported("the group size " + formatExtent(size) +
                             " exceeds the device's limit of " +
                             formatExtent({most[0], most[1], most[2]}));
    if (!isUIntN(owner.pointerBits,
                 grid.groups[axis] * size[axis] + grid.offset[axis]))
      return makeUnsupported("the device's global ids have only " +
                             Twine(owner.pointerBits) + " bits");
  }

  uint64_t localLeft = owner.info.maxLocalSize;
  if (kernel->localSize > localLeft)
    return makeUnsupported("the kernel needs " + Twine(kernel->localSize) +
                           " bytes of workgroup memory, and the device has " +
                           Twine(localLeft));
  localLeft -= kernel->localSize;
  for (const Slot &slot : launch.slots) {
    if (slot.parameter->kind != SpvRtParameterLocal)
      continue;
    if (slot.size > localLeft)
      return makeUnsupported(slot.getLabel() + ": the device has only " +
                             Twine(localLeft) +
                             " bytes of workgroup memory left");
    localLeft -= slot.size;
  }
  return checkSubgroups(*kernel, launch);
}

static Error setHandle(const Loader &cl, cl_kernel kernel, cl_uint index,
                       void *handle) {
  return check(cl.clSetKernelArg(kernel, index, sizeof(handle),
                                 static_cast<const void *>(&handle)),
               "clSetKernelArg");
}

Error OpenCLProgram::setArgument(cl_kernel kernel, cl_uint index,
                                 const Slot &slot,
                                 std::vector<Owned<cl_mem>> &views) {
  auto setBytes = [&](size_t size, const void *value) {
    return check(cl.clSetKernelArg(kernel, index, size, value),
                 "clSetKernelArg");
  };
  switch (slot.parameter->kind) {
  case SpvRtParameterValue:
    return setBytes(slot.bytes.size(), slot.bytes.data());
  case SpvRtParameterLocal:
    return setBytes(slot.size, nullptr);
  case SpvRtParameterSampler: {
    Expected<cl_sampler> sampler = owner.getSampler(slot.given->sampler);
    return sampler ? setHandle(cl, kernel, index, *sampler)
                   : sampler.takeError();
  }
  case SpvRtParameterImage:
    return setHandle(cl, kernel, index,
                     static_cast<const OpenCLImage *>(slot.image)->image);
  default:
    break;
  }
  const auto *memory = static_cast<const OpenCLMemory *>(slot.memory);
  if (memory && memory->address && slot.offset)
    return check(cl.clSetKernelArgSVMPointer(kernel, index,
                                             memory->address + slot.offset),
                 "clSetKernelArgSVMPointer");
  // An empty view has no object of its own, and the kernel cannot use it.
  if (!memory || slot.offset == 0 || slot.size == 0)
    return setHandle(cl, kernel, index, memory ? memory->buffer : nullptr);
  cl_buffer_region region = {slot.offset, slot.size};
  cl_int status = CL_SUCCESS;
  views.emplace_back(cl.clCreateSubBuffer(memory->buffer, CL_MEM_READ_WRITE,
                                          CL_BUFFER_CREATE_TYPE_REGION, &region,
                                          &status),
                     cl.clReleaseMemObject);
  if (Error error = check(status, "clCreateSubBuffer"))
    return error;
  return setHandle(cl, kernel, index, views.back().get());
}

Error OpenCLProgram::readTime(cl_event event, uint64_t &nanoseconds) {
  if (Error error = owner.read({}))
    return error;
  cl_ulong start = 0, end = 0;
  for (auto [property, time] : {std::pair(CL_PROFILING_COMMAND_START, &start),
                                std::pair(CL_PROFILING_COMMAND_END, &end)})
    if (Error error = check(cl.clGetEventProfilingInfo(
                                event, property, sizeof(*time), time, nullptr),
                            "clGetEventProfilingInfo"))
      return error;
  nanoseconds = end - start;
  return Error::success();
}

Error OpenCLProgram::dispatch(Launch &launch) {
  Kernel &kernel = kernels.at(&launch.entry);
  cl_kernel handle = kernel.handle.get();
  std::vector<Owned<cl_mem>> views;
  for (auto [index, slot] : enumerate(launch.slots))
    if (Error error = setArgument(handle, index, slot, views))
      return locateError(slot.getLabel(), std::move(error));
  if (launch.entry.mayFault)
    if (Error error =
            setHandle(cl, handle, launch.slots.size(), getBuffer(*faultStatus)))
      return error;
  if (kernel.addressedRevision != owner.addressedRevision) {
    // Many drivers refuse an empty list, but a new kernel has none.
    if (owner.addressed.empty()) {
      kernel = {};
      Expected<Kernel &> fresh = getDriverKernel(launch.entry);
      if (!fresh)
        return fresh.takeError();
      fresh->addressedRevision = owner.addressedRevision;
      return dispatch(launch);
    }
    ArrayRef<void *> pointers = owner.addressed.getArrayRef();
    if (Error error = check(
            cl.clSetKernelExecInfo(handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                   pointers.size() * sizeof(void *),
                                   static_cast<const void *>(pointers.data())),
            "clSetKernelExecInfo"))
      return error;
    kernel.addressedRevision = owner.addressedRevision;
  }

  const Grid &grid = launch.grid;
  std::array<size_t, 3> offset = {}, global = {}, local = {};
  for (unsigned axis = 0; axis < grid.dimensions; ++axis) {
    offset[axis] = grid.offset[axis];
    local[axis] = grid.groupSize[axis];
    global[axis] = grid.groups[axis] * grid.groupSize[axis];
  }
  cl_event event = nullptr;
  cl_int status = cl.clEnqueueNDRangeKernel(
      owner.queue.get(), handle, grid.dimensions, offset.data(), global.data(),
      local.data(), 0, nullptr, launch.nanoseconds ? &event : nullptr);
  Owned<cl_event> timed(event, cl.clReleaseEvent);
  if (Error error = owner.noteCommand(status, "clEnqueueNDRangeKernel"))
    return error;
  return event ? readTime(event, *launch.nanoseconds) : Error::success();
}
