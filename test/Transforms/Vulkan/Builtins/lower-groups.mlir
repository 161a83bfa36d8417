// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-groups \
// RUN:   | FileCheck %s --check-prefixes CHECK,SUBGROUPS
// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-groups=use-subgroups=false \
// RUN:   | FileCheck %s --check-prefixes CHECK,MEMORY

// CHECK: llvm.mlir.global internal @__spv_group_i32() {addr_space = 3 : i32} : !llvm.array<128 x i32>
// CHECK-LABEL: @groups(
// CHECK: spvk.inst GroupNonUniformSMax(
// CHECK: spvk.inst GroupNonUniformBroadcast(
// CHECK: spvk.inst GroupNonUniformShuffle(
// CHECK: llvm.call @[[SUM:[^(]+]](
// CHECK: llvm.func internal @[[SUM]](
// SUBGROUPS: spvk.inst GroupNonUniformIAdd(
// MEMORY-NOT: NonUniform
// CHECK: spvk.inst ControlBarrier(
llvm.func spir_kernelcc @groups(%x: i32) {
  %reduce = llvm.mlir.constant(0 : i32) : i32
  %workgroup = llvm.mlir.constant(2 : i32) : i32
  %subgroup = llvm.mlir.constant(3 : i32) : i32
  %max = spvk.inst GroupSMax(%subgroup, %reduce, %x) : (i32, i32, i32) -> i32
  %fixed = spvk.inst GroupBroadcast(%subgroup, %x, %reduce) : (i32, i32, i32) -> i32
  %chosen = spvk.inst GroupBroadcast(%subgroup, %x, %max) : (i32, i32, i32) -> i32
  %sum = spvk.inst GroupIAdd(%workgroup, %reduce, %x) : (i32, i32, i32) -> i32
  llvm.return
}

// -----

llvm.func spir_kernelcc @scope(%scope: i32, %x: i1) {
  // expected-error @+1 {{on Vulkan GroupAll needs a sub-group, or a work-group}}
  %all = spvk.inst GroupAll(%scope, %x) : (i32, i1) -> i1
  llvm.return
}

// -----

llvm.func spir_kernelcc @types(%x: i32) {
  // expected-error @+1 {{the operands of GroupFAdd have the wrong types}}
  %sum = spvk.inst GroupFAdd(%x, %x, %x) : (i32, i32, i32) -> i32
  llvm.return
}
