// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// Whatever the size of a sub-group, these follow from it.
kernel void sub_groups(global uint *out) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  out += 3 * get_global_id(0);
  out[0] = sub_group_reduce_add(2u) - 2 * size;
  out[1] = sub_group_scan_inclusive_add(1u) - lane;
  out[2] = sub_group_broadcast(lane + 2, 0);
}
// PY: expect(launch("sub_groups", np.full((8, 3), 9, "u4"), group_size=8)[0], [[0, 1, 2]] * 8)
