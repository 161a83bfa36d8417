// Horner's rule in double, with `fma` and coefficients in constant memory.
kernel void run(global double *x, constant double *coefficients, int count) {
  double point = x[get_global_id(0)], sum = 0;
  for (int i = 0; i < count; i++)
    sum = fma(sum, point, coefficients[i]);
  x[get_global_id(0)] = sum;
}
