// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

// Each word of a buffer holds its own offset.
struct Light { float3 position; float radius; };
struct Padded { float a; float2 b; };

cbuffer Scene : register(b1) {
  float3 direction;  // 0
  float scale;       // 12
  float3 colour;     // 16
  float weights[3];  // 32, 48, 64
  float bias;        // 68
  Light lights[2];   // 80, 96
  float3 corners[3]; // 112, 128, 144
  float after;       // 156
  Padded padded;     // 160
  float4 rows[2];    // 176, 192
}
cbuffer Placed : register(b2) {
  float late : packoffset(c2.y);
  float2 early : packoffset(c0.z);
}
float loose;
RWStructuredBuffer<float> result : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float values[16] = {direction.z, scale, colour.x, weights[i + 1], bias,
                      lights[i].radius, lights[1].position.y, corners[i + 1].z,
                      after, padded.b.y, padded.a, rows[i][i], late, early.y, loose,
                      0};
  values[15] = i ? lights[0].radius : corners[2].x;
  for (uint n = 0; n < 16; ++n)
    result[i * 16 + n] = values[n];
}

// PY: offsets = np.arange(0, 224, 4, dtype=np.float32)
// PY: got, *_ = launch("main", Bound(0, 0, np.zeros((2, 16), np.float32)),
// PY:                  Bound(0, 1, offsets), Bound(0, 2, offsets), Bound(0, 3, np.float32(-1)))
// PY: expect(got, [[8, 12, 16, 48, 68, 92, 100, 136, 156, 172, 160, 176, 36, 12, -1, 144],
// PY:              [8, 12, 16, 64, 68, 108, 100, 152, 156, 172, 160, 196, 36, 12, -1, 92]])
