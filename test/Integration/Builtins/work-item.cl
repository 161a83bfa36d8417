// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check
// RUN: %if vulkan %{ %clang-cl -cl-std=CL2.0 -O0 %s -o - | spv-compile --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

// Each dimension is asked for at run time, the fourth too.
kernel void grid(global ulong *out, uint dimensions) {
  if (get_global_linear_id() != 6 * 2 - 1)
    return;
  for (uint d = 0; d < dimensions; ++d) {
    ulong8 row = {get_global_id(d),   get_local_id(d),   get_group_id(d),
                  get_global_size(d), get_local_size(d), get_num_groups(d),
                  get_global_offset(d), get_work_dim()};
    vstore8(row, d, out);
  }
  out[32] = get_local_linear_id() + 100 * get_global_size(7);
}
// PY: (out,) = launch("grid", np.zeros(33, "u8"), "i32=4",
// PY:                 groups=(2, 1), group_size=(3, 2), offset=(10, 20))
// PY: expect(out[:32].reshape(4, 8), [[15, 2, 1, 6, 3, 2, 10, 2], [21, 1, 0, 2, 2, 1, 20, 2],
// PY:                                 [0, 0, 0, 1, 1, 1, 0, 2], [0, 0, 0, 1, 1, 1, 0, 2]])
// PY: expect(out[32], 105)
