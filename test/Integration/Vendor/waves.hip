// The expected values restate the pseudocode of AMD's manuals.
// RUN: %clang-hip --offload-arch=gfx90a -O2 %s -o %t.ll
// RUN: %run-both

#define KERNEL extern "C" __attribute__((global))
#define AMD(name) __builtin_amdgcn_##name
template <typename T, int N>
using Vector = T __attribute__((ext_vector_type(N)));

// PY: [got] = launch("lanes", np.full((64, 14), -9, "i4"), group_size=64)
// PY: active = [l for l in range(64) if l % 5]
// PY: read = lambda l, missing: 100 + l if l in active else missing
// PY: for l in active:
// PY:     row, column = l & ~15, l & 15
// PY:     senders = [s for s in active if s // 2 == l]
// PY:     expect(got[l], [
// PY:         l, active.index(l), 101, 141, read(7 * l % 64, 0),
// PY:         read(max(senders), 0) if senders else 0,
// PY:         read(l ^ 1, -1),
// PY:         read(l - 3, 0) if column >= 3 else 0,
// PY:         read(row | (column - 2) % 16, -1) if column // 4 != 1 else -1,
// PY:         read(row - 1, -1) if l // 16 in (1, 3) else -1,
// PY:         read(l + 1, -1), read(l ^ 16, 0), read(l & ~3 | 3 - l % 4, 0),
// PY:         sum(active) + 100 * len(active)])
KERNEL void lanes(int (*all)[14]) {
  int l = AMD(workitem_id_x)(), v = 100 + l, *out = all[l];
  if (l % 5 == 0)
    return;
  unsigned long active = AMD(ballot_w64)(true);
  *out++ = AMD(mbcnt_hi)(-1, AMD(mbcnt_lo)(-1, 0));
  *out++ = AMD(mbcnt_hi)(active >> 32, AMD(mbcnt_lo)(active, 0));
  *out++ = AMD(readfirstlane)(v);
  *out++ = AMD(readlane)(v, 41);
  *out++ = AMD(ds_bpermute)(28 * l, v);
  *out++ = AMD(ds_permute)(l / 2 * 4, v);
  *out++ = AMD(update_dpp)(-1, v, /*quad_perm:1,0,3,2*/ 0xB1, 15, 15, false);
  *out++ = AMD(update_dpp)(-1, v, /*row_shr:3*/ 0x113, 15, 15, true);
  *out++ = AMD(update_dpp)(-1, v, /*row_ror:2*/ 0x122, 15, 13, false);
  *out++ = AMD(update_dpp)(-1, v, /*row_bcast15*/ 0x142, 10, 15, false);
  *out++ = AMD(update_dpp)(-1, v, /*wave_shl*/ 0x130, 15, 15, false);
  *out++ = AMD(ds_swizzle)(v, /*xor 16*/ 0x401F);
  *out++ = AMD(ds_swizzle)(v, /*quad 3,2,1,0*/ 0x801B);
  *out++ = AMD(wave_reduce_add_u32)(v, 0);
}

// PY: rng = np.random.default_rng(1)
// PY: a, b = rng.integers(-8, 8, (2, 32, 8)).astype("f2")
// PY: _, _, wide, small = launch("products", a, b, np.zeros((32, 32), "f4"),
// PY:                            np.zeros((16, 16), "f4"), group_size=64)
// PY: a, b = a.astype("f4"), b.astype("f4")
// PY: expect(wide, a @ b.T + 0.5)
// PY: expect(small, a[:16, :4] @ b[:16, :4].T + 0.5)
KERNEL void products(const _Float16 (*a)[8], const _Float16 (*b)[8],
                     float (*wide)[32], float (*small)[16]) {
  int l = AMD(workitem_id_x)();
  Vector<_Float16, 4> x, y;
  for (int k = 0; k < 4; ++k)
    x[k] = a[l % 32][l / 32 * 4 + k], y[k] = b[l % 32][l / 32 * 4 + k];
  auto d = AMD(mfma_f32_32x32x8f16)(x, y, Vector<float, 16>(0.5f), 0, 0, 0);
  for (int r = 0; r < 16; ++r)
    wide[r / 4 * 8 + l / 32 * 4 + r % 4][l % 32] = d[r];
  auto e = AMD(mfma_f32_16x16x4f32)(a[l % 16][l / 16], b[l % 16][l / 16],
                                    Vector<float, 4>(0.5f), 0, 0, 0);
  for (int r = 0; r < 4; ++r)
    small[l / 16 * 4 + r][l % 16] = e[r];
}
