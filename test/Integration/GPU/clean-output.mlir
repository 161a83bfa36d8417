// DEFINE: %{check} = spirv-dis --no-indent %t.spv | FileCheck %s --check-prefixes
// RUN: %compile=opencl && %{check} CHECK,OPENCL
// RUN: %if opencl %{ %run %}
// RUN: %compile=vulkan && %{check} CHECK,VULKAN
// RUN: %if vulkan %{ %run %}
// RUN: %compile=opencl -O0 && %{check} PLAIN
// RUN: %if opencl %{ %run %}
// RUN: %compile=vulkan -O0 && %{check} PLAIN
// RUN: %if vulkan %{ %run %}

// OPENCL: FuncParamAttr NoAlias
// VULKAN: Restrict
// CHECK: = OpFunction
// CHECK-NOT: OpFMul
// CHECK: OpLoad %v4float
// OPENCL-SAME: Aligned 16
// CHECK-NOT: {{OpCompositeInsert|OpFMul|OpLoad}}
// CHECK: OpVectorShuffle
// CHECK-NOT: {{OpCompositeInsert|OpFMul|OpLoad}}
// CHECK: OpFMul %v4float
// CHECK-NOT: OpFMul
// CHECK: OpStore
// CHECK-NOT: OpStore

// PLAIN: OpCompositeInsert
// PLAIN-COUNT-2: OpFMul %v4float

// PY: x = np.arange(8, dtype=np.float32).reshape(2, 4)
// PY: expect(launch("mirror", x, np.zeros_like(x), groups=2)[1], 2 * x * x[:, ::-1])
gpu.module @kernels {
  gpu.func @mirror(%x: memref<2x4xf32> {llvm.noalias}, %y: memref<2x4xf32> {llvm.noalias}) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.block_id x
    %v = vector.load %x[%i, %c0] : memref<2x4xf32>, vector<4xf32>
    %dead = arith.mulf %v, %v : vector<4xf32>
    %lanes:4 = vector.to_elements %v : vector<4xf32>
    %turned = vector.from_elements %lanes#3, %lanes#2, %lanes#1, %lanes#0 : vector<4xf32>
    %once = arith.mulf %v, %turned : vector<4xf32>
    %again = arith.mulf %v, %turned : vector<4xf32>
    %sum = arith.addf %once, %again : vector<4xf32>
    vector.store %sum, %y[%i, %c0] : memref<2x4xf32>, vector<4xf32>
    gpu.return
  }
}
