// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

RWStructuredBuffer<int> result : register(u0);

// Each invocation runs the initializer once, on its own first call.
int count(int start) {
  static int next = start;
  return next++;
}

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (uint n = 0; n < 3; ++n)
    result[i * 3 + n] = count(100 * i + 10 * (n + 1));
}

// PY: (got,) = launch("main", Bound(0, 0, np.zeros((2, 3), np.int32)))
// PY: expect(got, [[10, 11, 12], [110, 111, 112]])
