// Two groups each store a flag and then load the other's. With sequential
// consistency they never both see 0.
//
// REQUIRES: clang
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// PY: for use_fence in 0, 1:
// PY:     rounds = 10000
// PY:     gates, flags = np.zeros(rounds, np.int32), np.zeros(64 * rounds, np.int32)
// PY:     seen = np.full((rounds, 2), -1, np.int32)
// PY:     seen = launch("store_then_load", gates, flags, seen, np.int32(rounds), np.int32(use_fence), groups=2)[2]
// PY:     expect(seen.max(1), [1] * rounds)
kernel void store_then_load(global atomic_int *gates, global atomic_int *flags,
                            global int *seen, int rounds, int use_fence) {
  int me = get_group_id(0);
  for (int round = 0; round < rounds; ++round) {
    // Start together, as far as a bounded wait can.
    atomic_fetch_add(gates + round, 1);
    for (int wait = 0; wait < 3 && atomic_load(gates + round) < 2; ++wait)
      ;
    global atomic_int *mine = flags + 64 * round + 32 * me;
    global atomic_int *other = flags + 64 * round + 32 * !me;
    if (use_fence) {
      atomic_store_explicit(mine, 1, memory_order_relaxed);
      atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst,
                             memory_scope_device);
      seen[2 * round + me] = atomic_load_explicit(other, memory_order_relaxed);
    } else {
      atomic_store(mine, 1);
      seen[2 * round + me] = atomic_load(other);
    }
  }
}
