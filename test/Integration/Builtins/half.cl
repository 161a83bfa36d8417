// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

// The target has no Float16, so all of this is emulated.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global half *h, global short *flags, float wide) {
  half2 x = vload2(0, h);
  half whole;
  h[2] = sqrt(x.x);
  h[3] = nextafter(x.x, (half)0);
  h[4] = fract(x.y, &whole);
  h[5] = whole;
  h[6] = convert_half_rtp(wide);
  h[7] = select(x.x, x.y, (short)1);
  vstore2(isnormal(x), 0, flags);
}
// PY: h = np.float16([2, -2**-20, 0, 0, 0, 0, 0, 0])
// PY: h, flags = launch("halves", h, np.zeros(2, "i2"), "f32=1.0001")
// PY: expect(h[2:], [2**0.5, 2 - 2**-10, 1 - 2**-11, -1, 1 + 2**-10, -2**-20])
// PY: expect(flags, [-1, 0])
