// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-for %subgroup-target
// RUN: %check-kernel %t.spv %s
// lavapipe's subgroups are as wide as its vectors.
// RUN: env LP_NATIVE_VECTOR_WIDTH=128 %check-kernel %t.spv %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void sub_groups(global const int *in, global int *out) {
  int id = get_local_id(0), x = in[id];
  uint size = get_sub_group_size();
  out += 12 * id;
  out[0] = get_sub_group_id();
  out[1] = get_sub_group_local_id();
  out[2] = size;
  out[3] = sub_group_reduce_add(x);
  out[4] = sub_group_scan_inclusive_max((float)x);
  out[5] = sub_group_scan_exclusive_add((long)x);
  out[6] = sub_group_broadcast(x, size - 1);
  out[7] = sub_group_any(x > 50) + 2 * sub_group_all(x > -50);
  out[8] = sub_group_ballot_bit_count(sub_group_ballot(x > 0));
  out[9] = x > 0 ? sub_group_non_uniform_reduce_min(x) : 0;
  out[10] = sub_group_clustered_rotate(x, 1, 2);
  out[11] = work_group_reduce_max(x);
}
// PY: x = np.random.default_rng(0).integers(-99, 99, 22, "i4")
// PY: _, out = launch("sub_groups", x, np.zeros((x.size, 12), "i4"), group_size=x.size)
// PY: for group in set(out[:, 0]):
// PY:   ids = np.flatnonzero(out[:, 0] == group)
// PY:   ids = ids[np.argsort(out[ids, 1])]
// PY:   v = x[ids]
// PY:   wanted = [group, np.arange(v.size), v.size, v.sum(), np.maximum.accumulate(v), v.cumsum() - v,
// PY:             v[-1], (v > 50).any() + 2 * (v > -50).all(), (v > 0).sum(),
// PY:             np.where(v > 0, v[v > 0].min(initial=99), 0), v[np.arange(v.size) ^ 1], x.max()]
// PY:   for got, want in zip(out[ids].T, wanted):
// PY:     expect(got, want)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void types(global double *out) {
  int id = get_local_id(0);
  out += 5 * id;
  out[0] = work_group_reduce_add(id + 0x1p-40);
  out[1] = work_group_scan_inclusive_add((half)id);
  out[2] = work_group_scan_exclusive_min((float)id);
  out[3] = sub_group_reduce_min((char)-id);
  out[4] = sub_group_broadcast((float8)id, 2).s7;
}
// PY: expect(launch("types", np.zeros((4, 5)), group_size=4)[0].T,
// PY:        [[6 + 2**-38] * 4, [0, 1, 3, 6], [np.inf, 0, 0, 0], [-3] * 4, [2] * 4])
