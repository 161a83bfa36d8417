// RUN: spv-opt %s --spv-inline-meetings --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-NOT:   llvm.func @vote
// CHECK-LABEL: llvm.func spir_kernelcc @with_warps
// CHECK-SAME:    spvk.early_returns
// CHECK-NEXT:    spvk.warp_ballot
// CHECK-NEXT:    llvm.call @plain

// CHECK-LABEL: llvm.func spir_kernelcc @with_barrier
// CHECK:         spvk.inst ControlBarrier
// CHECK-NEXT:    llvm.call @lane

// CHECK-LABEL: llvm.func spir_kernelcc @left_alone
// CHECK-NEXT:    llvm.call @wait

// CHECK-LABEL: llvm.func spir_kernelcc @too_wide
// CHECK-SAME:    spvk.min_lanes = 32

// CHECK-LABEL: llvm.func spir_kernelcc @wide_enough
// CHECK-NOT:     spvk.min_lanes
module attributes {spvk.warps} {
  llvm.func @vote(%yes: i1) {
    %votes = spvk.warp_ballot 32 (%yes) : (i1) -> i32
    llvm.return
  }
  llvm.func internal @lane() {
    %lane = spvk.warp_lane 32
    llvm.return
  }
  llvm.func internal @wait() {
    %group = llvm.mlir.constant(2 : i32) : i32
    spvk.inst ControlBarrier(%group, %group, %group) : (i32, i32, i32) -> ()
    llvm.return
  }
  llvm.func internal @plain() {
    llvm.return
  }
  llvm.func internal @wide() attributes {spvk.min_lanes = 32 : i32} {
    llvm.return
  }

  llvm.func spir_kernelcc @with_warps(%yes: i1) {
    llvm.call @vote(%yes) : (i1) -> ()
    llvm.call @lane() : () -> ()
    llvm.call @plain() : () -> ()
    llvm.return
  }
  llvm.func spir_kernelcc @with_barrier() attributes {spvk.early_returns} {
    llvm.call @wait() : () -> ()
    llvm.call @lane() : () -> ()
    llvm.return
  }
  llvm.func spir_kernelcc @left_alone() {
    llvm.call @wait() : () -> ()
    llvm.return
  }
  llvm.func spir_kernelcc @too_wide() {
    llvm.call @wide() : () -> ()
    llvm.return
  }
  llvm.func spir_kernelcc @wide_enough() attributes {intel_reqd_sub_group_size = 32 : i32} {
    llvm.call @wide() : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.warps} {
  // expected-error @+1 {{must be compiled together with the kernels that call it}}
  llvm.func @library() {
    spvk.warp_barrier 32 : () -> ()
    llvm.return
  }
}
