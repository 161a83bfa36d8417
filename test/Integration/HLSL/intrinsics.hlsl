// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

StructuredBuffer<float3> vectors;
StructuredBuffer<int4> numbers;
RWStructuredBuffer<float3> reals;
RWStructuredBuffer<int4> integers;

[numthreads(1, 1, 1)]
void main() {
  float3 a = vectors[0], b = vectors[1];
  float3 some[] = {
      __builtin_hlsl_crossf32(a, b),
      __builtin_hlsl_normalize(a),
      __builtin_hlsl_lerp(a, b, a),
      __builtin_hlsl_step(a, b),
      __builtin_hlsl_elementwise_frac(a),
      __builtin_hlsl_elementwise_saturate(a),
      __builtin_hlsl_elementwise_rsqrt(a * a),
      __builtin_hlsl_elementwise_degrees(a),
      __builtin_hlsl_elementwise_radians(a),
      __builtin_hlsl_elementwise_clamp(a, -b * b, b * b),
      __builtin_hlsl_elementwise_sign(a),
      __builtin_spirv_reflect(a, b),
      __builtin_spirv_refract(a, b, 0.25f),
      __builtin_spirv_refract(b * 0.1f, b, 9.0f),
      __builtin_spirv_faceforward(a, b, b),
      __builtin_spirv_smoothstep(-b * b, b * b, a),
      float3(__builtin_hlsl_dot(a, b), __builtin_spirv_length(a),
             __builtin_spirv_distance(a, b)),
      __builtin_hlsl_elementwise_f16tof32((uint3)numbers[1].xyz)};
  for (uint n = 0; n < 18; ++n)
    reals[n] = some[n];

  int4 x = numbers[0];
  integers[0] = __builtin_hlsl_elementwise_firstbithigh(x);
  integers[1] = __builtin_hlsl_elementwise_firstbithigh((uint4)x);
  integers[2] = __builtin_hlsl_elementwise_firstbitlow(x);
  integers[3] = __builtin_hlsl_elementwise_sign(x);
  integers[4] = int4(__builtin_hlsl_dot(x, x), __builtin_hlsl_all(x), __builtin_hlsl_any(x),
                     __builtin_hlsl_dot4add_i8packed((uint)x.y, (uint)x.z, 5));
}

// PY: a, b = np.array([0.5, -1.25, 2]), np.array([0.6, 0, 0.8]) + [0, 0.5, 0]
// PY: vectors = np.array([[*a, 0], [*b, 0]], np.float32)
// PY: numbers = np.array([[0, 40, -12, -1], [0x3C00, 0x7C000, 0x3555, 0]], np.int32)
// PY: *_, reals, integers = launch(
// PY:     "main", Bound(0, 0, vectors), Bound(0, 1, numbers),
// PY:     Bound(0, 2, np.zeros((18, 4), np.float32)), Bound(0, 3, np.zeros((5, 4), np.int32)))
// PY: cosine, t = a @ b, np.clip((a + b * b) / (2 * b * b), 0, 1)
// PY: root = np.sqrt(1 - (1 - cosine**2) / 16)
// PY: expect(reals[:, :3], [
// PY:     np.cross(a, b), a / np.linalg.norm(a), a + (b - a) * a, b >= a, a % 1,
// PY:     np.clip(a, 0, 1), 1 / abs(a), np.degrees(a), np.radians(a),
// PY:     np.clip(a, -b * b, b * b), np.sign(a), a - 2 * cosine * b,
// PY:     a / 4 - (cosine / 4 + root) * b, [0, 0, 0], -a, t * t * (3 - 2 * t),
// PY:     [cosine, np.linalg.norm(a), np.linalg.norm(a - b)], [1, -2, 0.333251953125]],
// PY:     rtol=1e-5, atol=1e-6)
// PY: expect(integers, [[-1, 5, 3, -1], [-1, 5, 31, 31], [-1, 3, 2, 0], [0, 1, -1, -1],
// PY:                   [1745, 0, 1, -475]])
