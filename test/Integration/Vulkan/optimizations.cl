// The optimizations for drivers change no result, at the ends of their ranges too.
// REQUIRES: clang, vulkan, numpy
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --verify-each --validate -o %t.spv
// RUN: %check-kernel %t.spv %s
// RUN: spv-compile %t.bc --target-env=vulkan1.1 --verify-each --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// Every count from 0 to 12 leaves another rest after the unrolled part.
// PY: x = np.arange(1, 40, dtype=np.int32)
// PY: _, sums = launch("prefixes", x, np.zeros(13, np.int32), group_size=13)
// PY: expect(sums, np.array([sum(x[:n] ** 2) + sum(x[1:3 * n:3]) for n in range(13)], np.int32))
kernel void prefixes(global const int *x, global int *sums) {
  int n = get_global_id(0), sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  for (int i = 1; i < 3 * n; i += 3)
    sum += x[i];
  sums[n] = sum;
}

// PY: for first, end in [(2**31 - 700, 2**31 - 1), (-2**31, -2**31 + 5), (-600, 1), (2**31 - 1, 0)]:
// PY:     [last] = launch("steps", np.zeros(1, np.int64), np.int32(first), np.int32(end))
// PY:     visited = list(range(first, end, 256)) or [first]
// PY:     expect(last, np.array([sum(i ^ 5 for i in visited)], np.int64))
kernel void steps(global long *sum, int first, int end) {
  long i = first, total = 0;
  do
    total += i ^ 5;
  while ((i += 256) < end);
  *sum = total;
}

// PY: data = np.arange(64, dtype=np.uint8)
// PY: [turned] = launch("turn", data, group_size=4)
// PY: rows = data.reshape(4, 16)
// PY: expect(turned, np.hstack([rows[:, 7::-1], rows[:, 8:]]).reshape(-1))
kernel void turn(global uchar *data) {
  int start = 16 * (int)get_global_id(0);
  uchar row[8];
  for (int i = 0; i < 8; i++)
    row[i] = data[start + i];
  for (int i = 0; i < 8; i++)
    data[start + i] = row[7 - i];
}

// Every half, and the floats at and beside each tie between two.
// PY: halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
// PY: _, wide = launch("widen", halves, np.zeros(2**16, np.float32), groups=1024, group_size=64)
// PY: expect(wide, halves.astype(np.float32))
// PY: expect(np.signbit(wide), np.signbit(halves))
// PY: finite = np.append(halves[:0x7c00].astype(np.float32), np.float32(65536))
// PY: ties = ((finite[:-1] + finite[1:]) / 2).view(np.uint32)
// PY: rare = np.array([0, 1e-45, 1e-20, 1e30, np.inf, np.nan] + [1] * 58, np.float32).view(np.uint32)
// PY: floats = np.concatenate([ties - 1, ties, ties + 1, ties | 2**31, rare]).view(np.float32)
// PY: blank = np.zeros(floats.size, np.float16)
// PY: _, narrow = launch("narrow", floats, blank, groups=floats.size // 64, group_size=64)
// PY: with np.errstate(over="ignore"):
// PY:     expect(narrow, floats.astype(np.float16))
// PY: expect(np.signbit(narrow), np.signbit(floats))
kernel void widen(global const half *x, global float *y) {
  y[get_global_id(0)] = vload_half(get_global_id(0), x);
}
kernel void narrow(global const float *x, global half *y) {
  vstore_half(x[get_global_id(0)], get_global_id(0), y);
}

// PY: edges = [0, 1, -1, 6, -7, 641, -1000, 2**31 - 1, -2**31, 1 - 2**31, 2**30, -2**30]
// PY: x = np.concatenate([edges, np.random.default_rng(0).integers(-2**31, 2**31, 52)])
// PY: by = np.array([3, -3, 7, -7, 10, 641, -1000, 2**31 - 1, 1 - 2**31])
// PY: _, got = launch("divide", x.astype(np.int32), np.zeros((64, 12, 2), np.int32), group_size=64)
// PY: x = np.column_stack([x] * 9 + [x.astype(np.int16)] * 2 + [x.astype(np.int8)])
// PY: by = np.append(by, [7, -300, -5])
// PY: rest = np.fmod(x, by)
// PY: expect(got, np.dstack([(x - rest) // by, rest]).astype(np.int32))
#define DIVIDE(x, by) *out++ = (int2)(x / by, (x + *zero) % by)
kernel void divide(global const int *in, global int2 *out) {
  int x = in[get_global_id(0)];
  volatile global const int *zero = in;
  out += 12 * get_global_id(0);
  DIVIDE(x, 3), DIVIDE(x, -3), DIVIDE(x, 7), DIVIDE(x, -7), DIVIDE(x, 10), DIVIDE(x, 641);
  DIVIDE(x, -1000), DIVIDE(x, INT_MAX), DIVIDE(x, -INT_MAX);
  DIVIDE((short)x, 7), DIVIDE((short)x, -300), DIVIDE((char)x, -5);
}

// PY: x = 0xF123456789ABCDE1
// PY: def left(x, count, bits=64): return (x << count % bits | x >> -count % bits) % 2**bits
// PY: [got] = launch("turns", np.uint64(x), np.zeros((128, 6), np.uint64), group_size=128)
// PY: expect(got, np.array([[left(x, n), left(x, -n), left(x, 13), left(x, 45), left(x, 32),
// PY:                        left(x % 2**32, n, 32)] for n in range(128)], np.uint64))
kernel void turns(ulong x, global ulong *out) {
  ulong count = get_global_id(0);
  out += 6 * count;
  out[0] = rotate(x, count);
  out[1] = __builtin_rotateright64(x, count);
  vstore3(rotate((ulong3)x, (ulong3)(13, 45, 32)), 0, out + 2);
  out[5] = rotate((uint)x, (uint)count);
}
