// RUN: spv-opt %s --spv-hoist-loop-fences | FileCheck %s

// The fences leave the first loop. They stay in the second, which also stores.
// CHECK-LABEL: @retries
// CHECK: llvm.fence release
// CHECK: llvm.cmpxchg {{.*}} monotonic monotonic
// CHECK: llvm.fence acquire
// CHECK: llvm.cmpxchg {{.*}} acq_rel monotonic
llvm.func @retries(%p: !llvm.ptr<1>, %q: !llvm.ptr<1>, %a: i32, %b: i32) {
  llvm.br ^first
^first:
  %0 = llvm.cmpxchg %p, %a, %b acq_rel monotonic : !llvm.ptr<1>, i32
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i32, i1)>
  llvm.cond_br %1, ^second, ^first
^second:
  llvm.store %a, %q : i32, !llvm.ptr<1>
  %2 = llvm.cmpxchg %p, %a, %b acq_rel monotonic : !llvm.ptr<1>, i32
  %3 = llvm.extractvalue %2[1] : !llvm.struct<(i32, i1)>
  llvm.cond_br %3, ^exit, ^second
^exit:
  llvm.return
}
