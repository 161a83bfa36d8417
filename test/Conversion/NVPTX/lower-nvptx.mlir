// RUN: spv-opt %s --spv-lower-nvptx --split-input-file --verify-diagnostics | FileCheck %s

llvm.mlir.global private constant @question("__CUDA_ARCH\00")

// CHECK-LABEL: @k
// CHECK-SAME: spvk.early_returns
// CHECK: spvk.builtin NumWorkgroups
// CHECK: llvm.atomicrmw uinc_wrap {{.*}} syncscope("workgroup") monotonic
// CHECK: spvk.inst ControlBarrier
// CHECK: llvm.fence syncscope("device") seq_cst
// CHECK: llvm.mlir.constant(750 : i32)
llvm.func spir_kernelcc @k(%p: !llvm.ptr) attributes {reqd_work_group_size = array<i32: 32, 2, 1>, target_cpu = "sm_75"} {
  %n = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.nctaid.y"() : () -> i32
  %old = llvm.call_intrinsic "llvm.nvvm.atomic.inc.gen.i.cta"(%p, %n) : (!llvm.ptr, i32) -> i32
  %all = llvm.mlir.constant(64 : i32) : i32
  llvm.call_intrinsic "llvm.nvvm.barrier.cta.sync.aligned.count"(%old, %all) : (i32, i32) -> ()
  llvm.call_intrinsic "llvm.nvvm.membar.gl"() : () -> ()
  %question = llvm.mlir.addressof @question : !llvm.ptr
  %answer = llvm.call_intrinsic "llvm.nvvm.reflect"(%question) : (!llvm.ptr) -> i32
  llvm.store %answer, %p : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @part(%id: i32, %count: i32) {
  // expected-error @below {{is a barrier for a part of the block}}
  llvm.call_intrinsic "llvm.nvvm.barrier.cta.sync.count"(%id, %count) : (i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @grid() {
  // expected-error @below {{'llvm.nvvm.read.ptx.sreg.envreg2' belongs to grid-wide synchronization}}
  %x = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.envreg2"() : () -> i32
  llvm.return
}

// -----

llvm.func @unknown() {
  // expected-error @below {{'llvm.nvvm.made.up' has no SPIR-V form}}
  llvm.call_intrinsic "llvm.nvvm.made.up"() : () -> ()
  llvm.return
}

// -----

llvm.func @mistyped() {
  // expected-error @below {{'llvm.nvvm.isspacep.shared' does not take or give these types}}
  %x = llvm.call_intrinsic "llvm.nvvm.isspacep.shared"() : () -> i1
  llvm.return
}
