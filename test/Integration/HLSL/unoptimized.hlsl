// RUN: %run-hlsl -O0

// clang 22 gets these wrong in ways that only its unoptimized IR still shows.
struct Inner { float4 v; };
struct Gaps { float a; float2 b; float c; Inner d; float e; };
cbuffer Settings : register(b1) { Gaps gaps; }
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint count, stride;
  result.GetDimensions(count, stride);
  float values[6] = {count, stride, gaps.b.y, gaps.c, gaps.d.v.w, gaps.e};
  for (uint n = 0; n < 6; ++n)
    result[n] = values[n];
}

// PY: got, _ = launch("main", Bound(0, 0, np.zeros(6, np.float32)),
// PY:                 Bound(0, 1, np.arange(0, 64, 4, dtype=np.float32)))
// PY: expect(got, [6, 4, 12, 16, 44, 48])
