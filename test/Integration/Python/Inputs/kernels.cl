kernel void add(global const int *x, global int *y) {
  y[get_global_id(0)] += x[get_global_id(0)];
}

struct Pair {
  char small;
  long large;
};

kernel void values(global double *out, char c, uint u, long l, float f, double d,
                   int3 v, struct Pair pair, global int *maybe, local int *scratch) {
  scratch[1] = v.z;
  barrier(CLK_LOCAL_MEM_FENCE);
  double all[] = {c, u, l, f, d, v.x, scratch[1], pair.small, pair.large, maybe == 0};
  for (int i = 0; i < 10; ++i)
    out[i] = all[i];
}

kernel void grid(global int *out) {
  if (get_global_linear_id() == 0)
    vstore4((int4)(get_work_dim(), get_num_groups(1), get_local_size(1), get_global_id(0)),
            0, out);
}

struct Span {
  int count;
  global int *items;
};

kernel void fill(struct Span span) {
  for (int i = 0; i < span.count; ++i)
    span.items[i] = i + 1;
}

kernel void shift(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, place, read_imagef(from, sampler, place + (int2)(1, 0)));
}

kernel void check(int n) {
  if (n < 0)
    __builtin_trap();
  if (n > 0)
    printf("n is %d\n", n);
}

kernel void spin(global uint *x, int outer) {
  uint value = *x;
  for (int i = 0; i < outer; ++i)
    for (int j = 0; j < 1000; ++j)
      value = value * value + i;
  *x = value;
}
