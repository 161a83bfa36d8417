// DEFINE: %{greet} = spv-run %t.spv --entry greet --groups 1 i32=-7 f32=2.5 | FileCheck %s --strict-whitespace
// RUN: %clang-cl -O2 %s -o - | %compile-for vulkan
// RUN: %{greet}
// RUN: %clang-cl -O0 %s -o - | %compile-for vulkan1.1
// RUN: %{greet}

kernel void greet(int n, float x) {
  // CHECK: text -7 2.50 1,2 100%
  printf("%s %d %.2f %v2hld 100%%\n", "text", n, x, (int2)(1, 2));
  // CHECK-NEXT: [fffffff9|f9|-30064771072|  -7|c|0.1|2.500000e+00,5.000000e+00,7.500000e+00]
  printf("[%x|%hhx|%ld|%4i|%c|%g|%v3hle]\n", n, n, (long)n << 32, n, 'c', 0.1,
         (float3)(1, 2, 3) * x);
  // CHECK-NEXT: negative: ab   .
  printf(n < 0 ? "negative: %-5.2s%s.\n" : "positive: %s%s\n", x > 1 ? "abc" : "xyz", "");
}

// RUN: not spv-run %t.spv --entry flood --groups 1400 --group-size 64 > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix FULL < %t.err
// FULL: error: the kernel filled its printf buffer
// Each line takes four words, and one word of the megabyte is the count.
// RUN: sort -u %t.out | grep -c . | grep -x 65535
kernel void flood(void) { printf("%d\n", (int)get_global_id(0)); }
