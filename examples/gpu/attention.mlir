// softmax(Q K^T * scale) V for sequences of any length and heads of 16 numbers.
// A work-item owns one query. Keys and values pass through workgroup memory 32
// at a time, and the softmax is rescaled as its maximum grows.
!sequences = memref<?x?x16xf32>
!tile = memref<32xvector<16xf32>, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @attention(%q: !sequences, %k: !sequences, %v: !sequences, %scale: f32, %out: !sequences)
      workgroup(%keys: !tile, %values: !tile)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %zero = arith.constant 0.0 : f32
    %lowest = arith.constant 0xFF800000 : f32
    %zeros = arith.constant dense<0.0> : vector<16xf32>
    %head = gpu.block_id y
    %row = gpu.global_id x
    %slot = gpu.thread_id x
    %length = memref.dim %k, %c1 : !sequences

    // Rows past the end read as zeros, and are not written.
    %queries = vector.transfer_read %q[%head, %row, %c0], %zero {in_bounds = [false, true]} : !sequences, vector<1x16xf32>
    %query = vector.extract %queries[0] : vector<16xf32> from vector<1x16xf32>

    %end:3 = scf.for %start = %c0 to %length step %c32
        iter_args(%max0 = %lowest, %sum0 = %zero, %mix0 = %zeros) -> (f32, f32, vector<16xf32>) {
      %count = affine.min affine_map<(start)[length] -> (32, length - start)>(%start)[%length]
      %loads = arith.cmpi slt, %slot, %count : index
      gpu.barrier
      scf.if %loads {
        %source = arith.addi %start, %slot : index
        %key = vector.load %k[%head, %source, %c0] : !sequences, vector<16xf32>
        %value = vector.load %v[%head, %source, %c0] : !sequences, vector<16xf32>
        memref.store %key, %keys[%slot] : !tile
        memref.store %value, %values[%slot] : !tile
      }
      gpu.barrier

      %next:3 = scf.for %j = %c0 to %count step %c1
          iter_args(%max = %max0, %sum = %sum0, %mix = %mix0) -> (f32, f32, vector<16xf32>) {
        %key = memref.load %keys[%j] : !tile
        %value = memref.load %values[%j] : !tile
        %products = arith.mulf %query, %key : vector<16xf32>
        %dot = vector.reduction <add>, %products : vector<16xf32> into f32
        %score = arith.mulf %dot, %scale : f32

        %new_max = arith.maxnumf %max, %score : f32
        %drop = arith.subf %max, %new_max : f32
        %gap = arith.subf %score, %new_max : f32
        %decay = math.exp %drop : f32
        %weight = math.exp %gap : f32
        %new_sum = math.fma %sum, %decay, %weight : f32
        %decays = vector.broadcast %decay : f32 to vector<16xf32>
        %weights = vector.broadcast %weight : f32 to vector<16xf32>
        %kept = arith.mulf %mix, %decays : vector<16xf32>
        %new_mix = vector.fma %value, %weights, %kept : vector<16xf32>
        scf.yield %new_max, %new_sum, %new_mix : f32, f32, vector<16xf32>
      }
      scf.yield %next#0, %next#1, %next#2 : f32, f32, vector<16xf32>
    }

    %sums = vector.broadcast %end#1 : f32 to vector<16xf32>
    %result = arith.divf %end#2, %sums : vector<16xf32>
    %results = vector.broadcast %result : vector<16xf32> to vector<1x16xf32>
    vector.transfer_write %results, %out[%head, %row, %c0] {in_bounds = [false, true]} : vector<1x16xf32>, !sequences
    gpu.return
  }
}
