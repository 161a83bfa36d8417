// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o - | %compile-and-check
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | %compile-and-check

kernel void floats(global float4 *out, global int4 *exponents, float4 x) {
  out[0] = fmax(x, 1.0f);
  out[1] = clamp(x, -1.0f, 2.0f);
  out[2] = ldexp(x, 3);
  out[3] = fract(x, &out[4]);
  out[5] = frexp(x, exponents);
  out[6] = step(0.5f, x);
  out[7] = (float4)(dot(x, x), dot(x.x, x.y), length(x.xy), sqrt(x.y));
  out[8] = shuffle(x, (uint4)(3, 3, 0, 1));
}
// PY: x = np.float32([3, 4, -1.25, 0])
// PY: out, exponents = launch("floats", np.zeros((9, 4), "f4"), np.zeros(4, "i4"), x.tobytes())
// PY: expect(out, [[3, 4, 1, 1], [2, 2, -1, 0], x * 8, [0, 0, 0.75, 0], [3, 4, -2, 0],
// PY:              [0.75, 0.5, -0.625, 0], [1, 1, 0, 0], [26.5625, 12, 5, 2], [0, 0, 3, 4]], ulps=4)
// PY: expect(exponents, [2, 3, 1, 0])

static float sine(float x, local float *cosine) { return sincos(x, cosine); }

kernel void local_outputs(global float *out) {
  local float cosine, whole;
  local int exponent, quotient;
  out[0] = sine(0.0f, &cosine);
  out[1] = modf(2.5f, &whole);
  out[2] = frexp(24.0f, &exponent);
  out[3] = remquo(7.0f, 3.0f, &quotient);
  vstore4((float4)(cosine, whole, exponent, quotient), 1, out);
}
// PY: expect(launch("local_outputs", np.ones(8, "f4"))[0], [0, 0.5, 0.75, 1, 1, 2, 5, 2], ulps=4)

// The mangled name decides between the signed and the unsigned instruction.
kernel void integers(global long *out, int a, int b) {
  uint u = a, v = b;
  long results[] = {max(a, b),     max(u, v),     mul_hi(a, b), mul_hi(u, v),
                    add_sat(a, b), add_sat(u, v), abs(a),       abs(u),
                    upsample(a, v), clz(v),       rotate(u, 4u)};
  for (int i = 0; i < 11; ++i)
    out[i] = results[i];
}
// PY: expect(launch("integers", np.zeros(11, "i8"), "i32=-2", "i32=5")[0],
// PY:        [5, 2**32 - 2, -1, 4, 3, 2**32 - 1, 2, 2**32 - 2, -2 * 2**32 + 5, 29, 0xFFFFFFEF])

// Truth is 1 in a scalar and -1 in a vector.
kernel void relations(global int4 *out, float4 x) {
  out[0] = isnan(x);
  out[1] = isless(x, (float4)2);
  out[2] = (int4)(isinf(x.y), signbit(x.z), any(out[0]), all(out[0]));
  out[3] = select((int4)7, (int4)9, isnotequal(x, x));
}
// PY: x = np.float32([np.nan, np.inf, -0.0, 1])
// PY: expect(launch("relations", np.zeros((4, 4), "i4"), x.tobytes())[0],
// PY:        [[-1, 0, 0, 0], [0, 0, -1, -1], [1, 1, 1, 0], [9, 7, 7, 7]])
