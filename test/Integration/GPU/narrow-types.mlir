// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

// PY: def table(width, fraction, bias, nans=(), infinity=None):
// PY:     """The value of each bit pattern."""
// PY:     code = np.arange(1 << width - 1)
// PY:     exponent, digits = code >> fraction, code % (1 << fraction) / (1 << fraction)
// PY:     values = (digits + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - bias)
// PY:     if infinity:
// PY:         values[infinity], values[infinity + 1:] = np.inf, np.nan
// PY:     values = np.concatenate([values, -values])
// PY:     values[list(nans)] = np.nan
// PY:     return values
// PY: def nearest(x, values, overflow):
// PY:     """Rounds to even, with one more step after the largest value."""
// PY:     steps = np.unique(np.abs(values[np.isfinite(values)]))
// PY:     grid = np.append(steps, 2 * steps[-1] - steps[-2])
// PY:     distance = np.abs(np.minimum(np.abs(x), grid[-1])[:, None] - grid)
// PY:     best = (distance == distance.min(1)[:, None]) * (2 - np.arange(len(grid)) % 2)
// PY:     return np.copysign(np.append(steps, overflow)[best.argmax(1)], x)
// PY: e4m3 = table(8, 3, 7, nans=(127, 255))
// PY: e5m2 = table(8, 2, 15, infinity=124)
// PY: fnuz = table(8, 3, 8, nans=(128,))
// PY: e2m1 = table(4, 1, 1)

gpu.module @narrow {
  // PY: codes = np.arange(256, dtype=np.uint8)
  // PY: *_, y = launch("widen", codes, codes, codes, codes, np.zeros((4, 256), np.float32), groups=256)
  // PY: expect(y, [e4m3, e5m2, fnuz, e2m1[np.stack([codes % 16, codes // 16], 1).reshape(-1)[:256]]])
  gpu.func @widen(%a: memref<256xf8E4M3FN>, %b: memref<256xf8E5M2>, %c: memref<256xf8E4M3FNUZ>,
                  %d: memref<512xf4E2M1FN>, %y: memref<4x256xf32>) kernel {
    %i = gpu.block_id x
    %p = memref.load %a[%i] : memref<256xf8E4M3FN>
    %q = memref.load %b[%i] : memref<256xf8E5M2>
    %r = memref.load %c[%i] : memref<256xf8E4M3FNUZ>
    %s = memref.load %d[%i] : memref<512xf4E2M1FN>
    %pw = arith.extf %p : f8E4M3FN to f32
    %qw = arith.extf %q : f8E5M2 to f32
    %rw = arith.extf %r : f8E4M3FNUZ to f32
    %sw = arith.extf %s : f4E2M1FN to f32
    affine.store %pw, %y[0, symbol(%i)] : memref<4x256xf32>
    affine.store %qw, %y[1, symbol(%i)] : memref<4x256xf32>
    affine.store %rw, %y[2, symbol(%i)] : memref<4x256xf32>
    affine.store %sw, %y[3, symbol(%i)] : memref<4x256xf32>
    gpu.return
  }

  // Every tie, its neighbours, and what overflows.
  // PY: x = (np.arange(32, 64) * 2.0 ** np.arange(-24, 13)[:, None]).astype(np.float32).ravel()
  // PY: x = np.concatenate([x, -np.nextafter(x, 0), np.nextafter(x, np.inf), [0, -0.0, np.inf, -np.inf]]).astype(np.float32)
  // PY: room = np.zeros(len(x), np.uint8)
  // PY: _, a, b, c, d = launch("narrow", x, room, room, room, room, groups=len(x) // 4)
  // PY: expect(e4m3[a], nearest(x, e4m3, np.nan))
  // PY: expect(e5m2[b], nearest(x, e5m2, np.inf))
  // PY: expect(fnuz[c], nearest(x, fnuz, np.nan) + 0.0)
  // PY: expect(e2m1[np.stack([d % 16, d // 16], 1).reshape(-1)[:len(x)]], nearest(x, e2m1, 6))
  // PY: _, a, b, c, _ = launch("narrow", np.full(4, np.nan, np.float32), *[room[:4]] * 4)
  // PY: expect([e4m3[a], e5m2[b], fnuz[c]], np.nan)
  gpu.func @narrow(%x: memref<?xf32>, %a: memref<?xf8E4M3FN>, %b: memref<?xf8E5M2>,
                   %c: memref<?xf8E4M3FNUZ>, %d: memref<?xf4E2M1FN>) kernel {
    %block = gpu.block_id x
    %i = affine.apply affine_map<()[b] -> (b * 4)>()[%block]
    %v = vector.load %x[%i] : memref<?xf32>, vector<4xf32>
    %p = arith.truncf %v : vector<4xf32> to vector<4xf8E4M3FN>
    %q = arith.truncf %v : vector<4xf32> to vector<4xf8E5M2>
    %r = arith.truncf %v : vector<4xf32> to vector<4xf8E4M3FNUZ>
    %s = arith.truncf %v : vector<4xf32> to vector<4xf4E2M1FN>
    vector.store %p, %a[%i] : memref<?xf8E4M3FN>, vector<4xf8E4M3FN>
    vector.store %q, %b[%i] : memref<?xf8E5M2>, vector<4xf8E5M2>
    vector.store %r, %c[%i] : memref<?xf8E4M3FNUZ>, vector<4xf8E4M3FNUZ>
    vector.store %s, %d[%i] : memref<?xf4E2M1FN>, vector<4xf4E2M1FN>
    gpu.return
  }

  // PY: x = codes[:100]
  // PY: y, scale, z = launch("compute", x, np.uint8([129]), np.zeros(100, np.float32), groups=100)
  // PY: want = np.minimum(nearest(e4m3[x] * 1.5, e4m3, np.nan), 3)
  // PY: expect(e4m3[y], want)
  // PY: expect(z, want * 4)
  gpu.func @compute(%x: memref<100xf8E4M3FN>, %scales: memref<1xf8E8M0FNU>, %z: memref<100xf32>) kernel {
    %factor = arith.constant 1.5 : f8E4M3FN
    %limit = arith.constant 3.0 : f8E4M3FN
    %i = gpu.block_id x
    %v = memref.load %x[%i] : memref<100xf8E4M3FN>
    %product = arith.mulf %v, %factor : f8E4M3FN
    %less = arith.cmpf olt, %product, %limit : f8E4M3FN
    %result = arith.select %less, %product, %limit : f8E4M3FN
    memref.store %result, %x[%i] : memref<100xf8E4M3FN>
    %scale = affine.load %scales[0] : memref<1xf8E8M0FNU>
    %scaled = arith.scaling_extf %result, %scale : f8E4M3FN, f8E8M0FNU to f32
    memref.store %scaled, %z[%i] : memref<100xf32>
    gpu.return
  }

  // PY: h = np.linspace(-3, 3, 32).astype(np.float16)
  // PY: bits = (h.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
  // PY: def widen(bits): return (bits.astype(np.uint32) << 16).view(np.float32)
  // PY: got, brain = launch("halves", h, bits, groups=32)
  // PY: expect(got, np.expm1((h * h).astype(np.float32)), ulps=1)
  // PY: expect(widen(brain), np.tanh(widen(bits) * 2), rtol=2**-8)
  gpu.func @halves(%h: memref<32xf16>, %b: memref<32xbf16>) kernel {
    %i = gpu.block_id x
    %v = memref.load %h[%i] : memref<32xf16>
    %square = arith.mulf %v, %v : f16
    %grown = math.expm1 %square : f16
    memref.store %grown, %h[%i] : memref<32xf16>
    %w = memref.load %b[%i] : memref<32xbf16>
    %twice = arith.addf %w, %w : bf16
    %squashed = math.tanh %twice : bf16
    memref.store %squashed, %b[%i] : memref<32xbf16>
    gpu.return
  }

  memref.global "private" constant @steps : memref<3xi4> = dense<[1, -2, 3]>

  // Neighbours in one byte are written by different work-items.
  // PY: def unpack(data, width): return (data[:, None] >> np.arange(0, 8, width) & (1 << width) - 1).ravel()
  // PY: x = np.random.default_rng(3).integers(0, 256, 16).astype(np.uint8)
  // PY: _, y, z = launch("nibbles", x, np.full(16, 255, np.uint8), np.full(8, 255, np.uint8), group_size=30)
  // PY: want = unpack(x, 4)[1:31] + np.tile([1, -2, 3], 10)
  // PY: expect(unpack(y, 4), [15, *want % 16, 15])
  // PY: expect(unpack(z, 2), [*unpack(x, 4)[2:] % 4, 3, 3])
  gpu.func @nibbles(%x: memref<32xi4>, %y: memref<32xi4>, %z: memref<32xi2>) kernel {
    %i = gpu.thread_id x
    %steps = memref.get_global @steps : memref<3xi4>
    %step = affine.load %steps[symbol(%i) mod 3] : memref<3xi4>
    %from = memref.subview %x[1] [31] [1] : memref<32xi4> to memref<31xi4, strided<[1], offset: 1>>
    %pair = vector.load %from[%i] : memref<31xi4, strided<[1], offset: 1>>, vector<2xi4>
    %first = vector.extract %pair[0] : i4 from vector<2xi4>
    %second = vector.extract %pair[1] : i4 from vector<2xi4>
    %sum = arith.addi %first, %step : i4
    affine.store %sum, %y[symbol(%i) + 1] : memref<32xi4>
    %low = arith.trunci %second : i4 to i2
    memref.store %low, %z[%i] : memref<32xi2>
    gpu.return
  }
}
