// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | spv-compile --target-env=opencl1.2 -o %t.spv
// RUN: spirv-val %t.spv && %check-kernel %t.spv %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | spv-compile --target-env=opencl1.2 -o %t.spv
// RUN: spirv-val %t.spv && %check-kernel %t.spv %s

// The target has no generic pointers, so these carry a tag.
typedef struct {
  int *cells;
  int step;
} Cursor;

__attribute__((noinline)) void advance(Cursor *cursor) {
  vstore2(vload2(0, cursor->cells) + cursor->step, 0, cursor->cells);
  cursor->cells[2] = 100 * (to_global(cursor->cells) != 0) +
                     10 * (to_local(cursor->cells) != 0) +
                     (to_private(cursor->cells) != 0);
}

kernel void each_space(global int *out, local int *shared) {
  int own[3] = {5, 6, 0};
  shared[0] = 3;
  shared[1] = 4;
  int *all[] = {out, shared, own};
  for (int i = 0; i < 3; ++i) {
    Cursor cursor = {all[i], 10 * (i + 1)};
    advance(&cursor);
  }
  for (int i = 0; i < 3; ++i) {
    out[3 + i] = shared[i];
    out[6 + i] = own[i];
  }
}
// PY: out, = launch("each_space", np.arange(1, 10, dtype="i4"), local(12), group_size=1)
// PY: expect(out, [11, 12, 100, 23, 24, 10, 35, 36, 1])
