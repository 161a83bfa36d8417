// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check
// RUN: %if vulkan %{ %clang-cl -cl-std=CL2.0 -O0 %s -o - | spv-compile --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

kernel void relaxed(global int *s, global uint *u) {
  int id = get_global_id(0);
  atomic_add(&s[0], id);
  atomic_min(&s[1], id - 5);
  atomic_max(u, (uint)(id - 5));
  atomic_dec(&s[2]);
  atomic_cmpxchg(&s[3], 7, 9);
}
// PY: s, u = launch("relaxed", np.int32([0, 0, 0, 7]), np.zeros(1, "u4"), groups=8, group_size=8)
// PY: expect(s, [2016, -5, -64, 9])
// PY: expect(u, 2**32 - 1)

kernel void ordered(global atomic_int *n, global atomic_float *f, int order) {
  atomic_fetch_add_explicit(&n[0], 2, order, memory_scope_device);
  int seen = atomic_load(&n[1]);
  while (!atomic_compare_exchange_weak(&n[1], &seen, seen + 3)) {
  }
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release,
                         memory_scope_device);
  atomic_store(f, 1.5f);
}
// PY: n, f = launch("ordered", np.zeros(2, "i4"), np.zeros(1, "f4"), "i32=4", groups=8, group_size=8)
// PY: expect(n, [128, 192])
// PY: expect(f, 1.5)

kernel void reverse(global int *data) {
  local int tile[16];
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[15 - get_local_id(0)];
}
// PY: data = np.arange(1024, dtype="i4").reshape(64, 16)
// PY: expect(launch("reverse", data, groups=64, group_size=16)[0], data[:, ::-1])
