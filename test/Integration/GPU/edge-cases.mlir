// Cases that upstream's folders or lowerings get wrong.

// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: %if vulkan %{ %compile=vulkan -O0 && %run %}

gpu.module @edges {
  // PY: _, trips = launch("loops", np.int64([2**32 + 2, 2**63 - 1]), np.zeros(6, np.int32))
  // PY: expect(trips, [60, 3, 2, 3, 7, 12])
  gpu.func @loops(%in: memref<2xindex>, %out: memref<6xi32>) kernel {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %low = arith.constant -120 : i8
    %high = arith.constant 120 : i8
    %four = arith.constant 4 : i8
    %hundred = arith.constant 100 : i8
    %span = scf.for %i = %low to %high step %four iter_args(%n = %zero) -> i32 : i8 {
      %next = arith.addi %n, %one : i32
      scf.yield %next : i32
    }
    %wraps = scf.for %i = %low to %high step %hundred iter_args(%n = %zero) -> i32 : i8 {
      %next = arith.addi %n, %one : i32
      scf.yield %next : i32
    }
    %top = arith.constant 255 : i8
    %unsigned = scf.for unsigned %i = %hundred to %top step %hundred iter_args(%n = %zero) -> i32 : i8 {
      %next = arith.addi %n, %one : i32
      scf.yield %next : i32
    }
    %selector = affine.load %in[0] : memref<2xindex>
    %last = affine.load %in[1] : memref<2xindex>
    %quarter = arith.constant 0x3000000000000000 : index
    %parallel = scf.parallel (%i) = (%selector) to (%last) step (%quarter) init (%zero) -> i32 {
      scf.reduce(%one : i32) {
      ^bb0(%a: i32, %b: i32):
        %sum = arith.addi %a, %b : i32
        scf.reduce.return %sum : i32
      }
    }
    %chosen = scf.index_switch %selector -> i32
    case 2 { scf.yield %one : i32 }
    case 0x100000002 {
      %seven = arith.constant 7 : i32
      scf.yield %seven : i32
    }
    default { scf.yield %zero : i32 }
    %twice:3 = scf.while (%i = %three, %sum = %zero) : (i32, i32) -> (i32, i32, i32) {
      %again = arith.cmpi sgt, %i, %zero : i32
      %term = scf.if %again -> i32 {
        affine.store %i, %out[0] : memref<6xi32>
        scf.yield %i : i32
      } else {
        scf.yield %zero : i32
      }
      scf.condition(%again) %term, %term, %sum : i32, i32, i32
    } do {
    ^bb0(%a: i32, %b: i32, %sum: i32):
      %both = arith.addi %a, %b : i32
      %total = arith.addi %sum, %both : i32
      %next = arith.subi %b, %one : i32
      scf.yield %next, %total : i32, i32
    }
    %c0 = arith.constant 0 : index
    %all = vector.from_elements %span, %wraps, %unsigned, %parallel, %chosen, %twice#2 : vector<6xi32>
    vector.store %all, %out[%c0] : memref<6xi32>, vector<6xi32>
    gpu.return
  }

  // PY: [got] = launch("integers", np.int64([-2**63, -2**63, 0, -30000]))
  // PY: expect(got, [-(2**63 // 3), -(2**63 // 5), -3276, 1])
  gpu.func @integers(%x: memref<4xindex>) kernel {
    %three = index.constant 3
    %a = affine.load %x[0] : memref<4xindex>
    %b = affine.load %x[1] : memref<4xindex>
    %d = affine.load %x[3] : memref<4xindex>
    %third = index.ceildivs %a, %three
    %fifth = affine.apply affine_map<()[n] -> (n ceildiv 5)>()[%b]
    %lowest = arith.constant -32768 : i16
    %ten = arith.constant 10 : i16
    %tenth = arith.ceildivsi %lowest, %ten : i16
    %step = arith.constant 20000 : i16
    %short = arith.index_cast %d : index to i16
    %once = arith.addi %short, %step overflow<nsw> : i16
    %twice = arith.addi %once, %step overflow<nsw> : i16
    %over = arith.cmpi sgt, %twice, %ten : i16
    %c = arith.index_cast %tenth : i16 to index
    %e = arith.index_castui %over : i1 to index
    affine.store %third, %x[0] : memref<4xindex>
    affine.store %fifth, %x[1] : memref<4xindex>
    affine.store %c, %x[2] : memref<4xindex>
    affine.store %e, %x[3] : memref<4xindex>
    gpu.return
  }

  // PY: z = np.complex64([1 + 5j, 1e-20j, 0.25 + 0.5j])
  // PY: [got] = launch("complex", z)
  // PY: expect(got.view(np.float32), [1, 5 - 2 * np.pi, 0, 1e-20, 0, 0], rtol=1e-5)
  gpu.func @complex(%x: memref<3xcomplex<f32>>) kernel {
    %a = affine.load %x[0] : memref<3xcomplex<f32>>
    %b = affine.load %x[1] : memref<3xcomplex<f32>>
    %c = affine.load %x[2] : memref<3xcomplex<f32>>
    %power = complex.exp %a : complex<f32>
    %principal = complex.log %power : complex<f32>
    %sine = complex.sin %b : complex<f32>
    %huge = complex.constant [1.0e9 : f32, 1.0e9 : f32] : complex<f32>
    %sum = complex.add %c, %huge : complex<f32>
    %lost = complex.sub %sum, %huge : complex<f32>
    affine.store %principal, %x[0] : memref<3xcomplex<f32>>
    affine.store %sine, %x[1] : memref<3xcomplex<f32>>
    affine.store %lost, %x[2] : memref<3xcomplex<f32>>
    gpu.return
  }

  // PY: z = np.complex64([3e38 + 3e38j, -1 + 1e-10j, 1e-20 - 1e-20j, 1e20j])
  // PY: _, got = launch("extremes", z, np.zeros((4, 3), np.complex64), group_size=4)
  // PY: z = z.astype(complex)
  // PY: want = np.array([np.log(z), np.where(abs(z) < 1e-9, z, np.log(1 + z)), z / abs(z)]).T
  // PY: expect(abs(got - want) < 1e-6 * abs(want), np.ones((4, 3), bool))
  gpu.func @extremes(%x: memref<4xcomplex<f32>>, %y: memref<4x3xcomplex<f32>>) kernel {
    %t = gpu.thread_id x
    %z = memref.load %x[%t] : memref<4xcomplex<f32>>
    %log = complex.log %z : complex<f32>
    %log1p = complex.log1p %z : complex<f32>
    %sign = complex.sign %z : complex<f32>
    affine.store %log, %y[%t, 0] : memref<4x3xcomplex<f32>>
    affine.store %log1p, %y[%t, 1] : memref<4x3xcomplex<f32>>
    affine.store %sign, %y[%t, 2] : memref<4x3xcomplex<f32>>
    gpu.return
  }

  // A tile that overhangs its memref on every side.
  // PY: x = np.arange(1, 7, dtype=np.int32).reshape(2, 3)
  // PY: _, y, z = launch("overhang", x, np.zeros((4, 5), np.int32), np.zeros((4, 5), np.int32), "index=-1")
  // PY: expect(y, np.pad(x, 1, constant_values=9))
  // PY: expect(z, np.pad(x, 1))
  gpu.func @overhang(%x: memref<?x?xi32>, %y: memref<4x5xi32>, %z: memref<4x5xi32>, %at: index) kernel {
    %c0 = arith.constant 0 : index
    %pad = arith.constant 9 : i32
    %tile = vector.transfer_read %x[%at, %at], %pad : memref<?x?xi32>, vector<4x5xi32>
    vector.store %tile, %y[%c0, %c0] : memref<4x5xi32>, vector<4x5xi32>
    %inner = memref.subview %z[1, 1] [2, 3] [1, 1] : memref<4x5xi32> to memref<2x3xi32, strided<[5, 1], offset: 6>>
    vector.transfer_write %tile, %inner[%at, %at] : vector<4x5xi32>, memref<2x3xi32, strided<[5, 1], offset: 6>>
    gpu.return
  }

  // PY: x = np.arange(1, 10, dtype=np.int64).reshape(3, 3)
  // PY: _, y = launch("tiles", x, np.zeros((4, 3), np.int64))
  // PY: expect(y, [[4, 0, 0], [104, 100, 100], [4, 4, 4], [3, 4, 2**63 - 1]])
  gpu.func @tiles(%x: memref<3x3xindex>, %y: memref<4x3xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %tile = vector.load %x[%c0, %c0] : memref<3x3xindex>, vector<3x3xindex>
    %patch = arith.constant dense<0> : vector<2x2xindex>
    %patched = vector.insert_strided_slice %patch, %tile {offsets = [1, 1], strides = [1, 1]} : vector<2x2xindex> into vector<3x3xindex>
    %row = vector.extract_strided_slice %patched {offsets = [1], sizes = [1], strides = [1]} : vector<3x3xindex> to vector<1x3xindex>
    vector.store %row, %y[%c0, %c0] : memref<4x3xindex>, vector<1x3xindex>

    %start = arith.constant dense<100> : vector<1x3xindex>
    %no_axis = vector.multi_reduction <add>, %row, %start [] : vector<1x3xindex> to vector<1x3xindex>
    vector.store %no_axis, %y[%c1, %c0] : memref<4x3xindex>, vector<1x3xindex>

    %column = memref.subview %x[0, 0] [3, 1] [1, 1] : memref<3x3xindex> to memref<3xindex, strided<[3]>>
    %same = vector.transfer_read %column[%c1], %c0 {in_bounds = [true], permutation_map = affine_map<(i) -> (0)>} : memref<3xindex, strided<[3]>>, vector<3xindex>
    vector.store %same, %y[%c2, %c0] : memref<4x3xindex>, vector<3xindex>

    %first = vector.extract %tile[0] : vector<3xindex> from vector<3x3xindex>
    %two = vector.create_mask %c2 : vector<3xi1>
    %none = vector.create_mask %c0 : vector<3xi1>
    %sum = vector.mask %two { vector.reduction <add>, %first : vector<3xindex> into index } : vector<3xi1> -> index
    %most = vector.mask %two { vector.reduction <maxsi>, %same, %c1 : vector<3xindex> into index } : vector<3xi1> -> index
    %empty = vector.mask %none { vector.reduction <minsi>, %first : vector<3xindex> into index } : vector<3xi1> -> index
    %last = vector.from_elements %sum, %most, %empty : vector<3xindex>
    vector.store %last, %y[%c3, %c0] : memref<4x3xindex>, vector<3xindex>
    gpu.return
  }

  // A group with two sizes that are known only at run time, read backwards.
  // PY: x = np.arange(12, dtype=np.int32)
  // PY: _, y = launch("views", x, np.zeros(3, np.int32), "index=3", "index=4")
  // PY: expect(y, x.reshape(3, 4)[::-1, 1])
  gpu.func @views(%x: memref<?xi32>, %y: memref<3xi32>, %rows: index, %columns: index) kernel {
    %back = arith.constant -1 : index
    %grid = memref.expand_shape %x [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>
    %column = memref.subview %grid[2, 1] [3, 1] [%back, 1] : memref<?x?xi32> to memref<3xi32, strided<[?], offset: ?>>
    memref.copy %column, %y : memref<3xi32, strided<[?], offset: ?>> to memref<3xi32>
    gpu.return
  }
}
