// REQUIRES: clang
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: spv-compile %t.bc --target-env=vulkan --buffers=address -o %t.spv
// RUN: %check-kernel %t.spv %s

// lavapipe would load from a uniform address even in the branch that is not taken.
kernel void optional(global const int *maybe, global int *out) {
  *out = maybe ? maybe[get_global_id(0)] : -1;
}
// PY: expect(launch("optional", "null", np.int32([0]), group_size=2)[0], -1)
// PY: expect(launch("optional", np.int32([5, 5]), np.int32([0]), group_size=2)[1], 5)

// Each repetition starts from the original inputs.
kernel void twice(global int *x, local int *unused) { *x *= 2; }
// PY: expect(launch("twice", np.int32([3]), local(4), "--repeat=3")[0], 6)

// RUN: not spv-run %t.spv --entry twice --groups 1 null local=99999999999 2> %t.log
// CHECK: error: the kernel needs 99999999999 bytes of workgroup memory, and the device has
// RUN: not spv-run %t.spv --entry twice --groups 2 --global-offset 4294967295 null local=4 2>> %t.log
// CHECK-NEXT: error: Vulkan's global ids have only 32 bits
// RUN: not spv-run %t.spv --entry twice --groups 1 null local=4 push=u32=1 2>> %t.log
// CHECK-NEXT: error: push=u32=1: the shader has no push constants of its own

// RUN: not spv-run %t.spv --entry wide --groups 1 2>> %t.log
// CHECK-NEXT: error: the kernel requires subgroups of 1024, and the device's have
__attribute__((intel_reqd_sub_group_size(1024))) kernel void wide(void) {}

// RUN: FileCheck %s < %t.log

kernel void same(global int *a, global int *b) {
  if (a == b)
    printf("the same\n");
  else
    printf("distinct\n");
}
// RUN: %python -c "import numpy as np; np.save(r'%t.npy', np.zeros(1))"
// RUN: spv-run %t.spv --entry same --groups 1 %t.npy %t.npy | grep distinct
