// A quotient of over 64 bits rounds down in all of its words.

// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

// PY: words = np.int64([[-2, -1], [-14, -1], [15, 0]])
// PY: [got] = launch("floor", words, groups=3)
// PY: expect(got, [[-1, -1], [-2, -1], [2, 0]])
gpu.module @wide {
  gpu.func @floor(%x: memref<3xi128>) kernel {
    %i = gpu.block_id x
    %seven = arith.constant 7 : i128
    %dividend = memref.load %x[%i] : memref<3xi128>
    %quotient = arith.floordivsi %dividend, %seven : i128
    memref.store %quotient, %x[%i] : memref<3xi128>
    gpu.return
  }
}
