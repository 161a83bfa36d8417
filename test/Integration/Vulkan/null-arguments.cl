// No driver may load through a null argument in a branch that nothing takes.
//
// REQUIRES: clang
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --buffers=address --validate -o %t.spv 2>&1 | count 0
// RUN: %check-kernel %t.spv %s

// PY: y = np.zeros(1, np.int32)
// PY: expect(launch("tested", "null", y)[-1], [7])
// PY: expect(launch("tested", np.int32([3]), y)[-1], [3])
kernel void tested(global int *x, global int *y) { *y = x ? *x : 7; }

// PY: expect(launch("counted", "null", y, np.int32(0))[-1], [0])
// PY: expect(launch("counted", np.int32([3]), y, np.int32(1))[-1], [1])
kernel void counted(global int *x, global int *y, int count) {
  if (count > 0 && *x) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    *y = 1;
  }
}
