// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

struct Inner { float a; float2 b; };
struct Constants {
  float3 origin;  // 0
  float scale;    // 12
  float bias;     // 16
  float4 colour;  // 32
  float steps[3]; // 48
  Inner inner[2]; // 64, 80
  double total;   // 96
};
[[vk::push_constant]] Constants constants;
RWStructuredBuffer<float> result;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float values[7] = {constants.origin.y, constants.scale, constants.bias,
                     constants.colour[i], constants.steps[i],
                     constants.inner[i].b.y, (float)constants.total};
  for (uint n = 0; n < 7; ++n)
    result[i * 7 + n] = values[n];
}

// PY: push = np.arange(0, 96, 4, dtype=np.float32).tobytes() + np.float64(0.5).tobytes()
// PY: (got,) = launch("main", Bound(0, 0, np.zeros((2, 7), np.float32)), push=push + bytes(8))
// PY: expect(got, [[4, 12, 16, 32, 48, 72, 0.5], [4, 12, 16, 36, 52, 88, 0.5]])
