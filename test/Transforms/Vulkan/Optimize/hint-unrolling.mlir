// RUN: spv-opt %s --spv-hint-unrolling --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @halving
// CHECK: llvm.cond_br {{.*}}unroll = <disable = false>
llvm.func @halving() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %start = llvm.mlir.constant(1024 : i32) : i32
  llvm.br ^loop(%start : i32)
^loop(%step: i32):
  %next = llvm.lshr %step, %one : i32
  %done = llvm.icmp "ult" %next, %one : i32
  llvm.cond_br %done, ^end, ^loop(%next : i32)
^end:
  llvm.return
}

// The inner count is known only if the outer loop is unrolled, which it cannot be.
// CHECK-LABEL: @triangle
// CHECK-NOT: unroll
llvm.func @triangle(%n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%i : i32)
^inner(%j: i32):
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "slt" %next_j, %eight : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "slt" %next_i, %n : i32
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^end
^end:
  llvm.return
}

// Both loops fit the budget only because they index a private array.
// CHECK-LABEL: @array
// CHECK-COUNT-2: unroll = <disable = false>
llvm.func @array() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %count = llvm.mlir.constant(32 : i32) : i32
  %array = llvm.alloca %one x !llvm.array<32 x i32> : (i32) -> !llvm.ptr
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  %place = llvm.getelementptr %array[0, %j] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<32 x i32>
  llvm.store %i, %place : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "slt" %next_j, %count : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "slt" %next_i, %count : i32
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^end
^end:
  llvm.return
}

// CHECK-LABEL: @own_hint
// CHECK: unroll = <disable = true>
llvm.func @own_hint() {
  %false = llvm.mlir.constant(false) : i1
  llvm.br ^loop
^loop:
  llvm.cond_br %false, ^loop, ^end {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
^end:
  llvm.return
}
