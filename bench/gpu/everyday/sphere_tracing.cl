// Marches rays through a grid of spheres, with the geometric functions.
float distanceToScene(float3 place) {
  float3 inCell = place - 4 * floor(place / 4) - 2;
  return fmin(length(inCell) - 1, place.y + 3);
}

kernel void run(global float *depth, int width) {
  float2 pixel = (float2)(get_global_id(0), get_global_id(1)) / width;
  float3 direction = normalize((float3)(pixel - 0.4f, 1));
  float travelled = 0;
  for (int step = 0; step < 64 && travelled < 40; step++) {
    float room = distanceToScene(direction * travelled);
    if (room < 1e-3f)
      break;
    travelled += room;
  }
  depth[get_global_id(1) * width + get_global_id(0)] = travelled;
}
