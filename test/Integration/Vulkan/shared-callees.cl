// REQUIRES: clang
// RUN: %clang-cl -cl-std=CL2.0 -O2 -g %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --verify-each --validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not="{{OpFunction }}" --implicit-check-not=DontInline
// RUN: %check-kernel %t.spv %s
// RUN: spv-compile %t.bc --target-env=vulkan --buffers=address -g --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// The kernels, and one copy of `stir` each for the small variables of all
// kernels, the indexed array, the buffer and the workgroup's tile.
// CHECK-COUNT-7: {{OpFunction }}

// PY: def stir(state, key):
// PY:     for i in range(96):
// PY:         x = (state[i % 4] + key[(i + 1) % 4] * (2 * i + 3)) % 2**32
// PY:         state[(i + 1) % 4] ^= (x + (x >> 7)) % 2**32
// PY: def stirred(state, *keys):
// PY:     state = list(state)
// PY:     for key in keys:
// PY:         stir(state, key)
// PY:     return state
// PY: x = np.arange(1, 9, dtype="u4")
// PY: low, high = x[:4].tolist(), x[4:].tolist()
// PY: a = stirred(low, high)
// PY: expect(launch("pair", x), [np.array(a + stirred(high, a), "u4")])
// PY: expect(launch("indexed", x, np.uint32(4)), [np.array(stirred(low, high, high) + stirred(high, high), "u4")])
// PY: expect(launch("shared", x), [np.array(stirred(low, high, high, high, high) + high, "u4")])

__attribute__((noinline)) static void stir(uint *state, const uint *key) {
#pragma unroll
  for (uint i = 0; i < 96; ++i) {
    uint x = state[i % 4] + key[(i + 1) % 4] * (2 * i + 3);
    state[(i + 1) % 4] ^= x + (x >> 7);
  }
}

kernel void pair(global uint *x) {
  uint a[4] = {x[0], x[1], x[2], x[3]}, b[4] = {x[4], x[5], x[6], x[7]};
  stir(a, b);
  stir(b, a);
  x[0] = a[0], x[1] = a[1], x[2] = a[2], x[3] = a[3];
  x[4] = b[0], x[5] = b[1], x[6] = b[2], x[7] = b[3];
}

kernel void indexed(global uint *x, uint at) {
  uint all[8], key[4] = {x[4], x[5], x[6], x[7]};
  for (int i = 0; i < 8; ++i)
    all[i] = x[i];
  stir(all, key);
  stir(all + at, key);
  stir(all + at - 4, key);
  for (int i = 0; i < 8; ++i)
    x[i] = all[i];
}

kernel void shared(global uint *x) {
  local uint tile[4];
  uint key[4] = {x[4], x[5], x[6], x[7]};
  stir(x, key);
  stir(x, key);
  for (int i = 0; i < 4; ++i)
    tile[i] = x[i];
  stir(tile, key);
  stir(tile, key);
  for (int i = 0; i < 4; ++i)
    x[i] = tile[i];
}
