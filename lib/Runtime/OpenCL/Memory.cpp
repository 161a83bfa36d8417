//===- Memory.cpp - Buffers, images and samplers on OpenCL ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL/OpenCL.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::opencl;

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

OpenCLMemory::~OpenCLMemory() {
  auto &owner = static_cast<OpenCLDevice &>(*device);
  std::lock_guard lock(owner.mutex);
  owner.releasedBytes += size;
  if (buffer)
    owner.cl.clReleaseMemObject(buffer);
  if (void *pointer = address) {
    owner.addressedRevision += owner.addressed.remove(pointer);
    owner.defer(owner.noteCommand(
        owner.cl.clEnqueueSVMFree(owner.queue.get(), 1, &pointer, nullptr,
                                  nullptr, 0, nullptr, nullptr),
        "clEnqueueSVMFree"));
  }
}

Expected<std::shared_ptr<Memory>> OpenCLDevice::allocateMemory(uint64_t size) {
  auto memory = std::make_shared<OpenCLMemory>(shared_from_this(), size);
  // OpenCL has no empty buffers, and a kernel may reach a byte through the
  // vector around it.
  size = alignTo(std::max<uint64_t>(size, 1), 16);
  cl_mem_flags flags = CL_MEM_READ_WRITE;
  if (info.hasAddresses) {
    memory->address =
        static_cast<char *>(cl.clSVMAlloc(context.get(), flags, size, 0));
    if (!memory->address)
      return makeError("clSVMAlloc failed", SpvRtErrorOutOfMemory);
    flags |= CL_MEM_USE_HOST_PTR;
  }
  cl_int status = CL_SUCCESS;
  memory->buffer =
      cl.clCreateBuffer(context.get(), flags, size, memory->address, &status);
  if (Error error = check(status, "clCreateBuffer"))
    return error;
  return memory;
}

uint64_t OpenCLDevice::getAddress(const Memory &memory) {
  char *address = static_cast<const OpenCLMemory &>(memory).address;
  addressedRevision += addressed.insert(address);
  return reinterpret_cast<uintptr_t>(address);
}

uint64_t OpenCLDevice::getAlignment(const Parameter &parameter) const {
  if (!info.hasAddresses)
    return subBufferAlignment;
  // The ABI promises a memref this much. A pointer is the caller's matter.
  return parameter.slot.array ? 16 : 1;
}

Error OpenCLDevice::write(const Memory &memory, uint64_t offset,
                          StringRef data) {
  if (data.empty())
    return Error::success();
  return check(cl.clEnqueueWriteBuffer(queue.get(), getBuffer(memory), CL_TRUE,
                                       offset, data.size(), data.data(), 0,
                                       nullptr, nullptr),
               "the copy to the device");
}

Error OpenCLDevice::read(ArrayRef<Download> downloads) {
  cl_int status = CL_SUCCESS;
  for (const auto &[memory, offset, size, data] : downloads)
    if (size && status == CL_SUCCESS)
      status = cl.clEnqueueReadBuffer(queue.get(), getBuffer(*memory), CL_FALSE,
                                      offset, size, data, 0, nullptr, nullptr);
  if (Error error = wait())
    return error;
  return check(status, "the copy from the device");
}

Error OpenCLDevice::copyMemory(const Memory &target, uint64_t targetOffset,
                               const Memory &source, uint64_t sourceOffset,
                               uint64_t size) {
  return noteCommand(cl.clEnqueueCopyBuffer(
                         queue.get(), getBuffer(source), getBuffer(target),
                         sourceOffset, targetOffset, size, 0, nullptr, nullptr),
                     "clEnqueueCopyBuffer");
}

Error OpenCLDevice::fillWords(const Memory &memory, uint64_t offset,
                              uint64_t size, uint32_t word) {
  return noteCommand(cl.clEnqueueFillBuffer(queue.get(), getBuffer(memory),
                                            &word, sizeof(word), offset, size,
                                            0, nullptr, nullptr),
                     "clEnqueueFillBuffer");
}

//===----------------------------------------------------------------------===//
// Images and samplers
//===----------------------------------------------------------------------===//

OpenCLImage::~OpenCLImage() {
  auto &owner = static_cast<OpenCLDevice &>(*device);
  std::lock_guard lock(owner.mutex);
  owner.releasedBytes += getImageSize(info);
  for (cl_mem object : {image, buffer})
    if (object)
      owner.cl.clReleaseMemObject(object);
}

static cl_mem_object_type getObjectType(const SpvRtImageInfo &info) {
  if (info.isBuffer)
    return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (info.dimensions == 1)
    return info.layers ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
  if (info.dimensions == 2)
    return info.layers ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
  return CL_MEM_OBJECT_IMAGE3D;
}

Expected<std::shared_ptr<Image>>
OpenCLDevice::createImage(const SpvRtImageInfo &wanted) {
  if (getImageSize(wanted) > info.maxBufferSize)
    return makeError("the device's images hold at most " +
                         Twine(info.maxBufferSize) + " bytes",
                     SpvRtErrorOutOfMemory);
  auto image = std::make_shared<OpenCLImage>(shared_from_this(), wanted);
  cl_int status = CL_SUCCESS;
  if (wanted.isBuffer)
    image->buffer = cl.clCreateBuffer(context.get(), CL_MEM_READ_WRITE,
                                      getImageSize(wanted), nullptr, &status);
  if (Error error = check(status, "clCreateBuffer"))
    return error;
  cl_image_format format = {getChannelOrder(wanted), getChannelType(wanted)};
  cl_image_desc description = {};
  description.image_type = getObjectType(wanted);
  description.image_width = wanted.size[0];
  if (wanted.dimensions >= 2)
    description.image_height = wanted.size[1];
  if (wanted.dimensions == 3)
    description.image_depth = wanted.size[2];
  description.image_array_size = wanted.layers;
  description.buffer = image->buffer;
  image->image = cl.clCreateImage(context.get(), CL_MEM_READ_WRITE, &format,
                                  &description, nullptr, &status);
  if (Error error = check(status, "clCreateImage"))
    return error;
  return image;
}

static std::array<size_t, 3> getRegion(const Image &image) {
  std::array<size_t, 3> region = {};
  copy(getImageExtent(image.info), region.begin());
  return region;
}

static constexpr size_t origin[3] = {0, 0, 0};

Error OpenCLDevice::writeImage(const Image &any, const void *data) {
  const auto &image = static_cast<const OpenCLImage &>(any);
  return check(image.buffer
                   ? cl.clEnqueueWriteBuffer(queue.get(), image.buffer, CL_TRUE,
                                             0, getImageSize(image.info), data,
                                             0, nullptr, nullptr)
                   : cl.clEnqueueWriteImage(queue.get(), image.image, CL_TRUE,
                                            origin, getRegion(image).data(), 0,
                                            0, data, 0, nullptr, nullptr),
               "the copy to the device");
}

Error OpenCLDevice::readImage(const Image &any, void *data) {
  const auto &image = static_cast<const OpenCLImage &>(any);
  if (Error error = wait())
    return error;
  return check(image.buffer
                   ? cl.clEnqueueReadBuffer(queue.get(), image.buffer, CL_TRUE,
                                            0, getImageSize(image.info), data,
                                            0, nullptr, nullptr)
                   : cl.clEnqueueReadImage(queue.get(), image.image, CL_TRUE,
                                           origin, getRegion(image).data(), 0,
                                           0, data, 0, nullptr, nullptr),
               "the copy from the device");
}

static cl_addressing_mode getAddressingMode(SpvRtAddressing addressing) {
  switch (addressing) {
  case SpvRtAddressingNone:
    break;
  case SpvRtAddressingClampToEdge:
    return CL_ADDRESS_CLAMP_TO_EDGE;
  case SpvRtAddressingClamp:
    return CL_ADDRESS_CLAMP;
  case SpvRtAddressingRepeat:
    return CL_ADDRESS_REPEAT;
  case SpvRtAddressingMirroredRepeat:
    return CL_ADDRESS_MIRRORED_REPEAT;
  }
  return CL_ADDRESS_NONE;
}

Expected<cl_sampler> OpenCLDevice::getSampler(const SpvRtSampler &sampler) {
  Owned<cl_sampler> &handle =
      samplers
          .try_emplace(getSamplerBits(sampler), nullptr, cl.clReleaseSampler)
          .first->second;
  cl_int status = CL_SUCCESS;
  if (!handle)
    handle.reset(cl.clCreateSampler(
        context.get(), sampler.isNormalized,
        getAddressingMode(sampler.addressing),
        sampler.isLinear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status));
  if (Error error = check(status, "clCreateSampler"))
    return error;
  return handle.get();
}
