#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = THREADS) in;
layout(binding = 0) restrict readonly buffer A { vec4 a[]; };
layout(binding = 1) restrict readonly buffer B { vec4 b[]; };
layout(binding = 2) restrict writeonly buffer C { vec4 c[]; };

shared vec4 aTile[BK][BM / 4 + 1];
shared vec4 bTile[BK][BN / 4];
vec4 aShare[BM / A_ROWS], bShare[BK / B_ROWS];

void fetch(uint blockRow, uint k) {
  uint t = gl_LocalInvocationID.x;
  [[unroll]] for (uint i = 0; i < BM / A_ROWS; ++i)
    aShare[i] = a[(blockRow * BM + i * A_ROWS + t / (BK / 4)) * (SIZE / 4) +
                  k * (BK / 4) + t % (BK / 4)];
  [[unroll]] for (uint i = 0; i < BK / B_ROWS; ++i)
    bShare[i] = b[(k * BK + i * B_ROWS + t / (BN / 4)) * (SIZE / 4) +
                  gl_WorkGroupID.y * (BN / 4) + t % (BN / 4)];
}

void post() {
  uint t = gl_LocalInvocationID.x, row = t / (BK / 4);
  [[unroll]] for (uint i = 0; i < BM / A_ROWS; ++i)
    [[unroll]] for (uint j = 0; j < 4; ++j)
      aTile[t % (BK / 4) * 4 + j][i * (A_ROWS / 4) + row / 4][row % 4] =
          aShare[i][j];
  [[unroll]] for (uint i = 0; i < BK / B_ROWS; ++i)
    bTile[i * B_ROWS + t / (BN / 4)][t % (BN / 4)] = bShare[i];
  barrier();
}

void main() {
  uint t = gl_LocalInvocationID.x;
  uint blockRow = gl_WorkGroupID.z * BAND + gl_WorkGroupID.x;
  uint row = t / (4 * ACROSS) * 4 + t / 8 % 4;
  uint column = t / 32 % (ACROSS / 8) * 8 + t % 8;
  vec4 sums[TM][TN / 4];
  [[unroll]] for (uint i = 0; i < TM; ++i)
    [[unroll]] for (uint j = 0; j < TN / 4; ++j)
      sums[i][j] = vec4(0);

  fetch(blockRow, 0);
  post();
  for (uint k = 0; k < SIZE / BK; ++k) {
    fetch(blockRow, (k + 1) % (SIZE / BK));
    [[unroll]] for (uint step = 0; step < BK; ++step) {
      vec4 left[TM / 4], right[TN / 4];
      [[unroll]] for (uint i = 0; i < TM / 4; ++i)
        left[i] = aTile[step][i * DOWN + row];
      [[unroll]] for (uint j = 0; j < TN / 4; ++j)
        right[j] = bTile[step][j * ACROSS + column];
      [[unroll]] for (uint i = 0; i < TM; ++i)
        [[unroll]] for (uint j = 0; j < TN / 4; ++j)
          sums[i][j] += left[i / 4][i % 4] * right[j];
    }
    barrier();
    post();
  }

  [[unroll]] for (uint i = 0; i < TM; ++i)
    [[unroll]] for (uint j = 0; j < TN / 4; ++j)
      c[(blockRow * BM + (i / 4 * DOWN + row) * 4 + i % 4) * (SIZE / 4) +
        gl_WorkGroupID.y * (BN / 4) + j * ACROSS + column] = sums[i][j];
}
