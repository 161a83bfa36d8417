#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = THREADS) in;
// A uvec4 holds eight halves.
layout(binding = 0) restrict readonly buffer A { uvec4 a[]; };
layout(binding = 1) restrict readonly buffer B { uvec4 b[]; };
layout(binding = 2) restrict writeonly buffer C { float c[]; };

#define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, EDGE, EDGE, use>
#define ROW_MAJOR gl_CooperativeMatrixLayoutRowMajor
const uint FM = 4, FN = 4;
const uint A_STRIDE = BK / 8 + 1, B_STRIDE = BN / 8 + 1;
shared uvec4 aTile[BM * A_STRIDE];
shared uvec4 bTile[BK * B_STRIDE];
uvec4 aShare[BM / A_ROWS], bShare[BK / B_ROWS];

void fetch(uint blockRow, uint k) {
  uint t = gl_LocalInvocationID.x;
  [[unroll]] for (uint i = 0; i < BM / A_ROWS; ++i)
    aShare[i] = a[(blockRow * BM + i * A_ROWS + t / (BK / 8)) * (SIZE / 8) +
                  k * (BK / 8) + t % (BK / 8)];
  [[unroll]] for (uint i = 0; i < BK / B_ROWS; ++i)
    bShare[i] = b[(k * BK + i * B_ROWS + t / (BN / 8)) * (SIZE / 8) +
                  gl_WorkGroupID.y * (BN / 8) + t % (BN / 8)];
}

void post() {
  uint t = gl_LocalInvocationID.x;
  [[unroll]] for (uint i = 0; i < BM / A_ROWS; ++i)
    aTile[(i * A_ROWS + t / (BK / 8)) * A_STRIDE + t % (BK / 8)] = aShare[i];
  [[unroll]] for (uint i = 0; i < BK / B_ROWS; ++i)
    bTile[(i * B_ROWS + t / (BN / 8)) * B_STRIDE + t % (BN / 8)] = bShare[i];
  barrier();
}

void main() {
  uint blockRow = gl_WorkGroupID.z * BAND + gl_WorkGroupID.x;
  uint row = gl_SubgroupID / (BN / (FN * EDGE)) * FM * EDGE;
  uint column = gl_SubgroupID % (BN / (FN * EDGE)) * FN * EDGE;
  MATRIX(float, gl_MatrixUseAccumulator) sums[FM][FN];
  [[unroll]] for (uint i = 0; i < FM; ++i)
    [[unroll]] for (uint j = 0; j < FN; ++j)
      sums[i][j] = MATRIX(float, gl_MatrixUseAccumulator)(0.0);

  fetch(blockRow, 0);
  post();
  for (uint k = 0; k < SIZE / BK; ++k) {
    fetch(blockRow, (k + 1) % (SIZE / BK));
    [[unroll]] for (uint step = 0; step < BK; step += EDGE) {
      MATRIX(float16_t, gl_MatrixUseA) left[FM];
      MATRIX(float16_t, gl_MatrixUseB) right[FN];
      [[unroll]] for (uint i = 0; i < FM; ++i)
        coopMatLoad(left[i], aTile, (row + i * EDGE) * A_STRIDE + step / 8,
                    A_STRIDE, ROW_MAJOR);
      [[unroll]] for (uint j = 0; j < FN; ++j)
        coopMatLoad(right[j], bTile, step * B_STRIDE + (column + j * EDGE) / 8,
                    B_STRIDE, ROW_MAJOR);
      [[unroll]] for (uint i = 0; i < FM; ++i)
        [[unroll]] for (uint j = 0; j < FN; ++j)
          sums[i][j] = coopMatMulAdd(left[i], right[j], sums[i][j]);
    }
    barrier();
    post();
  }

  [[unroll]] for (uint i = 0; i < FM; ++i)
    [[unroll]] for (uint j = 0; j < FN; ++j)
      coopMatStore(sums[i][j], c,
                   (blockRow * BM + row + i * EDGE) * SIZE +
                       gl_WorkGroupID.y * BN + column + j * EDGE,
                   SIZE, ROW_MAJOR);
}
