// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

// Each counter takes the next free binding after its buffer.
ConsumeStructuredBuffer<int> source;
AppendStructuredBuffer<int> odd;
RWStructuredBuffer<int> even;

[numthreads(6, 1, 1)]
void main() {
  int value = source.Consume();
  if (value & 1)
    odd.Append(value);
  else
    even[even.DecrementCounter()] = value;
}

// PY: words = ([1, 2, 3, 4, 5, 7, 8, 10], [7], [0] * 6, [1], [0] * 4, [4])
// PY: _, left, odd, odd_count, even, even_count = launch(
// PY:     "main", *(Bound(0, n, np.array(each, np.int32)) for n, each in enumerate(words)))
// PY: expect([left[0], odd_count[0], even_count[0]], [1, 4, 1])
// PY: expect(np.sort(odd), [0, 0, 0, 3, 5, 7])
// PY: expect(np.sort(even[1:]), [2, 4, 8])
