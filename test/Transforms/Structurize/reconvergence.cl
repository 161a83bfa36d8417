// Only an entry point whose subgroup operations may run apart asks for maximal
// reconvergence.
// REQUIRES: clang
// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: spv-translate --import-llvm %t.bc | spv-opt --convert-llvm-to-spv=target-env=vulkan \
// RUN:   | FileCheck %s --implicit-check-not MaximallyReconverges
// RUN: spv-compile %root/examples/gpu/softmax.mlir --target-env=vulkan -o %t.spv
// RUN: spv-translate --deserialize-spirv %t.spv | not grep -i reconverge

__attribute__((noinline)) static int sum(int x) {
  return sub_group_non_uniform_reduce_add(x);
}

kernel void uniform_branch(global int *data, int n) {
  if (n > 0)
    data[get_global_id(0)] = sub_group_non_uniform_reduce_max(n);
}

kernel void after_the_paths_meet(global int *data, int n) {
  int x = 0;
  for (int i = get_global_id(0); i < n; i += 64)
    x += data[i];
  data[get_global_id(0)] = sub_group_non_uniform_reduce_max(x);
}

// CHECK: spv.ExecutionMode @in_branch, MaximallyReconvergesKHR
kernel void in_branch(global int *data) {
  size_t i = get_global_id(0);
  if (data[i] > 0)
    data[i] = sub_group_non_uniform_reduce_max(data[i]);
}

// CHECK: spv.ExecutionMode @in_loop, MaximallyReconvergesKHR
kernel void in_loop(global int *data, int n) {
  for (int i = get_global_id(0); i < n; i += 64)
    data[i] = sub_group_non_uniform_reduce_max(data[i]);
}

// CHECK: spv.ExecutionMode @in_callee, MaximallyReconvergesKHR
kernel void in_callee(global int *data) {
  size_t i = get_global_id(0);
  if (data[i] > 0)
    data[i] = sum(data[i]);
}
