// REQUIRES: clang
// DEFINE: %{refused} = -cl-std=CL2.0 -O1 -g %s -o - | not spv-compile --target-env=vulkan -o %t.spv 2>&1 | FileCheck %s

// RUN: %clang-cl -DPIPE %{refused} --check-prefix PIPE
// RUN: %clang-cl -DENQUEUE %{refused} --check-prefix ENQUEUE

#ifdef PIPE
// PIPE: refuse-queues.cl:[[@LINE+1]]:{{[0-9]+}}: error: Vulkan has no pipes; use a buffer
kernel void k(read_only pipe int in, global int *out) { read_pipe(in, out); }
#else
kernel void k(global int *out) {
  // ENQUEUE: refuse-queues.cl:[[@LINE+1]]:{{[0-9]+}}: error: Vulkan has no device enqueue
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 1; });
}
#endif
