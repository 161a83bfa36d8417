// A minimum or a maximum that picks a constant -0, or one computed from constants, keeps its sign.

// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

// PY: wide, half = launch("extremes", np.float32([-5, 3, np.nan, -1]), np.float16([5, -2]))
// PY: expect(wide, [-0.0, 3, -0.0, 0.0])
// PY: expect(half, [-0.0, -2])
gpu.module @zeros {
  gpu.func @extremes(%wide: memref<vector<4xf32>>, %half: memref<vector<2xf16>>) kernel {
    %floor = arith.constant dense<[-0.0, -0.0, -0.0, 0.0]> : vector<4xf32>
    %x = memref.load %wide[] : memref<vector<4xf32>>
    %greater = arith.maxnumf %x, %floor : vector<4xf32>
    memref.store %greater, %wide[] : memref<vector<4xf32>>
    %fraction = arith.constant dense<-0.25> : vector<2xf16>
    %ceiling = math.roundeven %fraction : vector<2xf16>
    %y = memref.load %half[] : memref<vector<2xf16>>
    %less = arith.minnumf %ceiling, %y : vector<2xf16>
    memref.store %less, %half[] : memref<vector<2xf16>>
    gpu.return
  }

  // So does a zero that is chosen instead of a one of the other sign.
  // PY: wide, long, half = launch("choices", np.bool_(False), np.ones(2, "f4"), np.ones((), "f8"), np.ones((), "f2"))
  // PY: expect(wide, [0.0, -0.0])
  // PY: expect(long, 0.0)
  // PY: expect(half, 0.0)
  gpu.func @choices(%flag: i1, %wide: memref<vector<2xf32>>, %long: memref<f64>, %half: memref<f16>) kernel {
    %ones = arith.constant dense<[-1.0, 1.0]> : vector<2xf32>
    %zeros = arith.constant dense<[0.0, -0.0]> : vector<2xf32>
    %chosen = arith.select %flag, %ones, %zeros : vector<2xf32>
    memref.store %chosen, %wide[] : memref<vector<2xf32>>
    %one = arith.constant -1.0 : f64
    %zero = arith.constant 0.0 : f64
    %merged = scf.if %flag -> f64 {
      scf.yield %one : f64
    } else {
      scf.yield %zero : f64
    }
    memref.store %merged, %long[] : memref<f64>
    %converted = arith.sitofp %flag : i1 to f16
    memref.store %converted, %half[] : memref<f16>
    gpu.return
  }
}
