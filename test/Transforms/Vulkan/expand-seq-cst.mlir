// RUN: spv-opt %s --split-input-file --spv-expand-seq-cst | FileCheck %s

// CHECK-LABEL: @accesses
llvm.func spir_kernelcc @accesses(%p: !llvm.ptr<1>, %x: f32, %i: i32) {
  // CHECK: llvm.atomicrmw xchg {{.*}} acq_rel {{.*}} i32
  llvm.store %x, %p atomic seq_cst {alignment = 4} : f32, !llvm.ptr<1>
  // CHECK: llvm.atomicrmw _or {{.*}} syncscope("workgroup") acq_rel
  %0 = llvm.load %p atomic syncscope("workgroup") seq_cst {alignment = 4} : !llvm.ptr<1> -> i32
  // CHECK: llvm.cmpxchg {{.*}} acq_rel monotonic
  // CHECK: llvm.atomicrmw _or
  %1 = llvm.cmpxchg %p, %0, %i seq_cst seq_cst : !llvm.ptr<1>, i32
  // CHECK: llvm.load {{.*}} atomic acquire
  %2 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr<1> -> i32
  llvm.return
}

// Acquire and release are enough to publish a plain store.
// CHECK-LABEL: @publishes
// CHECK-NEXT:    llvm.store
// CHECK-NEXT:    llvm.fence
llvm.func spir_kernelcc @publishes(%data: !llvm.ptr<1>, %flag: !llvm.ptr<1>, %i: i32) {
  llvm.store %i, %data : i32, !llvm.ptr<1>
  llvm.fence seq_cst
  llvm.store %i, %flag atomic monotonic {alignment = 4} : i32, !llvm.ptr<1>
  llvm.return
}

// -----

// CHECK-LABEL: @between_atomics
// CHECK:         %[[SHARED:.*]] = llvm.mlir.addressof @__spv_fence : !llvm.ptr<1>
// CHECK:         llvm.atomicrmw add %[[SHARED]], {{.*}} acq_rel
// CHECK-NEXT:    llvm.fence
llvm.func spir_kernelcc @between_atomics(%p: !llvm.ptr<1>, %q: !llvm.ptr<1>, %i: i32) {
  llvm.store %i, %p atomic monotonic {alignment = 4} : i32, !llvm.ptr<1>
  llvm.fence seq_cst
  %0 = llvm.load %q atomic monotonic {alignment = 4} : !llvm.ptr<1> -> i32
  llvm.return
}
