// REQUIRES: clang, opencl, numpy, spirv-tools
// RUN: %clang-cl -O0 -g %s -o %t.bc
// RUN: spv-compile %t.bc -O0 -o %t.spv
// RUN: spv-translate --deserialize-spirv %t.spv | spv-opt --sroa --mem2reg \
// RUN:   | spv-compile --validate -o %t.promoted.spv
// RUN: spirv-dis %t.promoted.spv | FileCheck %s
// RUN: %check-kernel %t.promoted.spv %s
// CHECK: OpPhi

// A debugger learns each new value of a variable that is gone.
// RUN: spv-compile %t.bc -O0 -g | spv-translate --deserialize-spirv | spv-opt --sroa --mem2reg \
// RUN:   | spv-compile --validate -S | FileCheck %s --check-prefix=DEBUG
// DEBUG: DebugValue

// PY: expect(launch("fibonacci", np.zeros(1, "i4"), np.int32(10)), [[55]])

kernel void fibonacci(global int *out, int n) {
  struct {
    int now, next;
  } pair;
  pair.now = 0;
  pair.next = 1;
  for (int i = 0; i < n; ++i) {
    int sum = pair.now + pair.next;
    pair.now = pair.next;
    pair.next = sum;
  }
  *out = pair.now;
}
