// A barrier orders only the images that the module marks.
//
// REQUIRES: clang, spirv-tools
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc -DFENCE=CLK_IMAGE_MEM_FENCE
// RUN: spv-compile %t.bc --target-env=vulkan --validate -o - | spirv-dis | FileCheck %s --check-prefix=MODEL
// RUN: spv-compile %t.bc --target-env=vulkan1.1 --validate -o - | spirv-dis | FileCheck %s --check-prefix=GLSL
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc -DFENCE=CLK_LOCAL_MEM_FENCE
// RUN: spv-compile %t.bc --target-env=vulkan --validate -o - | spirv-dis | not grep -E 'Coherent|NonPrivateTexel'

// GLSL:  OpDecorate %[[IMAGE:.*]] Coherent
// GLSL:  %[[IMAGE]] = OpVariable %{{.*}} UniformConstant
// MODEL: OpImageWrite {{.*}} NonPrivateTexel
// MODEL: OpImageRead {{.*}} NonPrivateTexel
kernel void mirror(read_write image2d_t image, write_only image2d_t result) {
  int2 place = (int2)(get_local_id(0), get_local_id(1));
  write_imagei(image, place, (int4)place.x);
  work_group_barrier(FENCE);
  write_imagei(result, place, read_imagei(image, place.yx));
}
