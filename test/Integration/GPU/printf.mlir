// DEFINE: %{run} = --validate -o %t.spv && not spv-run %t.spv --entry report --groups 1 f32=1.5 i8=-3 2>&1 | FileCheck %s
// RUN: %if opencl %{ spv-compile %s --target-env=opencl %{run} %}
// RUN: %if vulkan %{ spv-compile %s --target-env=vulkan %{run} %}

gpu.module @kernels {
  gpu.func @report(%x: f32, %byte: i8) kernel {
    %i = gpu.thread_id x
    %far = arith.constant 5000000000 : index
    %long = arith.addi %far, %i : index
    // CHECK: 5000000000 5000000000 -3 253 100%
    gpu.printf "%d %lld %d %u 100%%\n", %long, %long, %byte, %byte : index, index, i8, i8
    %half = arith.truncf %x : f32 to f16
    %double = arith.extf %x : f32 to f64
    // CHECK-NEXT: [ 1.50] 1.5 1.500e+00
    gpu.printf "[%5.2f] %g %.3le\n", %x, %half, %double : f32, f16, f64
    %zero = arith.constant 0 : i8
    %negative = arith.cmpi slt, %byte, %zero : i8
    %positive = arith.cmpi sgt, %byte, %zero : i8
    cf.assert %negative, "holds"
    // CHECK-NOT: unreached
    // CHECK: failed an assertion in 'report': 0% positive
    // CHECK-NOT: unreached
    cf.assert %positive, "0% positive"
    gpu.printf "unreached\n"
    gpu.return
  }
}
