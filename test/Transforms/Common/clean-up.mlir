// RUN: spv-opt --spv-clean-up %s | FileCheck %s

llvm.func @use(i32)

// A value is shared with the blocks that it dominates, and with no others.
// CHECK-LABEL: @shared
// CHECK-COUNT-1: spvk.builtin SubgroupId
// CHECK-NEXT: %[[SUM:.*]] = llvm.add
// CHECK-NEXT: llvm.cond_br
// CHECK: llvm.call @use(%[[SUM]])
// CHECK-NEXT: llvm.mul
// CHECK: llvm.mul
// CHECK-NEXT: llvm.call @use
// CHECK-NEXT: llvm.call @use(%[[SUM]])
llvm.func @shared(%x: i32, %c: i1) {
  %id = spvk.builtin SubgroupId : i32
  %0 = llvm.add %x, %id : i32
  llvm.cond_br %c, ^then, ^end
^then:
  %again = spvk.builtin SubgroupId : i32
  %1 = llvm.add %x, %again : i32
  llvm.call @use(%1) : (i32) -> ()
  %2 = llvm.mul %x, %x : i32
  llvm.call @use(%2) : (i32) -> ()
  llvm.br ^end
^end:
  %3 = llvm.mul %x, %x : i32
  llvm.call @use(%3) : (i32) -> ()
  llvm.call @use(%0) : (i32) -> ()
  llvm.return
}

// CHECK-LABEL: @left_alone
// CHECK-COUNT-2: llvm.load %
// CHECK: llvm.load volatile
// CHECK-COUNT-2: GroupNonUniformBroadcastFirst
// CHECK: llvm.sub {{.*}} overflow<nsw>
// CHECK-NEXT: llvm.sub
llvm.func @left_alone(%p: !llvm.ptr<1>, %scope: i32) -> i32 {
  %0 = llvm.load %p : !llvm.ptr<1> -> i32
  %1 = llvm.load %p : !llvm.ptr<1> -> i32
  %2 = llvm.load volatile %p : !llvm.ptr<1> -> i32
  %3 = spvk.inst GroupNonUniformBroadcastFirst(%scope, %0) : (i32, i32) -> i32
  %4 = spvk.inst GroupNonUniformBroadcastFirst(%scope, %0) : (i32, i32) -> i32
  %5 = llvm.sub %1, %3 overflow<nsw> : i32
  %6 = llvm.sub %1, %3 : i32
  %7 = llvm.xor %5, %6 : i32
  llvm.return %7 : i32
}

// CHECK-LABEL: @known_branch
// CHECK-NEXT: llvm.return %arg1
llvm.func @known_branch(%x: i32, %y: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %least = llvm.mlir.constant(-1 : i32) : i32
  %c = llvm.icmp "ult" %least, %one : i32
  llvm.cond_br %c, ^loop(%x : i32), ^end(%y : i32)
^loop(%i: i32):
  llvm.call @use(%i) : (i32) -> ()
  %next = llvm.add %i, %one : i32
  %again = llvm.icmp "ne" %next, %y : i32
  llvm.cond_br %again, ^loop(%next : i32), ^end(%next : i32)
^end(%result: i32):
  llvm.return %result : i32
}

// CHECK-LABEL: @compared_with_itself
// CHECK-NEXT: %[[TRUE:.*]] = llvm.mlir.constant(true)
// CHECK-NEXT: llvm.return %[[TRUE]]
llvm.func @compared_with_itself(%x: i32) -> i1 {
  %0 = llvm.icmp "ule" %x, %x : i32
  llvm.return %0 : i1
}
