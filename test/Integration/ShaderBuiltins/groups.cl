// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-for vulkan
// RUN: %check-kernel %t.spv %s
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-for vulkan1.1
// RUN: %check-kernel %t.spv %s

kernel void collectives(global const int *in, global long *out) {
  int id = get_local_linear_id(), x = in[id];
  out += 8 * id;
  out[0] = work_group_reduce_add(x);
  out[1] = work_group_scan_exclusive_add(x);
  out[2] = work_group_scan_inclusive_max((uint)x);
  out[3] = work_group_scan_exclusive_min(x);
  out[4] = work_group_reduce_add((long)x << 32);
  out[5] = work_group_reduce_min((float)x);
  out[6] = work_group_broadcast(x, 2, get_local_size(1) - 1);
  out[7] = work_group_any(x == in[1]) + 2 * work_group_all(x != in[2]);
}
// A partial subgroup, and more work-items than take one turn.
// PY: for width, height in [(3, 1), (61, 5)]:
// PY:   x = np.random.default_rng(width).integers(-999, 999, width * height, "i4")
// PY:   _, out = launch("collectives", x, np.zeros((x.size, 8), "i8"),
// PY:                   groups=(1, 1), group_size=(width, height))
// PY:   total = int(x.sum())
// PY:   wanted = [total, x.cumsum() - x, np.maximum.accumulate(x.view("u4")),
// PY:             [2**31 - 1, *np.minimum.accumulate(x)[:-1]], total << 32, x.min(), x[2 - width], 1]
// PY:   for got, want in zip(out.T, wanted):
// PY:     expect(got, want)

kernel void copies(global const int2 *in, global int2 *out, global const char *text,
                   global char *spread, local char *letters) {
  local int2 tile[7];
  event_t events[2];
  events[0] = async_work_group_strided_copy(tile, in, 7, 2, 0);
  events[1] = async_work_group_copy(letters, text, 5, 0);
  wait_group_events(2, events);
  event_t both = async_work_group_copy(out, tile, 7, 0);
  both = async_work_group_strided_copy(spread, letters, 5, 3, both);
  wait_group_events(1, &both);
}
// PY: data = np.arange(28, dtype="i4").reshape(14, 2)
// PY: _, out, _, spread = launch("copies", data, np.zeros((7, 2), "i4"), np.int8([1, 2, 3, 4, 5]),
// PY:                            np.zeros((5, 3), "i1"), local(5), group_size=3)
// PY: expect(out, data[::2])
// PY: expect(spread, [[i, 0, 0] for i in range(1, 6)])
