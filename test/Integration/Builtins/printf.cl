// RUN: %clang-cl -O2 %s -o - | spv-compile -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spv-run %t.spv --entry greet --groups 1 i32=-7 f32=2.5 | FileCheck %s

// CHECK: text -7 2.50 1,2
kernel void greet(int n, float x) {
  printf("%s %d %.2f %v2hld\n", "text", n, x, (int2)(1, 2));
}
