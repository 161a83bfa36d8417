cp examples/gpu/softmax.mlir kernel.mlir
sed 's/${[MNK]}/16/g' examples/gpu/gemm.mlir.in > gemm.mlir
