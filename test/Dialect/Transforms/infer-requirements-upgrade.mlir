// RUN: spv-opt %s --spv-infer-requirements=target-env=spv1.3 | FileCheck %s --check-prefix=KEPT
// RUN: spv-opt %s --spv-infer-requirements=target-env=spv1.6 | FileCheck %s

// KEPT: spv.AtomicCompareExchangeWeak
// KEPT: spv.LessOrGreater
// CHECK: spv.AtomicCompareExchange %
// CHECK: spv.FOrdNotEqual {{.*}} ["differ"]
spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<CrossWorkgroup, i32>, %x: f32) {
    %zero = spv.Constant 0 : i32
    %0 = spv.AtomicCompareExchangeWeak %p, %zero, %zero, %zero, %zero, %zero
      : !spv.ptr<CrossWorkgroup, i32>, i32, i32, i32, i32, i32 -> i32
    %1 = spv.LessOrGreater %x, %x : f32 -> i1 ["differ"]
    spv.Return
  }
}
