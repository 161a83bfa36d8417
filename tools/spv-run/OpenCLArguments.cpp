//===- OpenCLArguments.cpp - Buffers, images and samplers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "OpenCL.h"

using namespace llvm;
using namespace mlir::spv::run;
using namespace mlir::spv::run::opencl;

static cl_mem_object_type getObjectType(const ImageType &type) {
  if (type.isBuffer)
    return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (type.dimensions == 1)
    return type.isArray ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
  if (type.dimensions == 2)
    return type.isArray ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
  return CL_MEM_OBJECT_IMAGE3D;
}

static cl_addressing_mode getAddressingMode(Sampler::Addressing addressing) {
  switch (addressing) {
  case Sampler::Addressing::None:
    break;
  case Sampler::Addressing::ClampToEdge:
    return CL_ADDRESS_CLAMP_TO_EDGE;
  case Sampler::Addressing::Clamp:
    return CL_ADDRESS_CLAMP;
  case Sampler::Addressing::Repeat:
    return CL_ADDRESS_REPEAT;
  case Sampler::Addressing::MirroredRepeat:
    return CL_ADDRESS_MIRRORED_REPEAT;
  }
  return CL_ADDRESS_NONE;
}

static std::array<size_t, 3> getRegion(const Argument &argument) {
  std::array<size_t, 3> region = {};
  copy(argument.imageSize, region.begin());
  return region;
}

static constexpr size_t origin[3] = {0, 0, 0};

Error DeviceArgument::createBuffer(cl_context context, const NpyArray &array) {
  // OpenCL has no empty buffers.
  size_t size = std::max<size_t>(array.data.size(), 1);
  cl_int status = CL_SUCCESS;
  buffer.reset(
      clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status));
  return check(status, "clCreateBuffer");
}

Error DeviceArgument::createImage(cl_context context, const NpyArray &array) {
  cl_image_format format = {argument.channelOrder, argument.channelType};
  const ImageType &type = argument.image;
  if (type.isBuffer)
    if (Error error = createBuffer(context, array))
      return error;
  cl_image_desc description = {};
  description.image_type = getObjectType(type);
  description.image_width = argument.imageSize[0];
  if (type.dimensions >= 2)
    description.image_height = argument.imageSize[1];
  if (type.dimensions == 3)
    description.image_depth = argument.imageSize[2];
  if (type.isArray)
    description.image_array_size = argument.imageSize[type.dimensions];
  description.buffer = buffer.get();
  cl_int status = CL_SUCCESS;
  image.reset(clCreateImage(context, CL_MEM_READ_WRITE, &format, &description,
                            nullptr, &status));
  return check(status, "clCreateImage");
}

Error DeviceArgument::createSampler(cl_context context) {
  const Sampler &wanted = argument.sampler;
  cl_filter_mode filter =
      wanted.isLinear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
  const cl_sampler_properties properties[] = {
      CL_SAMPLER_NORMALIZED_COORDS,
      wanted.isNormalized,
      CL_SAMPLER_ADDRESSING_MODE,
      getAddressingMode(wanted.addressing),
      CL_SAMPLER_FILTER_MODE,
      filter,
      0};
  cl_int status = CL_SUCCESS;
  sampler.reset(clCreateSamplerWithProperties(context, properties, &status));
  return check(status, "clCreateSamplerWithProperties");
}

Error DeviceArgument::bind(cl_context context, cl_kernel kernel,
                           cl_uint index) {
  auto set = [&](size_t size, const void *value) {
    return check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
  };
  auto setHandle = [&](void *handle) {
    return set(sizeof(handle), static_cast<const void *>(&handle));
  };
  switch (argument.kind) {
  case ArgumentKind::Value:
    return set(argument.bytes.size(), argument.bytes.data());
  case ArgumentKind::Local:
    return set(argument.localSize, nullptr);
  case ArgumentKind::Sampler:
    if (Error error = createSampler(context))
      return error;
    return setHandle(sampler.get());
  case ArgumentKind::Buffer:
  case ArgumentKind::Image:
    break;
  }
  if (!argument.array)
    return setHandle(nullptr);
  if (Error error = argument.kind == ArgumentKind::Image
                        ? createImage(context, *argument.array)
                        : createBuffer(context, *argument.array))
    return error;
  return setHandle(image ? image.get() : buffer.get());
}

Error DeviceArgument::upload(cl_command_queue queue) const {
  if (!argument.array || argument.array->data.empty())
    return Error::success();
  const std::string &data = argument.array->data;
  cl_int status =
      buffer
          ? clEnqueueWriteBuffer(queue, buffer.get(), CL_TRUE, 0, data.size(),
                                 data.data(), 0, nullptr, nullptr)
          : clEnqueueWriteImage(queue, image.get(), CL_TRUE, origin,
                                getRegion(argument).data(), 0, 0, data.data(),
                                0, nullptr, nullptr);
  return locateError(argument.label, check(status, "the copy to the device"));
}

Error DeviceArgument::download(cl_command_queue queue) const {
  if (argument.outputPath.empty() || argument.kind == ArgumentKind::Value ||
      !argument.array || argument.array->data.empty())
    return Error::success();
  std::string &data = argument.array->data;
  cl_int status =
      buffer ? clEnqueueReadBuffer(queue, buffer.get(), CL_TRUE, 0, data.size(),
                                   data.data(), 0, nullptr, nullptr)
             : clEnqueueReadImage(queue, image.get(), CL_TRUE, origin,
                                  getRegion(argument).data(), 0, 0, data.data(),
                                  0, nullptr, nullptr);
  return locateError(argument.label, check(status, "the copy from the device"));
}
