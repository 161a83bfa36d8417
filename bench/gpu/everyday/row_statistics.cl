// Normalizes rows of halves by their root mean square.
kernel void run(global const half *x, global half *y, int n) {
  local float sums[128];
  int me = get_local_id(0);
  size_t start = get_group_id(0) * n;
  float sum = 0;
  for (int i = me; i < n; i += 128)
    sum += pown(vload_half(start + i, x), 2);
  sums[me] = sum;
  for (int step = 64; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step)
      sums[me] += sums[me + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float scale = rsqrt(sums[0] / n + 1e-5f);
  for (int i = me; i < n; i += 128)
    vstore_half(scale * vload_half(start + i, x), start + i, y);
}
