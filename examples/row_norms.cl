// The Euclidean norm of each row of a matrix, with one workgroup per row. The
// group's size must be a power of two.
kernel void row_norms(global const float *matrix, uint columns,
                      local float *sums, global float *norms) {
  size_t row = get_group_id(0), lane = get_local_id(0);

  float sum = 0;
  for (size_t column = lane; column < columns; column += get_local_size(0)) {
    float element = matrix[row * columns + column];
    sum += element * element;
  }
  sums[lane] = sum;

  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < stride)
      sums[lane] += sums[lane + stride];
  }
  if (lane == 0)
    norms[row] = sqrt(sums[0]);
}
