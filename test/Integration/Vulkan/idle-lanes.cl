// The lanes that hold no work-item do not cut a loop short. With a step of 0,
// which is what such a lane would load, the first loop never ends.
//
// REQUIRES: clang
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// PY: for size in (1, 5, 12, 16):
// PY:     steps = np.full(size, 10, np.uint32)
// PY:     _, sums = launch("walk", steps, np.zeros(size, np.uint32), group_size=size)
// PY:     expect(sums, [(10 ^ 20 ^ 30) + 285] * size)
kernel void walk(global const uint *steps, global uint *sums) {
  uint step = steps[get_global_id(0)], sum = 0;
  for (uint at = 0; at < 35; at += step)
    sum ^= at;
  for (uint at = 0; at < 100; at += step)
    sum += at / step * (at / step);
  sums[get_global_id(0)] = sum;
}
