// A trap ends its work-item from any depth of calls, and its group goes on.
//
// REQUIRES: clang, opencl, numpy
// DEFINE: %{run} = --validate -o %t.spv 2>&1 | count 0 && %check-kernel %t.spv %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: spv-compile %t.bc %{run}
// RUN: %if vulkan %{ spv-compile %t.bc --target-env=vulkan %{run} %}
// RUN: %clang-cl -cl-std=CL2.0 -O0 -g %s -o %t.bc
// RUN: spv-compile %t.bc -O0 -g %{run}
// RUN: %if vulkan %{ spv-compile %t.bc --target-env=vulkan1.1 %{run} %}

__attribute__((noinline)) int checked(int x) {
  if (x < 0)
    __builtin_trap();
  return x;
}

__attribute__((noinline)) static int doubled(int x) { return 2 * checked(x); }

// PY: x = np.array([-1, 1, 2, -3, 4, 5, 6, -7], np.int32)
// PY: alive = x >= 0
// PY: def run(name, *more, x=x):
// PY:     fault = r"work-item \d,0,0 trapped" if min(x) < 0 else None
// PY:     y = np.full(8, -9, np.int32)
// PY:     return launch(name, x, y, *more, group_size=8, fault=fault)[1]
// PY: expect(run("nested"), np.where(alive, 2 * x + 1, -9))
kernel void nested(global int *x, global int *y) {
  y[get_global_id(0)] = doubled(x[get_global_id(0)]) + 1;
}

// PY: expect(run("calls_kernel"), np.where(alive, 2 * x + 2, -9))
kernel void calls_kernel(global int *x, global int *y) {
  nested(x, y);
  ++y[get_global_id(0)];
}

__attribute__((noinline)) static int rotate(local int *ring, int value) {
  int i = get_local_id(0);
  ring[i] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = ring[(i + 1) % 8];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

// Only work-items that have not trapped know how often the loops turn.
// PY: want = np.where(alive, x, 0)
// PY: for _ in range(0 + 1 + 2):
// PY:     want = np.where(alive, want + np.roll(want, -1), 0)
// PY: expect(run("loops", np.int32([3])), np.where(alive, want, -9))
// PY: expect(run("loops", np.int32([2**31 - 1]), x=-np.ones_like(x)), [-9] * 8)
kernel void loops(global int *x, global int *y, global int *count) {
  local int ring[8];
  int i = get_local_id(0);
  ring[i] = 0;
  int value = checked(x[i]), turns = *count;
  for (int outer = 0; outer < turns; ++outer)
    for (int inner = 0; inner < outer; ++inner)
      value += rotate(ring, value);
  y[i] = value;
}

// PY: expect(run("reductions"), np.where(alive, 18 + 100 + 1000 * np.cumsum(alive) + 10000, -9))
kernel void reductions(global int *x, global int *y) {
  int i = get_local_id(0), value = checked(x[i]);
  y[i] = work_group_reduce_add(value) + 100 * work_group_reduce_min(value) +
         1000 * work_group_scan_inclusive_add(1) +
         10000 * work_group_all(value > 0);
}

// The others cannot tell those that trapped whom to listen to, so all end.
// PY: expect(run("broadcast"), [-9] * 8)
// PY: expect(run("broadcast", x=abs(x)), [2] * 8)
kernel void broadcast(global int *x, global int *y) {
  int i = get_local_id(0), value = checked(x[i]);
  y[i] = work_group_broadcast(value, (size_t)x[2]);
}

// The first work-item would have ended the loop.
// PY: expect(run("waits"), [-9] * 8)
// PY: expect(run("waits", x=abs(x)), [3] * 8)
kernel void waits(global int *x, global int *y) {
  local int done;
  int i = get_local_id(0), turns = 0;
  done = 0;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (++turns == 3 && i == 0)
      done = checked(x[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (!done);
  y[i] = turns;
}
