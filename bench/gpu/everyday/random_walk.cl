// Normal steps from a 64-bit generator, by Box and Muller's method.
float draw(ulong *state) {
  *state = *state * 6364136223846793005ul + 1442695040888963407ul;
  return (uint)((*state ^ *state >> 29) >> 40) * 0x1p-24f + 0x1p-25f;
}

kernel void run(global float *end, int steps) {
  ulong state = get_global_id(0) * 0x9e3779b97f4a7c15ul;
  float place = 0;
  for (int step = 0; step < steps; step++) {
    float radius = sqrt(-2 * log(draw(&state)));
    place += radius * cos(2 * M_PI_F * draw(&state));
  }
  end[get_global_id(0)] = place;
}
