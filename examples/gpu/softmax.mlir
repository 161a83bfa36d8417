// Softmax over the rows of a matrix of any shape, with a workgroup for each row.
gpu.module @kernels {
  gpu.func @softmax(%x: memref<?x?xf32>, %y: memref<?x?xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %lowest = arith.constant 0xFF800000 : f32
    %row = gpu.block_id x
    %first = gpu.thread_id x
    %step = gpu.block_dim x
    %columns = memref.dim %x, %c1 : memref<?x?xf32>

    %own_max = scf.for %j = %first to %columns step %step iter_args(%max = %lowest) -> f32 {
      %v = memref.load %x[%row, %j] : memref<?x?xf32>
      %next = arith.maxnumf %max, %v : f32
      scf.yield %next : f32
    }
    %max = gpu.all_reduce maxnumf %own_max uniform {} : (f32) -> f32

    %own_sum = scf.for %j = %first to %columns step %step iter_args(%sum = %zero) -> f32 {
      %v = memref.load %x[%row, %j] : memref<?x?xf32>
      %shifted = arith.subf %v, %max : f32
      %e = math.exp %shifted : f32
      memref.store %e, %y[%row, %j] : memref<?x?xf32>
      %next = arith.addf %sum, %e : f32
      scf.yield %next : f32
    }
    %sum = gpu.all_reduce add %own_sum uniform {} : (f32) -> f32

    scf.for %j = %first to %columns step %step {
      %e = memref.load %y[%row, %j] : memref<?x?xf32>
      %share = arith.divf %e, %sum : f32
      memref.store %share, %y[%row, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
