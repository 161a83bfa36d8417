// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

// Splat and sparse globals keep their values. The long ones take several
// instructions on OpenCL.
gpu.module @kernels {
  memref.global "private" constant @sevens : memref<140000xi32> = dense<7>
  memref.global "private" constant @few : memref<2x70000xf16> = sparse<[[1, 69999], [0, 1], [0, 1]], [3.0, 2.0, 9.0]>
  memref.global "private" constant @nibbles : memref<140000xi4> = sparse<[[1], [0], [65532]], [5, 3, 15]>
  memref.global "private" constant @sixes : memref<140000xi4> = dense<6>
  memref.global "private" constant @flags : memref<140000xi1> = sparse<[[0], [139999]], true>
  memref.global "private" constant @pairs : memref<140000xcomplex<f32>> = sparse<[[1]], [(4.0, 8.0)]>

  // PY: at = np.int64([0, 1, 2, 65532, 139999])
  // PY: _, got = launch("look_up", at, np.zeros((5, 6), "i4"), group_size=5)
  // PY: expect(got.T, [[7] * 5, [0, 2, 0, 0, 3], [3, 5, 0, 15, 0], [6] * 5, [1, 0, 0, 0, 1], [0, 8, 0, 0, 0]])
  gpu.func @look_up(%at: memref<5xindex>, %out: memref<5x6xi32>) kernel {
    %c0 = arith.constant 0 : index
    %width = arith.constant 70000 : index
    %t = gpu.thread_id x
    %i = memref.load %at[%t] : memref<5xindex>
    %row = arith.divui %i, %width : index
    %column = arith.remui %i, %width : index
    %sevens = memref.get_global @sevens : memref<140000xi32>
    %few = memref.get_global @few : memref<2x70000xf16>
    %nibbles = memref.get_global @nibbles : memref<140000xi4>
    %sixes = memref.get_global @sixes : memref<140000xi4>
    %flags = memref.get_global @flags : memref<140000xi1>
    %pairs = memref.get_global @pairs : memref<140000xcomplex<f32>>
    %a = memref.load %sevens[%i] : memref<140000xi32>
    %half = memref.load %few[%row, %column] : memref<2x70000xf16>
    %b = arith.fptosi %half : f16 to i32
    %nibble = memref.load %nibbles[%i] : memref<140000xi4>
    %c = arith.extui %nibble : i4 to i32
    %six = memref.load %sixes[%i] : memref<140000xi4>
    %d = arith.extui %six : i4 to i32
    %flag = memref.load %flags[%i] : memref<140000xi1>
    %e = arith.extui %flag : i1 to i32
    %pair = memref.load %pairs[%i] : memref<140000xcomplex<f32>>
    %part = complex.im %pair : complex<f32>
    %f = arith.fptosi %part : f32 to i32
    %all = vector.from_elements %a, %b, %c, %d, %e, %f : vector<6xi32>
    vector.store %all, %out[%t, %c0] : memref<5x6xi32>, vector<6xi32>
    gpu.return
  }
}
