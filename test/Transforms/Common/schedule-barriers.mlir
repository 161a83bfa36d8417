// RUN: spv-opt %s --spv-schedule-barriers | FileCheck %s --check-prefixes=CHECK,APART
// RUN: spv-opt %s --spv-schedule-barriers=subgroups-meet | FileCheck %s --check-prefixes=CHECK,MEET

// CHECK-LABEL: llvm.func spir_kernelcc @before_barrier
// CHECK-NOT:     llvm.intr.trap
// CHECK:         llvm.store {{.*}} atomic
// CHECK-NOT:     llvm.intr.trap
llvm.func spir_kernelcc @before_barrier(%fails: i1) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %none = llvm.mlir.constant(0 : i32) : i32
  llvm.cond_br %fails, ^trap, ^wait
^trap:
  llvm.intr.trap
  llvm.unreachable
^wait:
  spvk.inst ControlBarrier(%group, %group, %none) : (i32, i32, i32) -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func spir_kernelcc @after_last_barrier
// CHECK-NOT:     atomic
// CHECK:         llvm.intr.trap
llvm.func spir_kernelcc @after_last_barrier(%fails: i1) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %none = llvm.mlir.constant(0 : i32) : i32
  spvk.inst ControlBarrier(%group, %group, %none) : (i32, i32, i32) -> ()
  llvm.cond_br %fails, ^trap, ^done
^trap:
  llvm.intr.trap
  llvm.unreachable
^done:
  llvm.return
}

// CHECK-LABEL: llvm.func spir_kernelcc @before_subgroup
// APART:         llvm.intr.trap
// MEET:          %[[MOST:.*]] = llvm.mlir.constant(2147483647 : i32)
// MEET-NEXT:     %[[GIVEN:.*]] = llvm.select %{{.*}}, %arg1, %[[MOST]]
// MEET-NEXT:     spvk.inst GroupSMin(%{{.*}}, %{{.*}}, %[[GIVEN]])
llvm.func spir_kernelcc @before_subgroup(%fails: i1, %x: i32) {
  %subgroup = llvm.mlir.constant(3 : i32) : i32
  %reduce = llvm.mlir.constant(0 : i32) : i32
  llvm.cond_br %fails, ^trap, ^wait
^trap:
  llvm.intr.trap
  llvm.unreachable
^wait:
  %0 = spvk.inst GroupSMin(%subgroup, %reduce, %x) : (i32, i32, i32) -> i32
  llvm.return
}
