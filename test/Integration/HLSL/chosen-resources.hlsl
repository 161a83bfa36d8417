// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

RWStructuredBuffer<int> a : register(u0);
RWStructuredBuffer<int> b : register(u1);
RWBuffer<int> c : register(u2);
RWBuffer<int> d[2] : register(u3);

__attribute__((noinline)) void bump(RWBuffer<int> buffer, uint i) { buffer[i] += 1; }
__attribute__((noinline)) int peek(uint i) { return a[i]; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RWStructuredBuffer<int> target = a;
  for (uint step = 0; step < i; ++step)
    if (step == 1)
      target = b;
  target[i] = i & 1 ? c[i] : peek(i) + 5;
  RWBuffer<int> local[3] = {c, d[1], d[0]};
  bump(local[i % 3], i);
}

// PY: a, b, c, d0, d1 = launch(
// PY:     "main", *(Bound(0, n, np.full(4, 10 * n, np.int32)) for n in (0, 1)),
// PY:     *(Bound(0, n, Image(np.full(4, 10 * n, np.int32))) for n in (2, 3, 3)))
// PY: expect([a, b], [[5, 20, 0, 0], [10, 10, 5, 20]])
// PY: expect([c, d0, d1], [[21, 20, 20, 21], [30, 30, 31, 30], [30, 31, 30, 30]])
