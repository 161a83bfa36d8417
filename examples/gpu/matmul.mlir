// C += A B in linalg. schedule.mlir maps it to the GPU, and
// docs/guides/ml-kernels.md walks through it.

func.func @matmul(%a: memref<128x64xf32>, %b: memref<64x256xf32>, %c: memref<128x256xf32>) {
  linalg.matmul ins(%a, %b : memref<128x64xf32>, memref<64x256xf32>) outs(%c : memref<128x256xf32>)
  return
}
