// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

// PY: import math

gpu.module @scalars {
  // Small arguments show a naive log1p or expm1.
  // PY: x = np.float32([1e-10, 0.25, 0.5, 0.9])
  // PY: _, y = launch("functions", x, np.zeros((10, 4), np.float32))
  // PY: x = x.astype(float)
  // PY: erf = np.array([math.erf(v) for v in x])
  // PY: expect(y, [np.log1p(x), np.expm1(x), erf, 1 - erf, np.cbrt(x), x**-0.5, np.arctanh(x),
  // PY:            np.arcsinh(x), x ** np.array([1, -2, 3, 2**40]), np.clip(x, 0.3, 0.6)], ulps=16)
  gpu.func @functions(%x: memref<vector<4xf32>>, %y: memref<10xvector<4xf32>>) kernel {
    %powers = arith.constant dense<[1, -2, 3, 1099511627776]> : vector<4xi64>
    %low = arith.constant dense<0.3> : vector<4xf32>
    %high = arith.constant dense<0.6> : vector<4xf32>
    %v = memref.load %x[] : memref<vector<4xf32>>
    %0 = math.log1p %v : vector<4xf32>
    %1 = math.expm1 %v : vector<4xf32>
    %2 = math.erf %v : vector<4xf32>
    %3 = math.erfc %v : vector<4xf32>
    %4 = math.cbrt %v : vector<4xf32>
    %5 = math.rsqrt %v : vector<4xf32>
    %6 = math.atanh %v : vector<4xf32>
    %7 = math.asinh %v : vector<4xf32>
    %8 = math.fpowi %v, %powers : vector<4xf32>, vector<4xi64>
    %9 = math.clampf %v to [%low, %high] : vector<4xf32>
    affine.store %0, %y[0] : memref<10xvector<4xf32>>
    affine.store %1, %y[1] : memref<10xvector<4xf32>>
    affine.store %2, %y[2] : memref<10xvector<4xf32>>
    affine.store %3, %y[3] : memref<10xvector<4xf32>>
    affine.store %4, %y[4] : memref<10xvector<4xf32>>
    affine.store %5, %y[5] : memref<10xvector<4xf32>>
    affine.store %6, %y[6] : memref<10xvector<4xf32>>
    affine.store %7, %y[7] : memref<10xvector<4xf32>>
    affine.store %8, %y[8] : memref<10xvector<4xf32>>
    affine.store %9, %y[9] : memref<10xvector<4xf32>>
    gpu.return
  }

  // PY: x = np.float32([1, 0, 1e-40, np.inf, np.nan])
  // PY: expect(launch("classes", x, np.zeros((3, 5), bool))[1], [x == 1, np.isnan(x), np.isfinite(x)])
  gpu.func @classes(%x: memref<5xf32>, %y: memref<3x5xi1>) kernel {
    %v = affine.vector_load %x[0] : memref<5xf32>, vector<5xf32>
    %0 = math.isnormal %v : vector<5xf32>
    %1 = math.isnan %v : vector<5xf32>
    %2 = math.isfinite %v : vector<5xf32>
    affine.vector_store %0, %y[0, 0] : memref<3x5xi1>, vector<5xi1>
    affine.vector_store %1, %y[1, 0] : memref<3x5xi1>, vector<5xi1>
    affine.vector_store %2, %y[2, 0] : memref<3x5xi1>, vector<5xi1>
    gpu.return
  }

  // PY: pairs = np.int32([[7, 2], [-7, 2], [3, 5], [-1, -3], [2, -1], [-7, -2]])
  // PY: _, y = launch("integers", pairs, np.zeros((6, 5), np.int32), groups=6)
  // PY: expect(y, [[-(-a // b), a // b, int(a**b), np.int64(100 * i).astype(np.int8), (i - 3) % 4]
  // PY:            for i, (a, b) in enumerate(pairs.tolist())])
  gpu.func @integers(%x: memref<6x2xi32>, %y: memref<6x5xi32>) kernel {
    %hundred = index.constant 100
    %i = gpu.block_id x
    %a = affine.load %x[symbol(%i), 0] : memref<6x2xi32>
    %b = affine.load %x[symbol(%i), 1] : memref<6x2xi32>
    %0 = arith.ceildivsi %a, %b : i32
    %1 = arith.floordivsi %a, %b : i32
    %2 = math.ipowi %a, %b : i32
    %large = index.mul %i, %hundred
    %byte = arith.index_cast %large : index to i8
    %wrapped = arith.index_cast %byte : i8 to index
    %3 = index.casts %wrapped : index to i32
    %modulo = affine.apply affine_map<()[i] -> ((i - 3) mod 4)>()[%i]
    %4 = index.casts %modulo : index to i32
    affine.store %0, %y[symbol(%i), 0] : memref<6x5xi32>
    affine.store %1, %y[symbol(%i), 1] : memref<6x5xi32>
    affine.store %2, %y[symbol(%i), 2] : memref<6x5xi32>
    affine.store %3, %y[symbol(%i), 3] : memref<6x5xi32>
    affine.store %4, %y[symbol(%i), 4] : memref<6x5xi32>
    gpu.return
  }

  // Only the low bits of an address may be computed in 32 bits.
  // PY: y, = launch("wide_indices", np.zeros(4, np.int64), np.int64(2**33), group_size=4)
  // PY: expect(y, [(t * 2**31 + 2**33) // 3 + (t * 2**31 > 2**32) for t in range(4)])
  gpu.func @wide_indices(%y: memref<4xindex>, %far: index) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c3 = arith.constant 3 : index
    %half = arith.constant 2147483648 : index
    %whole = arith.constant 4294967296 : index
    %t = gpu.thread_id x
    %scaled = arith.muli %t, %half : index
    %sum = arith.addi %scaled, %far : index
    %third = arith.divsi %sum, %c3 : index
    %beyond = arith.cmpi sgt, %scaled, %whole : index
    %one = arith.index_castui %beyond : i1 to index
    %result = arith.addi %third, %one : index
    memref.store %result, %y[%t] : memref<4xindex>
    gpu.return
  }

  memref.global "private" constant @roots : memref<2xcomplex<f32>> = dense<[(0.0, 1.0), (2.0, -1.0)]>

  // PY: z = np.complex64([1 + 2j, -0.5 + 0.25j])
  // PY: y, = launch("complex", z, np.complex64(3 - 1j), groups=2)
  // PY: expect(y, np.sqrt(np.exp(z) / [1j, 2 - 1j]) * (3 + 1j), rtol=1e-5)
  gpu.func @complex(%z: memref<2xcomplex<f32>>, %factor: complex<f32>) kernel {
    %i = gpu.block_id x
    %roots = memref.get_global @roots : memref<2xcomplex<f32>>
    %root = memref.load %roots[%i] : memref<2xcomplex<f32>>
    %v = memref.load %z[%i] : memref<2xcomplex<f32>>
    %e = complex.exp %v : complex<f32>
    %q = complex.div %e, %root : complex<f32>
    %s = complex.sqrt %q : complex<f32>
    %c = complex.conj %factor : complex<f32>
    %p = complex.mul %s, %c : complex<f32>
    memref.store %p, %z[%i] : memref<2xcomplex<f32>>
    gpu.return
  }

  func.func private @split(%n: index) -> (index, index) {
    %parts:2 = affine.delinearize_index %n into (4, 5) : index, index
    return %parts#0, %parts#1 : index, index
  }

  // PY: y, = launch("loops", np.zeros(2, np.int64))
  // PY: expect(y, [sum(n // 5 * (n % 5) for n in range(20)), 1 + 2 + 3])
  gpu.func @loops(%y: memref<2xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c20 = arith.constant 20 : index
    %sum = scf.parallel (%n) = (%c0) to (%c20) step (%c1) init (%c0) -> index {
      %parts:2 = func.call @split(%n) : (index) -> (index, index)
      %product = arith.muli %parts#0, %parts#1 : index
      scf.reduce(%product : index) {
      ^bb0(%a: index, %b: index):
        %both = arith.addi %a, %b : index
        scf.reduce.return %both : index
      }
    }
    memref.store %sum, %y[%c0] : memref<2xindex>
    scf.forall (%n) in (4) {
      %old = memref.load %y[%c1] : memref<2xindex>
      %new = arith.addi %old, %n : index
      memref.store %new, %y[%c1] : memref<2xindex>
    }
    gpu.return
  }

  // PY: x = np.float32([2, -0.5, 4, 1.5, -3, 1, 2, 0.25])
  // PY: _, f, n, h, b = launch("atomics", x, np.ones(4, np.float32), np.ones(3, np.int32),
  // PY:                        np.zeros(2, np.float16), np.zeros(4, np.int8), groups=2, group_size=4)
  // PY: expect(f, [1 + x.sum(), x.prod(), x.max(), x.min()])
  // PY: expect(n, [1 + 2 * (0 + 1 + 2 + 3), 2**8, -3])
  // PY: expect(h, [0, x.sum()])
  // PY: expect(b, [4, 4, 4, 4])
  gpu.func @atomics(%x: memref<8xf32>, %f: memref<4xf32>, %n: memref<3xi32>, %h: memref<2xf16>, %b: memref<4xi8>)
      workgroup(%tickets: memref<i32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %k0 = arith.constant 0 : i32
    %k1 = arith.constant 1 : i32
    %k2 = arith.constant 2 : i32
    %two = arith.constant 2 : i8
    %i = gpu.global_id x
    %t = gpu.thread_id x
    memref.store %k0, %tickets[] : memref<i32, #gpu.address_space<workgroup>>
    gpu.barrier
    %v = memref.load %x[%i] : memref<8xf32>
    %whole = arith.fptosi %v : f32 to i32
    %half = arith.truncf %v : f32 to f16
    %0 = memref.atomic_rmw addf %v, %f[%c0] : (f32, memref<4xf32>) -> f32
    %1 = memref.atomic_rmw mulf %v, %f[%c1] : (f32, memref<4xf32>) -> f32
    %2 = memref.atomic_rmw maximumf %v, %f[%c2] : (f32, memref<4xf32>) -> f32
    %3 = memref.atomic_rmw minnumf %v, %f[%c3] : (f32, memref<4xf32>) -> f32
    %ticket = memref.atomic_rmw addi %k1, %tickets[] : (i32, memref<i32, #gpu.address_space<workgroup>>) -> i32
    %4 = memref.atomic_rmw addi %ticket, %n[%c0] : (i32, memref<3xi32>) -> i32
    %5 = memref.atomic_rmw muli %k2, %n[%c1] : (i32, memref<3xi32>) -> i32
    %6 = memref.atomic_rmw mins %whole, %n[%c2] : (i32, memref<3xi32>) -> i32
    %7 = memref.generic_atomic_rmw %h[%c1] : memref<2xf16> {
    ^bb0(%old: f16):
      %new = arith.addf %old, %half : f16
      memref.atomic_yield %new : f16
    }
    %8 = memref.atomic_rmw addi %two, %b[%t] : (i8, memref<4xi8>) -> i8
    gpu.return
  }
}
