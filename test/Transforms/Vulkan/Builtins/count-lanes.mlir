// RUN: spv-opt %s --spv-count-lanes | FileCheck %s --check-prefixes CHECK,BALLOT
// RUN: spv-opt %s --spv-count-lanes=use-ballot=false \
// RUN:   | FileCheck %s --check-prefixes CHECK,MEMORY --implicit-check-not Ballot

// CHECK-LABEL: @callee(
// CHECK: %[[ADDRESS:.*]] = llvm.mlir.addressof @__spv_lane_count
// CHECK: %[[COUNT:.*]] = llvm.load %[[ADDRESS]]
// CHECK: llvm.return %[[COUNT]]
llvm.func @callee() -> i32 {
  %count = spvk.builtin SubgroupSize : i32
  llvm.return %count : i32
}

// CHECK-LABEL: @counts(
// BALLOT: spvk.inst GroupNonUniformBallotBitCount(
// MEMORY: llvm.atomicrmw add
// CHECK: llvm.store
// CHECK: llvm.cond_br %arg0
// CHECK-NOT: SubgroupSize
llvm.func spir_kernelcc @counts(%asks: i1) {
  llvm.cond_br %asks, ^ask, ^done
^ask:
  %own = spvk.builtin SubgroupSize : i32
  %other = llvm.call @callee() : () -> i32
  llvm.br ^done
^done:
  llvm.return
}

// CHECK-LABEL: @does_not_count(
// CHECK-NEXT: spvk.builtin SubgroupMaxSize
// CHECK-NEXT: llvm.return
llvm.func spir_kernelcc @does_not_count() {
  %most = spvk.builtin SubgroupMaxSize : i32
  llvm.return
}

// CHECK-LABEL: @any_group(
// CHECK: llvm.cond_br
// CHECK: spvk.inst GroupNonUniformElect(
llvm.func spir_kernelcc @any_group() {
  %id = spvk.builtin SubgroupId : i32
  llvm.return
}

// CHECK-LABEL: @one_row(
// CHECK-NOT: llvm.cond_br
llvm.func spir_kernelcc @one_row() attributes {reqd_work_group_size = array<i32: 20, 1, 1>} {
  %id = spvk.builtin SubgroupId : i32
  llvm.return
}
