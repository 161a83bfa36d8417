// RUN: spv-opt --spv-gpu-split-aggregates %s | FileCheck %s

!pair = !llvm.struct<(ptr, array<1 x i64>)>

// The pointer is the same on both edges, so only the number stays an argument.
// CHECK-LABEL: @loop(
// CHECK-SAME: %[[POINTER:.*]]: !llvm.ptr,
// CHECK-NOT: struct
// CHECK: ^bb1(%[[NUMBER:[^:]*]]: i64):
// CHECK-NEXT: llvm.store %[[NUMBER]], %[[POINTER]]
llvm.func @loop(%pointer: !llvm.ptr, %first: i64, %again: i1) {
  %0 = llvm.mlir.poison : !pair
  %1 = llvm.insertvalue %pointer, %0[0] : !pair
  %2 = llvm.insertvalue %first, %1[1, 0] : !pair
  llvm.br ^body(%2 : !pair)
^body(%pair: !pair):
  %address = llvm.extractvalue %pair[0] : !pair
  %array = llvm.extractvalue %pair[1] : !pair
  %number = llvm.extractvalue %array[0] : !llvm.array<1 x i64>
  llvm.store %number, %address : i64, !llvm.ptr
  %twice = llvm.add %number, %number : i64
  %next = llvm.insertvalue %twice, %pair[1, 0] : !pair
  llvm.cond_br %again, ^body(%next : !pair), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @whole(
// CHECK-COUNT-2: llvm.select
// CHECK: llvm.return %{{.*}} : !llvm.struct
llvm.func @whole(%a: !pair, %b: !pair, %first: i1) -> !pair {
  %0 = llvm.select %first, %a, %b : i1, !pair
  llvm.return %0 : !pair
}
