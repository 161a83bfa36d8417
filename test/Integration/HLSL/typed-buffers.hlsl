// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

Buffer<float4> colours;
RWBuffer<float4> brighter;
Buffer<int2> pairs;
RWBuffer<int> differences;
RWBuffer<uint2> partly;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  brighter[i] = colours[i].wzyx * 2;
  differences[i] = (pairs.Load(i).x - pairs[i].y) / 2;
  uint count;
  colours.GetDimensions(count);
  partly[i][i & 1] = count;
}

// PY: colours = np.arange(24, dtype=np.float32).reshape(6, 4)
// PY: pairs = np.array([[-8, 2], [9, 3], [0, 4], [1, 1]], np.int32)
// PY: texels = (colours, np.zeros((4, 4), np.float32), pairs, np.zeros(4, np.int32),
// PY:           np.full((4, 2), 9, np.uint32))
// PY: _, brighter, _, differences, partly = launch(
// PY:     "main", *(Bound(0, n, Image(each)) for n, each in enumerate(texels)))
// PY: expect(brighter, colours[:4, ::-1] * 2)
// PY: expect(differences, [-5, 3, -2, 0])
// PY: expect(partly, [[6, 9], [9, 6], [6, 9], [9, 6]])
