// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: %if opencl %{ %compile=opencl -O0 && %run %}
// RUN: %if vulkan %{ %compile=vulkan --index-bitwidth=32 && %run %}

gpu.module @memrefs {
  // Sizes, strides and the offset come from the arrays.
  // PY: x = np.arange(15, dtype=np.float32).reshape(3, 5)
  // PY: _, y = launch("transpose", x, np.zeros((5, 3), np.float32), groups=(8, 4))
  // PY: expect(y, x.T)
  gpu.func @transpose(%x: memref<?x?xf32>,
                      %y: memref<?x?xf32, strided<[?, ?], offset: ?>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %j = gpu.global_id x
    %i = gpu.global_id y
    %rows = memref.dim %x, %c0 : memref<?x?xf32>
    %columns = memref.dim %x, %c1 : memref<?x?xf32>
    %a = arith.cmpi ult, %i, %rows : index
    %b = arith.cmpi ult, %j, %columns : index
    %inside = arith.andi %a, %b : i1
    scf.if %inside {
      %v = memref.load %x[%i, %j] : memref<?x?xf32>
      memref.store %v, %y[%j, %i] : memref<?x?xf32, strided<[?, ?], offset: ?>>
    }
    gpu.return
  }

  // PY: x = np.arange(48, dtype=np.int32).reshape(6, 8)
  // PY: _, y = launch("views", x, np.zeros((3, 4), np.int32))
  // PY: expect(y, [x[1::2, 1:8:2].T[:, 2], x.reshape(-1)[::-1][:4], x.reshape(6, 2, 4)[3, 1]])
  gpu.func @views(%x: memref<?x8xi32>, %y: memref<3x4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %rows = memref.dim %x, %c0 : memref<?x8xi32>
    %odd = memref.subview %x[1, 1] [3, 4] [2, 2] : memref<?x8xi32> to memref<3x4xi32, strided<[16, 2], offset: 9>>
    %turned = memref.transpose %odd (i, j) -> (j, i) : memref<3x4xi32, strided<[16, 2], offset: 9>> to memref<4x3xi32, strided<[2, 16], offset: 9>>
    %first = memref.subview %turned[0, 2] [4, 1] [1, 1] : memref<4x3xi32, strided<[2, 16], offset: 9>> to memref<4xi32, strided<[2], offset: 41>>
    %y0 = memref.subview %y[0, 0] [1, 4] [1, 1] : memref<3x4xi32> to memref<4xi32, strided<[1]>>
    memref.copy %first, %y0 : memref<4xi32, strided<[2], offset: 41>> to memref<4xi32, strided<[1]>>
    %backward = memref.reinterpret_cast %x to offset: [47], sizes: [4], strides: [-1] : memref<?x8xi32> to memref<4xi32, strided<[-1], offset: 47>>
    %y1 = memref.subview %y[1, 0] [1, 4] [1, 1] : memref<3x4xi32> to memref<4xi32, strided<[1], offset: 4>>
    memref.copy %backward, %y1 : memref<4xi32, strided<[-1], offset: 47>> to memref<4xi32, strided<[1], offset: 4>>
    %halves = memref.expand_shape %x [[0], [1, 2]] output_shape [%rows, 2, 4] : memref<?x8xi32> into memref<?x2x4xi32>
    %third = memref.subview %halves[3, 1, 0] [1, 1, 4] [1, 1, 1] : memref<?x2x4xi32> to memref<4xi32, strided<[1], offset: 28>>
    %y2 = memref.subview %y[2, 0] [1, 4] [1, 1] : memref<3x4xi32> to memref<4xi32, strided<[1], offset: 8>>
    memref.copy %third, %y2 : memref<4xi32, strided<[1], offset: 28>> to memref<4xi32, strided<[1], offset: 8>>
    gpu.return
  }

  // A dimension, and a shape, that are chosen at run time.
  // PY: x = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
  // PY: expect(launch("reshape", x, np.int32([4, 6]), np.zeros(3, np.int32), groups=3)[2], [2, 9, 16])
  gpu.func @reshape(%x: memref<?x?x?xi32>, %shape: memref<2xi32>, %y: memref<3xi32>) kernel {
    %i = gpu.block_id x
    %size = memref.dim %x, %i : memref<?x?x?xi32>
    %matrix = memref.reshape %x(%shape) : (memref<?x?x?xi32>, memref<2xi32>) -> memref<?x?xi32>
    %v = memref.load %matrix[%i, %size] : memref<?x?xi32>
    memref.store %v, %y[%i] : memref<3xi32>
    gpu.return
  }

  memref.global "private" constant @squares : memref<2x2xi32> = dense<[[1, 4], [9, 16]]>
  memref.global "private" constant @flags : memref<4xi1> = dense<[true, false, false, true]>
  memref.global "private" constant @places : memref<4xindex> = dense<[3, 2, 0, 1]>
  memref.global "private" constant @blob : memref<4xi32> = dense_resource<tens>
  memref.global "private" @counter : memref<i32> = dense<100>
  memref.global "private" @shared : memref<4xi32, #gpu.address_space<workgroup>> = uninitialized

  // PY: y, = launch("globals", np.zeros(4, np.int32), group_size=4)
  // PY: expect(y, [16 + 10 + 106, 9 + 106, 1 + 106, 4 + 40 + 106])
  gpu.func @globals(%y: memref<4xi32>) kernel {
    %zero = arith.constant 0 : i32
    %i = gpu.thread_id x
    %squares = memref.get_global @squares : memref<2x2xi32>
    %flat = memref.collapse_shape %squares [[0, 1]] : memref<2x2xi32> into memref<4xi32>
    %flags = memref.get_global @flags : memref<4xi1>
    %places = memref.get_global @places : memref<4xindex>
    %tens = memref.get_global @blob : memref<4xi32>
    %counter = memref.get_global @counter : memref<i32>
    %shared = memref.get_global @shared : memref<4xi32, #gpu.address_space<workgroup>>
    %square = memref.load %flat[%i] : memref<4xi32>
    memref.store %square, %shared[%i] : memref<4xi32, #gpu.address_space<workgroup>>
    %id = arith.index_cast %i : index to i32
    %old = memref.atomic_rmw addi %id, %counter[] : (i32, memref<i32>) -> i32
    gpu.barrier
    %place = memref.load %places[%i] : memref<4xindex>
    %a = memref.load %shared[%place] : memref<4xi32, #gpu.address_space<workgroup>>
    %flag = memref.load %flags[%i] : memref<4xi1>
    %ten = memref.load %tens[%i] : memref<4xi32>
    %b = arith.select %flag, %ten, %zero : i32
    %c = memref.load %counter[] : memref<i32>
    %ab = arith.addi %a, %b : i32
    %sum = arith.addi %ab, %c : i32
    memref.store %sum, %y[%i] : memref<4xi32>
    gpu.return
  }

  func.func @second_half(%m: memref<?xi32>) -> memref<?xi32, strided<[1], offset: ?>> {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %n = memref.dim %m, %c0 : memref<?xi32>
    %half = arith.divui %n, %c2 : index
    %view = memref.subview %m[%half] [%half] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: ?>>
    return %view : memref<?xi32, strided<[1], offset: ?>>
  }

  // One type stands for a buffer, an alloca and a constant, chosen at run time.
  // PY: x = np.array([5, 6, 7, 8], np.int32)
  // PY: _, y = launch("mixed", x, np.zeros(3, np.int32), group_size=3)
  // PY: expect(y, [7, -1, 9])
  gpu.func @mixed(%x: memref<?xi32>, %y: memref<3xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %minus = arith.constant -1 : i32
    %i = gpu.thread_id x
    %own = memref.alloca() : memref<2xi32>
    memref.store %minus, %own[%c1] : memref<2xi32>
    %chosen = scf.index_switch %i -> memref<?xi32>
    case 0 { scf.yield %x : memref<?xi32> }
    case 1 {
      %m = memref.cast %own : memref<2xi32> to memref<?xi32>
      scf.yield %m : memref<?xi32>
    }
    default {
      %squares = memref.get_global @squares : memref<2x2xi32>
      %flat = memref.collapse_shape %squares [[0, 1]] : memref<2x2xi32> into memref<4xi32>
      %m = memref.cast %flat : memref<4xi32> to memref<?xi32>
      scf.yield %m : memref<?xi32>
    }
    %half = func.call @second_half(%chosen) : (memref<?xi32>) -> memref<?xi32, strided<[1], offset: ?>>
    %v = memref.load %half[%c0] : memref<?xi32, strided<[1], offset: ?>>
    memref.store %v, %y[%i] : memref<3xi32>
    gpu.return
  }

  // Two buffers that a loop swaps.
  // PY: x = np.arange(8, dtype=np.int32)
  // PY: expect(launch("ping_pong", x, np.int32(3))[0], np.roll(x, -3) + 3 * 7)
  gpu.func @ping_pong(%x: memref<8xi32>, %rounds: i32)
      workgroup(%a: memref<8xi32, #gpu.address_space<workgroup>>)
      private(%own: memref<1xi32, #gpu.address_space<private>>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %k0 = arith.constant 0 : i32
    %k1 = arith.constant 1 : i32
    %k7 = arith.constant 7 : i32
    %i = gpu.thread_id x
    %next = affine.apply affine_map<()[i] -> ((i + 1) mod 8)>()[%i]
    %b = memref.alloc() : memref<8xi32, #gpu.address_space<workgroup>>
    memref.store %k7, %own[%c0] : memref<1xi32, #gpu.address_space<private>>
    %v = memref.load %x[%i] : memref<8xi32>
    memref.store %v, %a[%i] : memref<8xi32, #gpu.address_space<workgroup>>
    %last:2 = scf.for %r = %k0 to %rounds step %k1 iter_args(%from = %a, %to = %b)
        -> (memref<8xi32, #gpu.address_space<workgroup>>, memref<8xi32, #gpu.address_space<workgroup>>) : i32 {
      gpu.barrier
      %w = memref.load %from[%next] : memref<8xi32, #gpu.address_space<workgroup>>
      %step = memref.load %own[%c0] : memref<1xi32, #gpu.address_space<private>>
      %sum = arith.addi %w, %step : i32
      memref.store %sum, %to[%i] : memref<8xi32, #gpu.address_space<workgroup>>
      scf.yield %to, %from : memref<8xi32, #gpu.address_space<workgroup>>, memref<8xi32, #gpu.address_space<workgroup>>
    }
    %result = memref.load %last#0[%i] : memref<8xi32, #gpu.address_space<workgroup>>
    memref.store %result, %x[%i] : memref<8xi32>
    memref.dealloc %b : memref<8xi32, #gpu.address_space<workgroup>>
    gpu.return
  }

  // PY: x = np.arange(6, dtype=np.float32)
  // PY: expect(launch("dynamic_shared", x, local(64 + 6), group_size=6)[0], x[::-1] * 2)
  gpu.func @dynamic_shared(%x: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %i = gpu.thread_id x
    %n = gpu.block_dim x
    %back = affine.apply affine_map<()[i, n] -> (n - 1 - i)>()[%i, %n]
    %memory = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %floats = memref.view %memory[%c0][%n] : memref<?xi8, #gpu.address_space<workgroup>> to memref<?xf32, #gpu.address_space<workgroup>>
    %bytes = memref.view %memory[%c64][%n] : memref<?xi8, #gpu.address_space<workgroup>> to memref<?xi8, #gpu.address_space<workgroup>>
    %v = memref.load %x[%i] : memref<?xf32>
    %byte = arith.fptosi %v : f32 to i8
    memref.store %v, %floats[%i] : memref<?xf32, #gpu.address_space<workgroup>>
    memref.store %byte, %bytes[%i] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.barrier
    %a = memref.load %floats[%back] : memref<?xf32, #gpu.address_space<workgroup>>
    %b = memref.load %bytes[%back] : memref<?xi8, #gpu.address_space<workgroup>>
    %bf = arith.sitofp %b : i8 to f32
    %sum = arith.addf %a, %bf : f32
    memref.store %sum, %x[%i] : memref<?xf32>
    gpu.return
  }
}

{-#
  dialect_resources: {
    builtin: { tens: "0x040000000A000000140000001E00000028000000" }
  }
#-}
