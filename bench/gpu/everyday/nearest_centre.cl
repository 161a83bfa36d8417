// The assignment step of k-means, with a point in a private array.
kernel void run(global const float *points, global const float *centres, global int *nearest, int count) {
  float point[16], least = INFINITY;
  for (int axis = 0; axis < 16; axis++)
    point[axis] = points[axis * get_global_size(0) + get_global_id(0)];
  int best = 0;
  for (int centre = 0; centre < count; centre++) {
    float distance = 0;
    for (int axis = 0; axis < 16; axis++) {
      float step = point[axis] - centres[centre * 16 + axis];
      distance += step * step;
    }
    if (distance < least)
      least = distance, best = centre;
  }
  nearest[get_global_id(0)] = best;
}
