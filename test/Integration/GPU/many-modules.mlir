// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: spv-compile %s --entry=step_0 -S | FileCheck %s --check-prefix=ONE
// RUN: spv-compile %s --module=step_0 -S | FileCheck %s --check-prefix=ALONE

// ONE-NOT: OpEntryPoint
// ONE: OpEntryPoint {{.*}} "step_0"
// ONE-NOT: OpEntryPoint
// ALONE: OpEntryPoint {{.*}} "step"

// Kernels that share a name are called after their modules. Each keeps the
// helper of its own module, and a library may follow its user.
// PY: for name, value in {"step": 1, "step_0": 2, "pair_step": 3, "helper": 4}.items():
// PY:     [got] = launch(name, np.zeros(1, np.int32), groups=1, group_size=1)
// PY:     expect(got, np.int32([value]))
gpu.module @step {
  func.func @helper() -> i32 {
    %v = arith.constant 1 : i32
    return %v : i32
  }
  gpu.func @step(%out: memref<i32>) kernel {
    %v = func.call @helper() : () -> i32
    memref.store %v, %out[] : memref<i32>
    gpu.return
  }
}

gpu.module @step_0 {
  func.func @helper() -> i32 {
    %v = arith.constant 2 : i32
    return %v : i32
  }
  gpu.func @step(%out: memref<i32>) kernel {
    %v = func.call @helper() : () -> i32
    memref.store %v, %out[] : memref<i32>
    gpu.return
  }
}

gpu.module @pair {
  func.func private @exported() -> i32
  gpu.func @step(%out: memref<i32>) kernel {
    %v = func.call @exported() : () -> i32
    memref.store %v, %out[] : memref<i32>
    gpu.return
  }
  gpu.func @helper(%out: memref<i32>) kernel {
    %v = arith.constant 4 : i32
    memref.store %v, %out[] : memref<i32>
    gpu.return
  }
}

gpu.module @library {
  func.func @exported() -> i32 {
    %v = arith.constant 3 : i32
    return %v : i32
  }
}
