// RUN: %clang-hip --offload-arch=gfx1100 -O2 %s -o %t.ll
// RUN: %run-both

#define DEVICE __attribute__((device, noinline))
#define KERNEL extern "C" __attribute__((global))
#define IN(space) __attribute__((address_space(space)))
#define AMD(name) __builtin_amdgcn_##name
typedef int Int4 __attribute__((ext_vector_type(4)));
typedef _Float16 Half2 __attribute__((ext_vector_type(2)));

// Each member has four bytes.
struct Short {
  IN(3) int *shared;
  int between;
  IN(5) int *own;
};
DEVICE int sum(const Short *s) {
  return (s->shared ? *s->shared : 0) + s->between + *s->own;
}
struct Large {
  int values[40];
};

// PY: data = np.arange(100, 112, dtype="i4")
// PY: got, after = launch("memory", np.zeros((8, 10), "i4"), data,
// PY:                     np.arange(40, dtype="i4").tobytes(), np.int32(24),
// PY:                     groups=(1, 1, 3), group_size=8)
// PY: for t in range(8):
// PY:     seen = [100 + i if i < 6 else 0 for i in range(t, t + 4)]
// PY:     expect(got[t], [8, 3, [8, 1, 1][t % 3], 5 * t, 1000 + 3 * t + (7 - t) * (t & 1),
// PY:                     *seen, 0])
// PY: expect(after, [*range(100, 108), 108 + 3 * 2, -1, 110, 111])
KERNEL void memory(int (*all)[10], int *data, Large large, int bytes) {
  __attribute__((shared)) int tile[8];
  int t = AMD(workitem_id_x)(), own = 3 * t, *out = all[t];
  tile[t] = t;
  AMD(fence)(__ATOMIC_RELEASE, "workgroup");
  AMD(s_barrier)();
  AMD(fence)(__ATOMIC_ACQUIRE, "workgroup");
  out[0] = AMD(workgroup_size_x)();
  out[1] = AMD(grid_size_z)();
  out[2] = ((IN(4) short *)AMD(implicitarg_ptr)())[6 + t % 3];
  out[3] = large.values[5 * t];
  Short s = {t & 1 ? (IN(3) int *)&tile[7 - t] : nullptr, 1000, (IN(5) int *)&own};
  out[4] = sum(&s);
  Int4 loaded = AMD(raw_buffer_load_b128)(
      AMD(make_buffer_rsrc)(data, 0, bytes, 0), 4 * t, 0, 0);
  for (int i = 0; i < 4; ++i)
    out[5 + i] = loaded[i];
  auto tail = AMD(make_buffer_rsrc)(data + 8, 0, 4, 0);
  AMD(raw_buffer_store_b32)(-1, tail, 4 * t, 4, 0);
  AMD(raw_ptr_buffer_atomic_add_i32)(2, tail, 4 * t, 0, 0);
}

// PY: words = np.array([0x8203F0A1, 0x7F80FF02, 0x0D0C0905, 5, 7], "u4")
// PY: floats = np.array([2.75, -0.125, 1.9999, 70000], "f4")
// PY: _, _, i, f = launch("numbers", words, floats, np.zeros(13, "u4"), np.zeros(9, "f4"),
// PY:                     group_size=1)
// PY: a, b = words[:1].view("u1").astype(int), words[1:2].view("u1").astype(int)
// PY: sa, sb = words[:1].view("i1").astype(int), words[1:2].view("i1").astype(int)
// PY: expect(i, np.array([
// PY:     0xFF0000F0, 0xA17F80FF, 0x05, 0x8203F0A1 >> 7 & 31, -1, a @ b + 5, sa @ b + 5,
// PY:     abs(a - b).sum() + 5, 0x8042F751, 2, 2, 0x7BFF3FFF, 0xF0007FFF]).astype("u4"))
// PY: expect(f, [1 / 2.75, 2.75 ** -0.5, 2 ** 2.75, np.log2(2.75), -1, 0.875, 2.75 / 4,
// PY:            1.9999, 2.75 ** 2 + 0.125 ** 2 + 70000], rtol=1e-4)
KERNEL void numbers(const unsigned *w, const float *x, unsigned *i, float *f) {
  *i++ = AMD(perm)(w[0], w[1], w[2]);
  *i++ = AMD(alignbyte)(w[0], w[1], w[3]);
  *i++ = AMD(ubfe)(w[0], w[3], w[4]);
  *i++ = AMD(ubfe)(w[0], w[4], w[3]);
  *i++ = AMD(sbfe)(w[1], 8, w[3]);
  *i++ = AMD(udot4)(w[0], w[1], w[3], true);
  *i++ = AMD(sudot4)(true, w[0], false, w[1], w[3], false);
  *i++ = AMD(sad_u8)(w[0], w[1], w[3]);
  *i++ = AMD(lerp)(w[0], w[1], w[3] << 16 & 0x10000);
  *i++ = AMD(frexp_expf)(x[0]);
  *i++ = 2 * AMD(classf)(x[1], 1 << (w[3] - 2)) + AMD(classf)(x[0], 8);
  *i++ = __builtin_bit_cast(unsigned, AMD(cvt_pkrtz)(x[2], x[3]));
  *i++ = __builtin_bit_cast(unsigned, AMD(cvt_pknorm_i16)(x[0], x[1]));
  *f++ = AMD(rcpf)(x[0]);
  *f++ = AMD(rsqf)(x[0]);
  *f++ = AMD(exp2f)(x[0]);
  *f++ = AMD(logf)(x[0]);
  *f++ = AMD(sinf)(x[0]);
  *f++ = AMD(fractf)(x[1]);
  *f++ = AMD(frexp_mantf)(x[0]);
  *f++ = AMD(fmed3f)(x[0], x[1], x[2]);
  Half2 pair = {(_Float16)x[0], (_Float16)x[1]};
  *f++ = AMD(fdot2)(pair, pair, x[3], false);
}
