#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = THREADS) in;
layout(binding = 0) restrict readonly buffer X { vec4 x[]; };
layout(binding = 1) restrict writeonly buffer Y { vec4 y[]; };
shared float tile[TILE][TILE + 1];

void main() {
  uint across = gl_WorkGroupID.x * TILE, down = gl_WorkGroupID.y * TILE;
  [[unroll]] for (uint first = 0; first < TILE * TILE / 4; first += THREADS) {
    uint piece = first + gl_LocalInvocationID.x;
    uint r = piece / (TILE / 4), c = piece % (TILE / 4) * 4;
    vec4 four = x[((down + r) * SIZE + across + c) / 4];
    [[unroll]] for (uint i = 0; i < 4; ++i)
      tile[r][c + i] = four[i];
  }
  barrier();
  [[unroll]] for (uint first = 0; first < TILE * TILE / 4; first += THREADS) {
    uint piece = first + gl_LocalInvocationID.x;
    uint r = piece / (TILE / 4), c = piece % (TILE / 4) * 4;
    y[((across + r) * SIZE + down + c) / 4] =
        vec4(tile[c][r], tile[c + 1][r], tile[c + 2][r], tile[c + 3][r]);
  }
}
