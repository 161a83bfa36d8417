// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %compile-for vulkan < %t.bc && %check-kernel %t.spv %s
// Without ballots, the lanes are counted in workgroup memory.
// RUN: %compile-for vulkan1.1 < %t.bc && %check-kernel %t.spv %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

__attribute__((noinline)) static uint size_in_callee(void) {
  return get_sub_group_size();
}

// The count is that of the whole subgroup, even where only some lanes ask.
kernel void sizes(global uint *out) {
  size_t id = get_local_linear_id();
  out += 4 * id;
  out[0] = get_sub_group_id();
  out[1] = get_sub_group_size();
  out[3] = get_num_sub_groups();
  if (id % 3 == 0)
    out[2] = size_in_callee();
}
// Mesa 22 makes a subgroup of each row, so the last shapes have over 128.
// PY: for shape in [(1,), (21,), (4, 3), (7, 2), (11, 2, 3), (2, 150), (1, 1024)]:
// PY:     out, = launch("sizes", np.zeros((np.prod(shape), 4), "u4"), group_size=shape, groups=[1] * len(shape))
// PY:     lanes = np.bincount(out[:, 0])[out[:, 0]]
// PY:     expect(out[:, 1], lanes)
// PY:     expect(out[::3, 2], lanes[::3])
// PY:     expect(np.unique(out[:, 0]), range(out[-1, 3]))
