// RUN: spv-opt %s --spv-narrow-counters | FileCheck %s

// CHECK-LABEL: @meets_bound
// CHECK: ^bb1(%[[I:.*]]: i32):
// CHECK: llvm.zext %[[I]] : i32 to i64
// CHECK: %[[NEXT:.*]] = llvm.add %[[I]], %{{.*}} : i32
// CHECK: %[[DONE:.*]] = llvm.icmp "eq" %[[NEXT]], %{{.*}} : i32
// CHECK: llvm.cond_br %[[DONE]], ^bb2, ^bb1(%[[NEXT]] : i32)
llvm.func @meets_bound(%n: i32) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %bound = llvm.zext %n : i32 to i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %next = llvm.add %i, %one : i64
  %done = llvm.icmp "eq" %next, %bound : i64
  llvm.cond_br %done, ^end, ^loop(%next : i64)
^end:
  llvm.return %next : i64
}

// The last step may pass 2^31, so the test is of the counter before it.
// CHECK-LABEL: @stays_below
// CHECK: %[[BOUND:.*]] = llvm.sub
// CHECK: ^bb1(%[[I:.*]]: i32):
// CHECK: llvm.icmp "slt" %[[I]], %[[BOUND]] : i32
llvm.func @stays_below(%first: i32, %n: i32) {
  %step = llvm.mlir.constant(256 : i64) : i64
  %start = llvm.sext %first : i32 to i64
  %bound = llvm.sext %n : i32 to i64
  llvm.br ^loop(%start : i64)
^loop(%i: i64):
  %next = llvm.add %i, %step : i64
  %more = llvm.icmp "slt" %next, %bound : i64
  llvm.cond_br %more, ^loop(%next : i64), ^end
^end:
  llvm.return
}

// Together, the start and the bound need 33 bits.
// CHECK-LABEL: @mixed_signs
// CHECK: ^bb1(%{{.*}}: i64):
llvm.func @mixed_signs(%first: i32, %n: i32) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %start = llvm.sext %first : i32 to i64
  %bound = llvm.zext %n : i32 to i64
  llvm.br ^loop(%start : i64)
^loop(%i: i64):
  %next = llvm.add %i, %one : i64
  %more = llvm.icmp "slt" %next, %bound : i64
  llvm.cond_br %more, ^loop(%next : i64), ^end
^end:
  llvm.return
}

// With a bound of 0, the other exit may end this after over 2^32 steps.
// CHECK-LABEL: @second_exit
// CHECK: ^bb1(%{{.*}}: i64):
llvm.func @second_exit(%n: i32, %last: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %bound = llvm.zext %n : i32 to i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %stops = llvm.icmp "eq" %i, %last : i64
  llvm.cond_br %stops, ^end, ^latch
^latch:
  %next = llvm.add %i, %one : i64
  %done = llvm.icmp "eq" %next, %bound : i64
  llvm.cond_br %done, ^end, ^loop(%next : i64)
^end:
  llvm.return
}
