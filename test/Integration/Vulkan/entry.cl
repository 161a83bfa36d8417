// REQUIRES: clang
// RUN: %clang-cl -cl-std=CL2.0 -O2 -g %s -o %t.bc
// RUN: not spv-compile %t.bc --target-env=vulkan -o %t.spv
// RUN: spv-compile %t.bc --target-env=vulkan --entry greet --entry count -g --validate -o %t.both.spv

// Dropping a kernel from the binary also drops its resources and its reflection.
// RUN: spv-compile %t.both.spv --target-env=vulkan --entry count --reflect=%t.json --validate -o %t.spv
// RUN: FileCheck %s --implicit-check-not=greet --implicit-check-not=printf < %t.json
// RUN: %check-kernel %t.spv %s
// CHECK: "name": "count"

// PY: expect(launch("count", np.zeros(1, "i4")), [[42]])

global int calls = 41;

int steps(int n) { return n < 2 ? 1 : steps(n - 1) * steps(n - 2) + n; }

kernel void greet(int n) { printf("%d\n", n); }
kernel void count(global int *out) { *out = ++calls; }
kernel void recur(global int *out) { *out = steps(*out); }
