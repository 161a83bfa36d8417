// A pass that finds nothing to do leaves its inventory to the next. One that adds
// an instruction does not.

// RUN: spv-opt %s --spv-lower-groups --spv-resolve-builtins --spv-lower-printf --spv-lower-groups | FileCheck %s

// CHECK-LABEL: llvm.func spir_kernelcc @k
// CHECK-NOT: spvk.inst GroupIAdd
// CHECK: spvk.inst ControlBarrier
// CHECK-NOT: spvk.inst GroupIAdd
llvm.func spir_funccc @_Z21work_group_reduce_addi(i32) -> i32
llvm.func spir_kernelcc @k(%out: !llvm.ptr<1>, %x: i32) {
  %sum = llvm.call spir_funccc @_Z21work_group_reduce_addi(%x) : (i32) -> i32
  llvm.store %sum, %out : i32, !llvm.ptr<1>
  llvm.return
}
