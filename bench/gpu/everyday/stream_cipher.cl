// Rounds of additions, rotations and exclusive ors on a private state, through helpers.
void stir(uint *state, int a, int b, int c, int d) {
  state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 15u);
  state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 11u);
}

kernel void run(global uint *text, constant uint *key) {
  uint state[16];
  for (int i = 0; i < 16; i++)
    state[i] = key[i] + get_global_id(0);
  for (int round = 0; round < 40; round++)
    for (int shift = 0; shift < 2; shift++)
      for (int i = 0; i < 4; i++)
        stir(state, i, 4 + (i + shift) % 4, 8 + (i + 2 * shift) % 4, 12 + (i + 3 * shift) % 4);
  for (int i = 0; i < 16; i++)
    text[i * get_global_size(0) + get_global_id(0)] ^= state[i];
}
