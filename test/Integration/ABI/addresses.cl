// Null, equal and nested buffers, through descriptors and through addresses.
//
// REQUIRES: clang, python-package
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// DEFINE: %{run} = --validate -o %t.spv && %python %S/Inputs/addresses.py %t.spv
// RUN: %if opencl %{ spv-compile %t.bc %{run} opencl %}
// RUN: %if vulkan %{ spv-compile %t.bc --target-env=vulkan %{run} vulkan %}
// RUN: %if vulkan %{ spv-compile %t.bc --target-env=vulkan1.1 --entry=compare --entry=pick %{run} vulkan %}
// RUN: %clang-cl -cl-std=CL2.0 -O0 -target spirv32 %s -o %t.bc
// RUN: %if vulkan %{ spv-compile %t.bc --target-env=vulkan --entry=compare --entry=pick %{run} vulkan %}

kernel void compare(global int *out, global int *a, global int *b) {
  out[0] = a == 0;
  out[1] = b ? b[1] : -1;
  out[2] = a == b;
  out[3] = a && b ? (int)((size_t)b - (size_t)a) : -1;
}

// One pointer may come from either argument, and each atomic must happen once.
kernel void pick(global int *out, global int *a, global int *b) {
  int i = get_global_id(0);
  global int *chosen = i % 2 ? b + i : a + i;
  atomic_add(chosen, 1000);
  out[i] = chosen == b + i;
}

typedef struct {
  int count;
  global int *first;
  global ulong *others;
} Rows;

kernel void nested(global int *out, Rows rows) {
  out[0] = rows.first[1];
  for (int i = 0; i < rows.count; ++i)
    ((global int *)rows.others[i])[0] = 7 + i;
}
