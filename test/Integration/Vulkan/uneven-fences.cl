// Subgroups run different numbers of fences, and all of them finish.
//
// REQUIRES: clang
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// PY: sums, seen = launch("count", np.zeros(2, np.int32), np.zeros(64, np.int32), group_size=64)
// PY: expect(sums, [64 * 65 // 2] * 2)
// PY: expect(seen, [64 * 65 // 2] * 64)
kernel void count(global atomic_int *sums, global int *seen) {
  int me = get_global_id(0);
  for (int turn = 0; turn <= me; ++turn) {
    atomic_fetch_add(sums, 1);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    atomic_fetch_add_explicit(sums + 1, 1, memory_order_relaxed);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  seen[me] = atomic_load(sums);
}
