// REQUIRES: clang, spirv-tools
// An enqueued block stays a kernel with the kernel that enqueues it.
// RUN: %clang-cl -cl-std=CL2.0 -O2 -g %s -o %t.bc
// RUN: spv-compile %t.bc --entry parent --only-kernels -S | FileCheck %s --implicit-check-not=OpEntryPoint
// RUN: spv-compile %t.bc -g -o %t.spv
// RUN: spv-compile %t.spv --entry parent --only-kernels --validate -S | FileCheck %s --implicit-check-not=OpEntryPoint
// CHECK: OpEntryPoint Kernel %{{.*}} "parent"
// CHECK: OpEntryPoint Kernel %{{.*}} "__parent_block_invoke_kernel"

kernel void parent(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 1; });
}

kernel void other(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 2; });
}
