// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

// Each word of a block holds its own offset. A matrix is an array of its columns.
typedef matrix<float, 3, 3> float3x3;
struct Joint { float3x3 turn; float weight; };
// clang addresses `tail` as if it were element [0][1] of `turn`.
struct Gaps { float head; float3x3 turn; float tail; };

cbuffer Frame : register(b1) {
  float first;              // 0
  matrix<float, 4, 4> view; // 16
  float3x3 normal;          // 80, 96, 112
  float after;              // 124
  float3x3 history[2];      // 128, 176
  Joint joint;              // 224, with its weight at 268
  Gaps gaps;                // 272, with its matrix at 288
  matrix<float, 2, 4> last; // Its shape moves nothing that is read.
}
struct Pushed {
  float4 colour;  // 0
  float steps[4]; // 16, and no matrix
  float scale;    // 32
  float3x3 turn;  // 48, 64, 80
  float bias;     // 96
};
[[vk::push_constant]] Pushed pushed;
RWStructuredBuffer<float> result : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float3x3 chosen = i ? normal : joint.turn;
  float values[13] = {view[1][2], view[i][3], normal[2][1], normal[i][i + 1], after,
                      history[i][1][2], joint.weight, chosen[0][2], pushed.colour.y,
                      pushed.steps[i], pushed.turn[2][i], pushed.bias, gaps.turn[1][1]};
  for (uint n = 0; n < 13; ++n)
    result[i * 13 + n] = values[n];
}

// PY: offsets = np.arange(0, 384, 4, dtype=np.float32)
// PY: got, _ = launch("main", Bound(0, 0, np.zeros((2, 13), np.float32)), Bound(0, 1, offsets),
// PY:                 push=offsets[:28].tobytes())
// PY: expect(got, [[52, 64, 104, 96, 124, 164, 268, 256, 4, 16, 56, 96, 308],
// PY:              [52, 68, 104, 116, 124, 212, 268, 112, 4, 20, 72, 96, 308]])
