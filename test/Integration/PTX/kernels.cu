// REQUIRES: clang, numpy, opencl, vulkan
// RUN: %clang -x cuda --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc \
// RUN:   -nocudalib -Xclang -target-feature -Xclang +ptx80 -O2 -S -emit-llvm \
// RUN:   %s -o %t.ll
// RUN: spv-compile %t.ll --target-env=opencl --validate -o %t.spv
// RUN: %check-kernel %t.spv %s
// RUN: spv-compile %t.ll --target-env=vulkan --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

#define DEVICE static inline __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void
#define SHARED __attribute__((shared, aligned(16)))

DEVICE unsigned getThread() {
  unsigned id;
  asm("mov.u32 %0, %%tid.x;" : "=r"(id));
  return id;
}

DEVICE unsigned toShared(const void *pointer) {
  unsigned address;
  asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }"
      : "=r"(address)
      : "l"(pointer));
  return address;
}

// PY: t = np.arange(17)
// PY: data = np.arange(-40, 40, dtype="i4") * 0x01010101
// PY: got, _, counts, sums = launch("memory", np.zeros((17, 12), "i4"), data,
// PY:     np.zeros(4, "i4"), np.zeros(4, "f2"), group_size=17)
// PY: rows = data[:68].reshape(17, 4)
// PY: expect(got[:, :4], np.where(t[:, None] % 3, rows[:, ::-1], 7))
// PY: kept = np.where(np.arange(16) < t[:, None], rows.view("u1"), 0).astype("u1")
// PY: expect(got[:, 4:8], kept.view("i4")[::-1])
// PY: expect(got[:, 8], data.view("i1")[4 * t + 5])
// PY: expect(got[:, 9:11].copy().view("i8")[:, 0], t * 2**32 + (t % 16 + 12) * 2**28)
// PY: expect(got[:, 11], 6)
// PY: expect(counts, [17 % 5, -16, 1, 2**17 - 1])
// PY: expect(sums, [17, 34, 0, 8.5])
KERNEL memory(int (*out)[12], const int *data, int *counts, short *sums) {
  SHARED int other[4], copies[17][4];
  unsigned t = getThread();
  int *row = out[t], a = 7, b = 7, c = 7, d = 7;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %5, 0;\n"
               "@p ld.global.nc.L2::128B.v4.b32 {%0, %1, %2, %3}, [%4]; }"
               : "+r"(a), "+r"(b), "+r"(c), "+r"(d)
               : "l"(data + 4 * t), "r"(t % 3));
  asm volatile("st.cs.v4.u32 [%0], {%4, %3, %2, %1};" ::"l"(row), "r"(a), "r"(b),
               "r"(c), "r"(d));

  asm volatile("cp.async.cg.shared.global [%0], [%1], %2, %3;\n"
               "cp.async.commit_group; cp.async.wait_group 0;" ::"r"(
                   toShared(copies) + 16 * t),
               "l"(data + 4 * t), "n"(16), "r"(t));
  asm volatile("st.shared.u32 [%0], -1;" ::"r"(toShared(other) + t % 4 * 4));
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 6; bar.red.popc.u32 %0, 0, p; }"
               : "=r"(row[11])
               : "r"(t));
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4 + 256];"
               : "=r"(row[4]), "=r"(row[5]), "=r"(row[6]), "=r"(row[7])
               : "r"(toShared(copies) - 16 * t));
  asm("ld.relaxed.gpu.s8 %0, [%1 + 5];" : "=r"(row[8]) : "l"(data + t));

  // The carry passes from one statement to the next.
  asm volatile("add.cc.u32 %0, %1, 12 << 28;" : "=r"(row[9]) : "r"(t << 28));
  asm volatile("addc.u32 %0, %1, 0;" : "=r"(row[10]) : "r"(t));

  asm volatile("red.global.inc.u32 [%0], 4;\n"
               "red.relaxed.gpu.min.s32 [%0 + 4], %1;\n"
               "atom.acq_rel.gpu.cas.b32 _, [%0 + 8], 0, 1;\n"
               "fence.acq_rel.gpu;\n"
               "atom.cta.or.b32 _, [%0 + 12], %2;" ::"l"(counts),
               "r"(-t), "r"(1 << t));
  asm volatile("red.add.noftz.f16x2 [%0], %1; atom.add.noftz.f16 _, [%0 + 6], %2;" ::"l"(sums),
               "r"(0x40003c00), "h"(short(0x3800)));
}

// PY: t = np.arange(64)
// PY: lane, x = t % 32, (t * 37 % 11 - 5).astype("i4")
// PY: got, _ = launch("lanes", np.zeros((64, 12), "i4"), x, group_size=64)
// PY: warps = x.reshape(2, 32)
// PY: bits = lambda flags: np.packbits(flags, axis=-1, bitorder="little").view("i4")
// PY: expect(got[:, 0], np.where(lane % 8 >= 3, x + x[t - 3], x))
// PY: expect(got[:, 1], x[np.where(lane % 16 < 11, t + 5, t)])
// PY: expect(got[:, 2], x[np.where(lane & 8, t ^ 9, t)])
// PY: expect(got[:, 3], x[t // 4 * 4 + x % 4])
// PY: expect(got[:, 4], bits(warps >= 0).repeat(32))
// PY: expect(got[:, 5], bits(warps[:, None] == warps[..., None]).ravel())
// PY: expect(got[:, 6], warps.min(1).repeat(32))
// PY: expect(got[:, 7], warps.astype("u4").max(1).astype("i4").repeat(32))
// PY: expect(got[:, 8], np.where(t < 32, -1, 0))
// PY: expect(got[:, 9], t < 32)
// PY: expect(got[:, 10], lane % 2 * np.int32(-0x55555556))
// PY: expect(got[:, 11], lane == 1)
KERNEL lanes(int (*out)[12], const int *data) {
  unsigned t = getThread();
  int *row = out[t], x = data[t], allAgree;
  asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0x1800, -1;"
               "@p add.s32 %0, %0, %1; }"
               : "=r"(row[0])
               : "r"(x));
  row[1] = __nvvm_shfl_sync_down_i32(-1, x, 5, 0x101f);
  row[2] = __nvvm_shfl_sync_bfly_f32(-1, x, 9, 0x181f);
  row[3] = __nvvm_shfl_sync_idx_i32(-1, x, x, 0x1c1f);
  row[4] = __nvvm_vote_ballot_sync(-1, x >= 0);
  row[5] = __nvvm_match_any_sync_i64(-1, long(x) << 32);
  row[6] = __nvvm_redux_sync_min(x, -1);
  row[7] = __nvvm_redux_sync_umax(x, -1);
  row[8] = __nvvm_match_all_sync_i32p(-1, t / 40, &allAgree);
  row[9] = __nvvm_vote_uni_sync(-1, t < 40) & allAgree;
  if (t % 2)
    asm volatile("{ .reg .pred p; activemask.b32 %0; elect.sync _|p, %0;"
                 "selp.u32 %1, 1, 0, p; }"
                 : "=r"(row[10]), "=r"(row[11]));
}

// PY: data = np.arange(2 * 4 * 8 * 8, dtype="u2").reshape(2, 4, 8, 8)
// PY: got, after = launch("tiles", np.zeros((2, 32, 7, 2), "u2"), data, group_size=64)
// PY: tiles = data[:, :, ::-1]
// PY: held = lambda each: each.reshape(2, -1, 32, 2).transpose(0, 2, 1, 3)
// PY: expect(got[:, :, :4], held(tiles))
// PY: expect(got[:, :, 4:6], held(tiles[:, :2].swapaxes(2, 3)))
// PY: expect(got[:, :, 6:], held(tiles[:, 3:].swapaxes(2, 3)))
// PY: expect(after, tiles.swapaxes(2, 3)[:, :, ::-1])
KERNEL tiles(unsigned (*out)[7], unsigned (*data)[4]) {
  SHARED unsigned rows[64][4];
  unsigned t = getThread(), *r = out[t];
  __builtin_memcpy(rows[t], data[t], 16);
  __nvvm_bar_warp_sync(-1);
  unsigned address = toShared(rows) + (t ^ 7) * 16;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%7];"
               "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%4, %5}, [%7];"
               "movmatrix.sync.aligned.m8n8.trans.b16 %6, %3;"
               "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%7], {%0, %1, %2, %3};"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]), "=r"(r[4]),
                 "=r"(r[5]), "=r"(r[6])
               : "r"(address)
               : "memory");
  __builtin_memcpy(data[t], rows[t], 16);
}

// PY: [got] = launch("phases", np.zeros(64, "i4"), group_size=64)
// PY: expect(got, 3 * (np.arange(64) ^ 33) + 300)
KERNEL phases(int *out) {
  SHARED long barrier;
  SHARED int values[2][64];
  unsigned t = getThread(), address = toShared(&barrier);
  if (t == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(address));
  __syncthreads();
#pragma nounroll
  for (int round = 0; round < 3; ++round) {
    values[round % 2][t] = t + 100 * round;
    asm volatile("{ .reg .b64 state; .reg .pred done;\n"
                 "mbarrier.arrive.shared.b64 state, [%0];\n"
                 "wait: mbarrier.test_wait.shared.b64 done, [%0], state;\n"
                 "@!done bra wait; }" ::"r"(address)
                 : "memory");
    out[t] += values[round % 2][t ^ 33];
  }
}
