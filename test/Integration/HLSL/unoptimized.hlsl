// RUN: %run-hlsl -O0

// clang 22 gets these wrong in ways that only its unoptimized IR still shows.
struct Inner { float4 v; };
struct Gaps { float a; float2 b; float c; Inner d; float e; };
struct Pair { float a; float2 b; };
cbuffer Settings : register(b1) { Gaps gaps; Pair pairs[2]; }
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint count, stride;
  result.GetDimensions(count, stride);
  float values[7] = {count, stride, gaps.b.y, gaps.c, gaps.d.v.w, gaps.e,
                     pairs[count & 1].b.x};
  for (uint n = 0; n < 7; ++n)
    result[n] = values[n];
}

// PY: got, _ = launch("main", Bound(0, 0, np.zeros(7, np.float32)),
// PY:                 Bound(0, 1, np.arange(0, 96, 4, dtype=np.float32)))
// PY: expect(got, [7, 4, 12, 16, 44, 48, 88])
