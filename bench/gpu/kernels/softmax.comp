#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = THREADS) in;
layout(binding = 0) restrict readonly buffer X { vec4 x[]; };
layout(binding = 1) restrict writeonly buffer Y { vec4 y[]; };
#include "reduce.glsl"

void main() {
  uint first = gl_WorkGroupID.x * PARTS * THREADS + gl_LocalInvocationID.x;
  vec4 values[PARTS];
  [[unroll]] for (uint i = 0; i < PARTS; ++i)
    values[i] = x[first + i * THREADS];

  vec4 maxes = values[0];
  [[unroll]] for (uint i = 1; i < PARTS; ++i)
    maxes = max(maxes, values[i]);
  float most = groupMax(max(max(maxes.x, maxes.y), max(maxes.z, maxes.w)));

  vec4 sums = vec4(0);
  [[unroll]] for (uint i = 0; i < PARTS; ++i) {
    values[i] = exp(values[i] - most);
    sums += values[i];
  }
  float scale = 1.0 / groupAdd(sumOf(sums));
  [[unroll]] for (uint i = 0; i < PARTS; ++i)
    y[first + i * THREADS] = values[i] * scale;
}
