// REQUIRES: maximal-reconvergence
// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

RWStructuredBuffer<int> result;

// Four lanes are one wave, perhaps a partial one, on any device.
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int value = 3 - 2 * (int)i, inLoop = 0;
  for (uint round = 0;; ++round) {
    // The loop's only exit: just the tokens tell that this is inside.
    if (round >= i / 2) {
      inLoop = __builtin_hlsl_wave_active_sum(1 << i);
      break;
    }
    // clang's optimizer deletes a loop without effects, and breaks its token.
    result[i] = result[i] * 3 + 1;
  }
  int values[13] = {
      __builtin_hlsl_wave_get_lane_index(),
      __builtin_hlsl_wave_get_lane_count(),
      __builtin_hlsl_wave_is_first_lane(),
      __builtin_hlsl_wave_active_all_true(value > 0),
      __builtin_hlsl_wave_active_any_true(value > 2),
      __builtin_hlsl_wave_active_count_bits(i != 1),
      __builtin_hlsl_wave_active_ballot(i != 1).x,
      __builtin_hlsl_wave_active_min(value),
      __builtin_hlsl_wave_active_max((uint)value),
      __builtin_hlsl_wave_active_max(float2(value, -0.5f * value)).y * 2,
      __builtin_hlsl_wave_read_lane_at(value, 3 - i),
      inLoop,
      __builtin_hlsl_wave_active_sum(1 << i)};
  for (uint n = 0; n < 13; ++n)
    result[n * 4 + i] = values[n];
}

// PY: (got,) = launch("main", Bound(0, 0, np.zeros((13, 4), np.int32)))
// PY: assert got[1, 0] in (4, 8, 16, 32, 64, 128)
// PY: expect(np.delete(got, 1, 0), [
// PY:     [0, 1, 2, 3], [1, 0, 0, 0], [0] * 4, [1] * 4, [3] * 4, [13] * 4, [-3] * 4,
// PY:     [-1] * 4, [3] * 4, [-3, -1, 1, 3], [3, 3, 12, 12], [15] * 4])
