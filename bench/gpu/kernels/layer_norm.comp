#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = THREADS) in;
layout(binding = 0) restrict readonly buffer X { vec4 x[]; };
layout(binding = 1) restrict readonly buffer Weight { vec4 weight[]; };
layout(binding = 2) restrict readonly buffer Bias { vec4 bias[]; };
layout(binding = 3) restrict writeonly buffer Y { vec4 y[]; };
#include "reduce.glsl"

void main() {
  const float columns = 4 * PARTS * THREADS;
  uint row = gl_WorkGroupID.x * PARTS * THREADS;
  uint thread = gl_LocalInvocationID.x;
  vec4 values[PARTS];
  vec4 sums = vec4(0);
  [[unroll]] for (uint i = 0; i < PARTS; ++i) {
    values[i] = x[row + thread + i * THREADS];
    sums += values[i];
  }
  float mean = groupAdd(sumOf(sums)) / columns;

  vec4 squares = vec4(0);
  [[unroll]] for (uint i = 0; i < PARTS; ++i) {
    values[i] -= mean;
    squares += values[i] * values[i];
  }
  float scale = inversesqrt(groupAdd(sumOf(squares)) / columns + 1e-5);
  [[unroll]] for (uint i = 0; i < PARTS; ++i) {
    uint column = thread + i * THREADS;
    y[row + column] = values[i] * scale * weight[column] + bias[column];
  }
}
