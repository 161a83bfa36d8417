// By default PoCL repeats these loads, or a part of these loops, unless the
// runtime keeps it from that.
//
// REQUIRES: clang, opencl, numpy
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --validate -o %t.spv
// RUN: env -u POCL_PREGION_VALUE_REMAT -u POCL_WORK_GROUP_SPECIALIZATION POCL_KERNEL_CACHE=0 %check-kernel %t.spv %s

// PY: x = np.arange(32, dtype=np.int32)
// PY: expect(launch("in_buffer", x, group_size=32)[0], x + 1)
kernel void in_buffer(global int *x) {
  size_t me = get_local_id(0);
  int old = x[me];
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[31 - me] = 100;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[me] = old + 1;
}

// PY: expect(launch("in_group", x, group_size=32)[0], 131 - x)
kernel void in_group(global int *x) {
  local int shared[32];
  int me = get_local_id(0);
  shared[me] = me;
  barrier(CLK_LOCAL_MEM_FENCE);
  int old = shared[31 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[me] = 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  x[me] = old + shared[me ^ 1];
}

// PY: got = launch("in_loop", np.tile(x, 2), np.int32(2), group_size=32)[0]
// PY: expect(got[32:], 17 * x + 28)
kernel void in_loop(global int *x, int turns) {
  size_t me = get_local_id(0);
  int old = x[me];
  x[me] = 7;
#pragma nounroll
  for (int turn = 0; turn < turns; ++turn)
    x[32 + me] = x[32 + me] * 3 + x[me + (turn & 1) * 32] + old;
}

// The digits 1, 2, 2, 0, 1 and 2 make 464 in base 3.
// PY: expect(launch("in_narrow_group", x[:1], np.int32(3), group_size=1)[0], [464])
kernel void in_narrow_group(global int *x, int end) {
  for (int digit = 1; digit < end; ++digit)
    *x = *x * 3 + digit;
  for (int digit = 2; digit < end; ++digit)
    *x = *x * 3 + digit;
  for (int digit = 0; digit < end; ++digit)
    *x = *x * 3 + digit;
}
