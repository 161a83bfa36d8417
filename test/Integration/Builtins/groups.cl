// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

kernel void collectives(global int *out) {
  int id = get_local_id(0);
  out += 5 * id;
  out[0] = work_group_reduce_add(id);
  out[1] = work_group_scan_exclusive_add(id);
  out[2] = work_group_reduce_max((uint)(id - 1));
  out[3] = work_group_broadcast(id * 10, 2);
  out[4] = work_group_any(id == 3) + 2 * work_group_all(id);
}
// PY: expect(launch("collectives", np.zeros((4, 5), "i4"), group_size=4)[0],
// PY:        [[6, before, -1, 20, 1] for before in (0, 0, 1, 3)])

kernel void copy(global const int2 *in, global int2 *out) {
  local int2 tile[4];
  event_t event = async_work_group_strided_copy(tile, in, 4, 2, 0);
  wait_group_events(1, &event);
  event = async_work_group_copy(out, tile, 4, 0);
  wait_group_events(1, &event);
}
// PY: data = np.arange(16, dtype="i4").reshape(8, 2)
// PY: expect(launch("copy", data, np.zeros((4, 2), "i4"), group_size=2)[1], data[::2])
