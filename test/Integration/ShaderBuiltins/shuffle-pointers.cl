// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %compile-for vulkan < %t.bc && %check-kernel %t.spv %s
// RUN: %compile-for vulkan --buffers=descriptor < %t.bc && %check-kernel %t.spv %s
// RUN: %if opencl %{ %compile-for opencl < %t.bc && %check-kernel %t.spv %s %}

#define SUBGROUP 3
global int *__attribute__((overloadable))
__spirv_GroupNonUniformShuffle(int scope, global int *value, uint lane);

kernel void neighbours(global int *in, global int *out) {
  size_t i = get_global_id(0);
  uint lane = get_sub_group_local_id();
  out[i] = *__spirv_GroupNonUniformShuffle(SUBGROUP, &in[2 * i], lane ^ 1);
}
// PY: _, out = launch("neighbours", np.arange(8, dtype="i4"), np.zeros(4, "i4"), group_size=4)
// PY: expect(out, [2, 0, 6, 4])
