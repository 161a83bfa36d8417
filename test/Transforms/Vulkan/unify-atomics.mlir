// RUN: spv-opt %s --spv-unify-atomics | FileCheck %s --check-prefixes CHECK,LOOP
// RUN: spv-opt %s --spv-unify-atomics=target-env=vulkan+AtomicFloat32AddEXT | FileCheck %s --check-prefixes CHECK,NATIVE

// CHECK-LABEL: @atomics
// CHECK: llvm.atomicrmw sub %arg0, %{{.*}} syncscope("workgroup") monotonic
// CHECK: llvm.load %arg0 atomic syncscope("device") seq_cst
// CHECK: llvm.cmpxchg %arg0, %{{.*}}, %arg1 syncscope("workgroup") seq_cst monotonic
// LOOP: llvm.atomicrmw fadd
// NATIVE: spvk.inst AtomicFAddEXT(
llvm.func @atomics(%p: !llvm.ptr<1>, %unknown: i32, %x: f32) {
  %relaxed = llvm.mlir.constant(0 : i32) : i32
  %group = llvm.mlir.constant(2 : i32) : i32
  %0 = spvk.inst AtomicIDecrement(%p, %group, %relaxed) : (!llvm.ptr<1>, i32, i32) -> i32
  %1 = spvk.inst AtomicLoad(%p, %unknown, %unknown) : (!llvm.ptr<1>, i32, i32) -> i32
  %2 = spvk.inst AtomicCompareExchange(%p, %group, %unknown, %relaxed, %unknown, %0) : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> i32
  %3 = llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr<1>, f32
  llvm.return
}
