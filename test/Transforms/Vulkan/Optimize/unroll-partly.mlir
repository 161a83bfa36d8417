// RUN: spv-opt %s --spv-unroll-partly  | FileCheck %s

llvm.mlir.global external @data() {addr_space = 11 : i32} : !llvm.array<0 x i32>

// CHECK-LABEL: @sum
// CHECK: ^[[HEAD:bb1]](%[[I:.*]]: i32, %[[SUM:.*]]: i32):
// CHECK: llvm.cond_br %{{.*}}, ^bb2, ^[[REST:bb3]](%[[I]], %[[SUM]] : i32, i32)
// CHECK-COUNT-4: llvm.load
// CHECK: llvm.br ^[[HEAD]]
// CHECK: ^[[REST]](
// CHECK: llvm.load
llvm.func @sum(%n: i32) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %data = llvm.mlir.addressof @data : !llvm.ptr<11>
  llvm.br ^loop(%zero, %zero : i32, i32)
^loop(%i: i32, %sum: i32):
  %place = llvm.getelementptr %data[0, %i] : (!llvm.ptr<11>, i32) -> !llvm.ptr<11>, !llvm.array<0 x i32>
  %x = llvm.load %place : !llvm.ptr<11> -> i32
  %total = llvm.add %sum, %x : i32
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^loop(%next, %total : i32, i32), ^end
^end:
  llvm.return %total : i32
}

// No load could pass the store before it.
// CHECK-LABEL: @update
// CHECK: llvm.load
// CHECK-NOT: llvm.load
llvm.func @update(%n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %data = llvm.mlir.addressof @data : !llvm.ptr<11>
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %place = llvm.getelementptr %data[0, %i] : (!llvm.ptr<11>, i32) -> !llvm.ptr<11>, !llvm.array<0 x i32>
  %x = llvm.load %place : !llvm.ptr<11> -> i32
  %y = llvm.add %x, %one : i32
  llvm.store %y, %place : i32, !llvm.ptr<11>
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^loop(%next : i32), ^end
^end:
  llvm.return
}
