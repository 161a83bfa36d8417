// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

[[vk::constant_id(0)]] const int factor = 2;
[[vk::constant_id(4)]] const bool negates = false;
[[vk::constant_id(5)]] const float shift = 0.5;

struct Tally {
  int sum;
  void add(int value) { sum += value; }
};
RWStructuredBuffer<float> data;
groupshared float tile[8];
groupshared int tallies[8];
static Tally own = {3};
static int scaled = factor * 100;
static const int primes[4] = {2, 3, 5, 7};

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint i : SV_GroupIndex) {
  tile[i] = data[id];
  tallies[i] = i;
  own.add(primes[i & 3]);
  __builtin_hlsl_group_memory_barrier_with_group_sync();
  float value = tile[7 - i] + tallies[i ^ 1] + own.sum + scaled + shift;
  data[id] = negates ? -value : value;
}

// PY: data = np.arange(16, dtype=np.float32).reshape(2, 8)
// PY: common = data[:, ::-1] + (np.arange(8) ^ 1) + [5, 6, 8, 10] * 2
// PY: expect(launch("main", Bound(0, 0, data), groups=2)[0], common + 200.5)
// PY: (got,) = launch("main", Bound(0, 0, data), "spec:0=i32=3", "spec:4=u32=1",
// PY:                 "spec:5=f32=2", groups=2)
// PY: expect(got, -(common + 302))
