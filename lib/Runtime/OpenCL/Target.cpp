//===- Target.cpp - Describes a device to the compiler --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/reference/targets.md gives the spelling. The target starts from OpenCL
// 1.2, since version 3.0 made all that 2.0 added optional again.
//
//===----------------------------------------------------------------------===//

#include "OpenCL/OpenCL.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::opencl;

namespace {
/// What a device must list, and what a module may then use.
struct Grant {
  StringLiteral needs, changes;
};
} // namespace

// As the OpenCL SPIR-V Environment Specification has them.
// clang-format off
#define SPV_FLOAT_ATOMICS(bits) \
  {"__opencl_c_ext_fp" #bits "_global_atomic_add __opencl_c_ext_fp" #bits "_local_atomic_add", \
   "+AtomicFloat" #bits "AddEXT"}, \
  {"__opencl_c_ext_fp" #bits "_global_atomic_min_max __opencl_c_ext_fp" #bits "_local_atomic_min_max", \
   "+AtomicFloat" #bits "MinMaxEXT"}
static constexpr Grant grants[] = {
    {"cl_khr_fp16", "+Float16"},
    {"cl_khr_fp64", "+Float64"},
    {"cl_khr_int64_base_atomics cl_khr_int64_extended_atomics", "+Int64Atomics"},
    SPV_FLOAT_ATOMICS(16), SPV_FLOAT_ATOMICS(32), SPV_FLOAT_ATOMICS(64),
    {"__opencl_c_generic_address_space", "+GenericPointer"},
    {"__opencl_c_images", "+ImageBasic+LiteralSampler+Image1D+ImageBuffer"},
    {"__opencl_c_images __opencl_c_read_write_images", "+ImageReadWrite"},
    {"cl_khr_mipmap_image cl_khr_mipmap_image_writes", "+ImageMipmap"},
    {"__opencl_c_work_group_collective_functions", "+Groups"},
    {"cl_khr_subgroups", "+Groups"},
    {"cl_intel_required_subgroup_size", "+SubgroupDispatch"},
    {"cl_intel_subgroups", "+SPV_INTEL_subgroups"},
    {"cl_khr_subgroup_non_uniform_vote", "+GroupNonUniformVote"},
    {"cl_khr_subgroup_ballot", "+GroupNonUniformBallot"},
    {"cl_khr_subgroup_non_uniform_arithmetic", "+GroupNonUniformArithmetic"},
    {"cl_khr_subgroup_shuffle", "+GroupNonUniformShuffle"},
    {"cl_khr_subgroup_shuffle_relative", "+GroupNonUniformShuffleRelative"},
    {"cl_khr_subgroup_clustered_reduce", "+GroupNonUniformClustered"},
    {"cl_khr_subgroup_rotate", "+GroupNonUniformRotateKHR"},
    {"cl_khr_work_group_uniform_arithmetic", "+GroupUniformArithmeticKHR"},
    {"cl_khr_integer_dot_product", "+DotProduct+DotProductInput4x8BitPacked"},
    {"__opencl_c_integer_dot_product_input_4x8bit", "+DotProductInput4x8Bit"},
    {"cl_khr_extended_bit_ops", "+BitInstructions"},
    {"cl_khr_expect_assume", "+ExpectAssumeKHR"},
    {"cl_khr_kernel_clock", "+ShaderClockKHR"},
    {"cl_intel_bfloat16_conversions", "+BFloat16ConversionINTEL"},
    {"cl_khr_spirv_no_integer_wrap_decoration", "+SPV_KHR_no_integer_wrap_decoration"},
};
#undef SPV_FLOAT_ATOMICS
// clang-format on

/// The extensions, and the optional features under OpenCL C 3.0's names.
static StringSet<> getOffers(const OpenCLDevice &device) {
  auto query = device.cl.clGetDeviceInfo;
  StringSet<> offers;
  std::string extensions = getText(query, device.device, CL_DEVICE_EXTENSIONS);
  for (StringRef name : split(extensions, ' '))
    offers.insert(name);
  if (device.get<cl_bool>(CL_DEVICE_IMAGE_SUPPORT))
    offers.insert("__opencl_c_images");
  if (device.version >= 30)
    for (const cl_name_version &feature : getList<cl_name_version>(
             query, device.device, CL_DEVICE_OPENCL_C_FEATURES))
      offers.insert(feature.name);
  else if (device.version >= 20)
    for (StringRef name :
         {"__opencl_c_generic_address_space", "__opencl_c_read_write_images",
          "__opencl_c_work_group_collective_functions"})
      offers.insert(name);
  return offers;
}

std::string opencl::getTarget(const OpenCLDevice &device) {
  StringSet<> offers = getOffers(device);
  SmallSetVector<StringRef, 32> changes;
  for (const Grant &grant : grants)
    if (all_of(split(grant.needs, ' '),
               [&](StringRef need) { return offers.contains(need); }))
      changes.insert(grant.changes);
  std::string target = "opencl1.2+spv" +
                       std::min<std::string>(device.newestSPIRV, "1.6") +
                       join(changes, "");
  target +=
      "+maxComputeWorkGroupInvocations=" + utostr(device.info.maxGroupSize);
  for (auto [axis, size] : zip(StringRef("XYZ"), device.maxGroupSizes))
    target +=
        "+maxComputeWorkGroupSize" + std::string(1, axis) + "=" + utostr(size);
  return target +
         "+maxComputeSharedMemorySize=" + utostr(device.info.maxLocalSize);
}
