// Operations that must round just once, and the format that has only exponents.

// RUN: spv-compile %s --target-env=opencl --validate -o %t.cl.spv
// RUN: %if opencl %{ %check-kernel %t.cl.spv %s %}
// RUN: spv-compile %s --target-env=vulkan --validate -o %t.vk.spv
// RUN: %if vulkan %{ %check-kernel %t.vk.spv %s %}
// RUN: spirv-dis %t.vk.spv | FileCheck %s

gpu.module @rounding {
  // Some devices do not fuse, so the kernel has a version with calls.
  // CHECK: OpFunctionCall %float
  // CHECK: OpFunctionCall %double
  // CHECK: OpFunction %{{float|double}} {{.*}}DontInline
  // A rounded product would lose the square of the step.
  // PY: x, y = np.float32([1 + 2**-13, -1 - 2**-12] * 2), np.float64([1 + 2**-30, -1 - 2**-29])
  // PY: x, y = launch("fused", x, y, group_size=1)
  // PY: expect(x[[0, 2, 3]], 2**-26)
  // PY: expect(y[0], 2**-60)
  gpu.func @fused(%x: memref<4xf32>, %y: memref<2xf64>) kernel {
    %a = affine.load %x[0] : memref<4xf32>
    %c = affine.load %x[1] : memref<4xf32>
    %scalar = math.fma %a, %a, %c : f32
    affine.store %scalar, %x[0] : memref<4xf32>
    %as = vector.broadcast %a : f32 to vector<2xf32>
    %cs = vector.broadcast %c : f32 to vector<2xf32>
    %vector = vector.fma %as, %as, %cs : vector<2xf32>
    affine.vector_store %vector, %x[2] : memref<4xf32>, vector<2xf32>
    %b = affine.load %y[0] : memref<2xf64>
    %d = affine.load %y[1] : memref<2xf64>
    %double = math.fma %b, %b, %d : f64
    affine.store %double, %y[0] : memref<2xf64>
    gpu.return
  }

  // The product 1.5 * 24576 is a tie, which the least addend must break.
  // PY: [x] = launch("fused_small", np.float32([1.5, 24576, 2**-16]), group_size=1)
  // PY: expect(x[0], 40960)
  gpu.func @fused_small(%x: memref<3xf32>) kernel {
    %wide = affine.vector_load %x[0] : memref<3xf32>, vector<3xf32>
    %small = arith.truncf %wide : vector<3xf32> to vector<3xf8E5M2>
    %operands:3 = vector.to_elements %small : vector<3xf8E5M2>
    %fused = math.fma %operands#0, %operands#1, %operands#2 : f8E5M2
    %result = arith.extf %fused : f8E5M2 to f32
    affine.store %result, %x[0] : memref<3xf32>
    gpu.return
  }

  // PY: x = np.float32([1.4, 1.5, 3.9, 0, 2**-127, 1.6 * 2**-127, 3e38, np.nan])
  // PY: x, _, codes = launch("powers", x, x.astype(float), np.zeros((4, 8), np.uint8), group_size=8)
  // PY: nearest = [127, 128, 129, 0, 0, 1, 255, 255]
  // PY: expect(codes, [nearest, [127, 127, 128, 0, 0, 0, 254, 255], [128, 128, 129, 0, 0, 1, 255, 255], nearest])
  // PY: expect(x, [1, 2, 4, 2**-127, 2**-127, 2**-126, np.nan, np.nan])
  gpu.func @powers(%xs: memref<8xf32>, %doubles: memref<8xf64>, %codes: memref<4x8xf8E8M0FNU>) kernel {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %x = memref.load %xs[%i] : memref<8xf32>
    %nearest = arith.truncf %x : f32 to f8E8M0FNU
    %down = arith.truncf %x toward_zero : f32 to f8E8M0FNU
    %up = arith.truncf %x upward : f32 to f8E8M0FNU
    memref.store %nearest, %codes[%c0, %i] : memref<4x8xf8E8M0FNU>
    memref.store %down, %codes[%c1, %i] : memref<4x8xf8E8M0FNU>
    memref.store %up, %codes[%c2, %i] : memref<4x8xf8E8M0FNU>
    %wide = memref.load %doubles[%i] : memref<8xf64>
    %fromWide = arith.truncf %wide : f64 to f8E8M0FNU
    memref.store %fromWide, %codes[%c3, %i] : memref<4x8xf8E8M0FNU>
    %back = arith.extf %nearest : f8E8M0FNU to f32
    memref.store %back, %xs[%i] : memref<8xf32>
    gpu.return
  }
}
