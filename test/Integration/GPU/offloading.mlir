// RUN: spv-opt --gpu-module-to-binary %s -o %t.mlir && FileCheck %s < %t.mlir
// RUN: spv-opt --convert-gpu-to-spv --gpu-module-to-binary %s | FileCheck %s
// RUN: spv-opt --emit-bytecode %s | spv-opt --gpu-module-to-binary | diff - %t.mlir

// Each object is taken out of the text, and runs.
// DEFINE: %{extract} = %python %S/Inputs/extract_object.py %t.mlir
// RUN: %if opencl %{ %{extract} 0 %t.spv && %run %}
// RUN: %if vulkan %{ %{extract} 1 %t.spv && %run %}
// RUN: %if vulkan %{ %{extract} 2 %t.spv && %run --prefix OTHER %}

// PY: expect(launch("up", np.int32([5]))[0], 6)
// PY: expect(launch("twice_up", np.int32([5]))[0], 7)
// OTHER: expect(launch("down", np.int32([5]))[0], 4)

// spv-compile joins the modules, though each has a @step of its own.
// RUN: %if opencl %{ %compile=opencl && %run && %run --prefix OTHER %}
// RUN: %if vulkan %{ spv-compile %s --module=second -o %t.spv && %run --prefix OTHER %}

module attributes {gpu.container_module} {
  // CHECK: gpu.binary @first [#gpu.object<#spv.target, kernels = <[#gpu.kernel_metadata<"twice_up"
  // CHECK-SAME: #gpu.object<#spv.target<"vulkan", index_bitwidth = 32>
  gpu.module @first [#spv.target, #spv.target<"vulkan", index_bitwidth = 32>] {
    func.func @step(%x: memref<i32>) {
      %one = arith.constant 1 : i32
      %old = memref.atomic_rmw addi %one, %x[] : (i32, memref<i32>) -> i32
      return
    }
    gpu.func @up(%x: memref<i32>) kernel {
      func.call @step(%x) : (memref<i32>) -> ()
      gpu.return
    }
    gpu.func @twice_up(%x: memref<i32>) kernel {
      func.call @step(%x) : (memref<i32>) -> ()
      func.call @step(%x) : (memref<i32>) -> ()
      gpu.return
    }
  }

  // CHECK: gpu.binary @second [#gpu.object<#spirv.target_env
  gpu.module @second [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
    func.func @step(%x: memref<i32>) {
      %one = arith.constant -1 : i32
      %old = memref.atomic_rmw addi %one, %x[] : (i32, memref<i32>) -> i32
      return
    }
    gpu.func @down(%x: memref<i32>) kernel {
      func.call @step(%x) : (memref<i32>) -> ()
      gpu.return
    }
  }

  // CHECK: func.func @host
  // CHECK: memref.alloc
  // CHECK: gpu.launch_func @first::@up
  // CHECK: gpu.launch_func @second::@down
  func.func @host() {
    %c1 = arith.constant 1 : index
    %x = memref.alloc() : memref<i32>
    gpu.launch_func @first::@up blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<i32>)
    gpu.launch_func @second::@down blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : memref<i32>)
    return
  }
}
