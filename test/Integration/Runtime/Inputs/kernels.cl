kernel void add(global int *x, int amount) { x[get_global_id(0)] += amount; }

kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

// Each store is seen through the other argument if the two overlap.
kernel void overlap(global int *a, global int *b) {
  a[4] = 1;
  b[0] += 10;
  a[4] += 100;
}

kernel void compare(global int *a, global int *b, global int *out) {
  out[0] = a == 0;
  out[1] = a == b;
  out[2] = a && a + 4 == b;
}

kernel void reverse(global int *x, local int *scratch) {
  size_t id = get_local_id(0);
  scratch[id] = x[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[id] = scratch[get_local_size(0) - 1 - id];
}

// Each work-item counts itself in the place that its group ids give it, if they
// agree with its global ids.
kernel void grid(global uint *counts) {
  uint place = 0;
  for (int axis = 2; axis >= 0; --axis) {
    if (get_global_id(axis) != get_group_id(axis) * get_local_size(axis) +
                                   get_local_id(axis) + get_global_offset(axis))
      return;
    place = place * get_num_groups(axis) + get_group_id(axis);
  }
  atomic_inc(&counts[place]);
}

kernel void number(global uint *x) { x[get_global_id(0)] = get_global_id(0); }

// This is more than push constants hold.
typedef struct {
  int values[100];
} Table;
kernel void look_up(Table table, global int *x) {
  x[get_global_id(0)] += table.values[get_global_id(0)];
}

kernel void mirror(read_only image2d_t in, sampler_t sampler,
                   write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, (float2)(1.5f - at.x, at.y)));
}

kernel void say(int times) {
  for (int i = 0; i < times; ++i)
    printf("%d ", i);
}
