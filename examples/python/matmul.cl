// C = A B for row-major matrices of any size. A group of TILE x TILE work-items
// computes one tile of C, and shares tiles of A and B in workgroup memory.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
matmul(global const float *a, global const float *b, global float *c,
       uint rows, uint columns, uint depth) {
  local float left[TILE][TILE], right[TILE][TILE];
  uint x = get_local_id(0), y = get_local_id(1);
  uint column = get_global_id(0), row = get_global_id(1);

  float sum = 0;
  for (uint k = 0; k < depth; k += TILE) {
    left[y][x] = row < rows && k + x < depth ? a[row * depth + k + x] : 0;
    right[y][x] = k + y < depth && column < columns ? b[(k + y) * columns + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < TILE; ++i)
      sum += left[y][i] * right[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns)
    c[row * columns + column] = sum;
}
