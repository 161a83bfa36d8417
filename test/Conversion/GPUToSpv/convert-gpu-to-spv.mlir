// RUN: spv-opt --convert-gpu-to-spv %s -o %t && FileCheck %s < %t
// RUN: spv-opt --convert-gpu-to-spv %t | diff - %t
// RUN: spv-translate --serialize-spirv --spv-module=launched %t -o %t.spv
// RUN: not spv-compile %s --module=absent -o %t.spv 2>&1 | FileCheck %s --check-prefix=ABSENT

// ABSENT: no gpu.module called @absent
module attributes {gpu.container_module, spv.target_env = "opencl1.2"} {
  // CHECK-NOT: gpu.module @alone
  // CHECK: spv.module @alone Physical64 OpenCL target "opencl1.2"
  gpu.module @alone {
    gpu.func @launched() kernel { gpu.return }
  }

  // CHECK: gpu.module @launched
  // CHECK: gpu.func @launched
  // CHECK: spv.module @launched Logical GLSL450 target "vulkan"
  gpu.module @launched attributes {spv.target_env = "vulkan"} {
    gpu.func @launched() kernel { gpu.return }
  }

  // CHECK: gpu.launch_func @launched::@launched
  func.func @host(%n: index) {
    gpu.launch_func @launched::@launched blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
