// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: spv-opt --convert-gpu-to-spv=target-env=vulkan %s | FileCheck %s
// RUN: spv-opt --convert-gpu-to-spv=target-env=opencl+DotProduct %s | FileCheck %s
// RUN: spv-opt --convert-gpu-to-spv=target-env=vulkan1.1 %s | not grep 'spv\.[SU]*Dot'

// PY: rng = np.random.default_rng(2)
// PY: a, b = rng.integers(-128, 128, (2, 2, 8)).astype(np.int8)
// PY: *_, c, d = launch("dots", a, b, np.ones((2, 2), np.int32), np.zeros(2, np.int32))
// PY: ua, ub = a.view(np.uint8).astype(int), b.view(np.uint8).astype(int)
// PY: expect(c, a.astype(int) @ b.astype(int).T + 1)
// PY: expect(d, [ua[0, 1:7] @ b[0, 1:7].astype(int), ua[1] @ ub[1]])

// CHECK-COUNT-8: spv.SDot
// CHECK: spv.SUDot
// CHECK-COUNT-2: spv.UDot
gpu.module @kernels {
  gpu.func @dots(%as: memref<2x8xi8>, %bs: memref<2x8xi8>, %c: memref<2x2xi32>, %d: memref<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %a = vector.load %as[%c0, %c0] : memref<2x8xi8>, vector<2x8xi8>
    %b = vector.load %bs[%c0, %c0] : memref<2x8xi8>, vector<2x8xi8>
    %start = vector.load %c[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
    %product = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %start : vector<2x8xi8>, vector<2x8xi8> into vector<2x2xi32>
    vector.store %product, %c[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>

    // Mixed signs, and two lanes left over.
    %p = vector.load %as[%c0, %c1] : memref<2x8xi8>, vector<6xi8>
    %q = vector.load %bs[%c0, %c1] : memref<2x8xi8>, vector<6xi8>
    %pw = arith.extui %p : vector<6xi8> to vector<6xi32>
    %qw = arith.extsi %q : vector<6xi8> to vector<6xi32>
    %pq = arith.muli %pw, %qw : vector<6xi32>
    %mixed = vector.reduction <add>, %pq : vector<6xi32> into i32
    memref.store %mixed, %d[%c0] : memref<2xi32>

    %r = vector.extract %a[1] : vector<8xi8> from vector<2x8xi8>
    %s = vector.extract %b[1] : vector<8xi8> from vector<2x8xi8>
    %rw = arith.extui %r : vector<8xi8> to vector<8xi32>
    %sw = arith.extui %s : vector<8xi8> to vector<8xi32>
    %rs = arith.muli %rw, %sw : vector<8xi32>
    %unsigned = vector.reduction <add>, %rs : vector<8xi32> into i32
    memref.store %unsigned, %d[%c1] : memref<2xi32>
    gpu.return
  }
}
