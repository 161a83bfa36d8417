// RUN: spv-opt %s --spv-narrow-indices | FileCheck %s

// CHECK-LABEL: @carried
// CHECK: %[[STEP:.*]] = llvm.trunc %arg1 : i64 to i32
// CHECK: ^bb1(%[[AT:.*]]: i32):
// CHECK-NEXT: %[[NEXT:.*]] = llvm.add %[[AT]], %[[STEP]] : i32
// CHECK: llvm.return %[[NEXT]]
llvm.func @carried(%start: i32, %step: i64, %again: i1) -> i32 {
  %first = llvm.zext %start : i32 to i64
  llvm.br ^loop(%first : i64)
^loop(%at: i64):
  %next = llvm.add %at, %step overflow<nsw> : i64
  llvm.cond_br %again, ^loop(%next : i64), ^end
^end:
  %low = llvm.trunc %next : i64 to i32
  llvm.return %low : i32
}

// CHECK-LABEL: @extended
// CHECK-NOT: i64
// CHECK: llvm.udiv %arg0, %arg1 : i32
// CHECK-NEXT: llvm.icmp "ult" %{{.*}}, %arg1 : i32
llvm.func @extended(%a: i32, %b: i32) -> i1 {
  %x = llvm.zext %a : i32 to i64
  %y = llvm.zext %b : i32 to i64
  %quotient = llvm.sdiv %x, %y : i64
  %less = llvm.icmp "slt" %quotient, %y : i64
  llvm.return %less : i1
}

// CHECK-LABEL: @sign_of_low_word
// CHECK: %[[SQUARE:.*]] = llvm.mul %{{.*}} : i32
// CHECK-NEXT: llvm.sext %[[SQUARE]] : i32 to i64
llvm.func @sign_of_low_word(%x: i64) -> i64 {
  %c32 = llvm.mlir.constant(32 : i64) : i64
  %square = llvm.mul %x, %x : i64
  %up = llvm.shl %square, %c32 : i64
  %down = llvm.ashr %up, %c32 : i64
  llvm.return %down : i64
}

// CHECK-LABEL: @high_bits_are_read
// CHECK: llvm.mul %{{.*}} : i64
// CHECK: llvm.sdiv %{{.*}} : i64
// CHECK: llvm.icmp "ult" %{{.*}} : i64
llvm.func @high_bits_are_read(%a: i32, %p: !llvm.ptr) -> i1 {
  %x = llvm.sext %a : i32 to i64
  %y = llvm.zext %a : i32 to i64
  %product = llvm.mul %x, %x : i64
  %low = llvm.trunc %product : i64 to i32
  llvm.store %low, %p : i32, !llvm.ptr
  llvm.store %product, %p : i64, !llvm.ptr
  %quotient = llvm.sdiv %x, %x : i64
  llvm.store %quotient, %p : i64, !llvm.ptr
  %less = llvm.icmp "ult" %x, %y : i64
  llvm.return %less : i1
}
