// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

// Implicit bindings fill the gaps in their set, in the order of declaration.
RWStructuredBuffer<int> first;
RWStructuredBuffer<int> unused;
RWStructuredBuffer<int> fixed : register(u1);
cbuffer Settings { int base; }
RWStructuredBuffer<int> elsewhere : register(space3);
RWStructuredBuffer<int> last;

[numthreads(1, 1, 1)]
void main() {
  last[0] = base + 4;
  elsewhere[0] = base + 3;
  fixed[0] = base + 2;
  first[0] = base + 1;
}

// PY: places = (0, 0), (0, 1), (3, 0), (0, 3)
// PY: got = launch("main", Bound(0, 2, np.int32(10)),
// PY:              *(Bound(*place, np.zeros(1, np.int32)) for place in places))
// PY: expect(np.concatenate(got), [11, 12, 13, 14])
