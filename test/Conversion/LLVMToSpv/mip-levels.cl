// In a valid kernel, a write to an image has no level of detail.
//
// REQUIRES: clang, spirv-tools
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc -DLEVEL=0
// RUN: spv-compile %t.bc --validate -o - | spirv-dis | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc -DLEVEL=level
// RUN: not spv-compile %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=ERROR

#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable

// CHECK: OpImageWrite %{{[^ ]+}} %{{[^ ]+}} %{{[^ ]+$}}
// ERROR: error: a valid kernel reaches a mip level other than 0 only through a sampler
kernel void fill(write_only image2d_t image, int level, float4 colour) {
  write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), LEVEL, colour);
}
