// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan-Int8-Int16-Int64 --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// Subgroup operations on emulated integers. Four work-items are one subgroup.
kernel void emulated(global long *in, global long *out) {
  int i = get_local_id(0);
  long x = in[i];
  out += i;
  out[0] = sub_group_shuffle(x, 3 - i);
  out[4] = sub_group_non_uniform_scan_inclusive_add(x);
  out[8] = sub_group_non_uniform_reduce_min(x);
  out[12] = sub_group_non_uniform_reduce_max((ulong)x);
  out[16] = sub_group_non_uniform_reduce_xor(x);
  out[20] = sub_group_non_uniform_all_equal(x & ~0xffffffffL);
  out[24] = sub_group_non_uniform_scan_exclusive_min((char)x);
  out[28] = sub_group_non_uniform_reduce_mul((short)x);
  out[32] = sub_group_broadcast((long8)(1, 2, 3, 4, 5, 6, 7, x), 2).s7;
}
// PY: x = np.int64([2**32 - 3, -2**40 + 7, -2**40 + 2**31 + 5, 2**62 + 0x91])
// PY: out = launch("emulated", x, np.zeros((9, 4), "i8"), group_size=4)[1]
// PY: expect(out[:2], [x[::-1], np.cumsum(x)])
// PY: expect(out[2:6, 0], [x[1], x[2], np.bitwise_xor.reduce(x), 0])
// PY: expect(out[6], [127, -3, -3, -3])
// PY: expect(out[7:, 1], [-3 * 7 * 5 * 0x91, x[2]])
