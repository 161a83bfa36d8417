// A matrix times a vector, one row for each work-item, with `vload4`.
kernel void run(global const float *matrix, global const float *x, global float *y, int n) {
  global const float *row = matrix + get_global_id(0) * n;
  float sum = 0;
  for (int i = 0; i < n / 4; i++)
    sum += dot(vload4(i, row), vload4(i, x));
  y[get_global_id(0)] = sum;
}
