// An index of 32 bits wraps and has its sign there, in constants too.

// RUN: %if opencl %{ %compile=opencl --index-bitwidth=32 && %run %}
// RUN: %if vulkan %{ %compile=vulkan --index-bitwidth=32 --verify-each && %run %}

// PY: [got] = launch("narrow", np.int32([-9, 0, 0, 0]))
// PY: expect(got, [-3, 2**31 - 1, -9, 1])
gpu.module @narrow {
  gpu.func @narrow(%x: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %all = arith.constant -1 : index
    %word = memref.load %x[%c0] : memref<4xi32>
    %i = arith.index_castui %word : i32 to index
    %third = arith.divsi %i, %c3 : index
    %half = arith.divui %all, %c2 : index
    %least = arith.minsi %i, %c0 : index
    %case = scf.index_switch %c3 -> index
    case 0x100000003 { scf.yield %c0 : index }
    default {
      %c1 = arith.constant 1 : index
      scf.yield %c1 : index
    }
    %results = vector.from_elements %third, %half, %least, %case : vector<4xindex>
    %words = arith.index_cast %results : vector<4xindex> to vector<4xi32>
    %size = arith.muli %c2, %c2 : index
    %scratch = memref.alloca(%size) : memref<?xi32>
    vector.store %words, %scratch[%c0] : memref<?xi32>, vector<4xi32>
    %stored = vector.load %scratch[%c0] : memref<?xi32>, vector<4xi32>
    %whole = vector.type_cast %x : memref<4xi32> to memref<vector<4xi32>>
    memref.store %stored, %whole[] : memref<vector<4xi32>>
    gpu.return
  }
}
