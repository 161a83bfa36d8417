// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

kernel void convert(global int4 *out, float4 x, int4 n) {
  out[0] = convert_int4_rtp(x);
  out[1] = convert_int4(convert_uchar4_sat_rte(x));
  out[2] = convert_int4(convert_char4_sat(n));
  out[3] = convert_int4(convert_ushort4_sat(n));
  out[4] = convert_int4_sat(as_uint4(n));
  out[5] = convert_int4(convert_float4_rtz(n));
}
// PY: x, n = np.float32([2.5, -1.5, 300.25, 0.1]), np.int32([-200, 70000, 5, 2**24 + 3])
// PY: expect(launch("convert", np.zeros((6, 4), "i4"), x.tobytes(), n.tobytes())[0],
// PY:        [[3, -1, 301, 1], [2, 0, 255, 0], [-128, 127, 5, 127], [0, 65535, 5, 65535],
// PY:         [2**31 - 1, 70000, 5, 2**24 + 3], [-200, 70000, 5, 2**24 + 2]])

kernel void vectors(global short *words, global half *halves) {
  vstore3(vload3(1, words) * (short)2, 0, words);
  vstore_half2_rtp(vload_half2(0, halves) + 0.0001f, 1, halves);
}
// PY: words, halves = launch("vectors", np.arange(7, dtype="i2"), np.float16([1, 2, 0, 0]))
// PY: expect(words, [6, 8, 10, 3, 4, 5, 6])
// PY: expect(halves, [1, 2, 1 + 2**-10, 2 + 2**-9])
