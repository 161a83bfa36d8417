// Moves an array of structs, and wraps each index by a run-time size.
typedef struct {
  float place[3], speed[3], mass, charge;
} Particle;

kernel void run(global Particle *particles, global const float *field, int side, float time) {
  Particle particle = particles[get_global_id(0)];
  int cell = 0;
  for (int axis = 0; axis < 3; axis++)
    cell = cell * side + (int)(particle.place[axis] * 1000) % side;
  for (int axis = 0; axis < 3; axis++) {
    particle.speed[axis] += time * field[cell + axis] * particle.charge / (particle.mass + 1);
    particle.place[axis] += time * particle.speed[axis];
  }
  particles[get_global_id(0)] = particle;
}
