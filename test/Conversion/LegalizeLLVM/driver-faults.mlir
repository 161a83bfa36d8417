// RUN: spv-opt %s --lower-shader-operations | FileCheck %s

// Ordinary index arithmetic and loop counters stay as they are.
// CHECK-LABEL: @ordinary
// CHECK-NOT: llvm.call_intrinsic
// CHECK-NOT: llvm.bitcast
// CHECK: llvm.return
llvm.func @ordinary(%group: i64, %item: i64, %bound: i64) {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %base = llvm.shl %group, %eight : i64
  %first = llvm.add %base, %item : i64
  llvm.br ^loop(%first : i64)
^loop(%i: i64):
  %next = llvm.add %i, %eight : i64
  %more = llvm.icmp "slt" %next, %bound : i64
  llvm.cond_br %more, ^loop(%next : i64), ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: @compared_shift
// CHECK: "llvm.spv.op.BitFieldUExtract"
// CHECK: %[[REBUILT:.*]] = llvm.bitcast {{.*}} : vector<2xi32> to i64
// CHECK: llvm.icmp "slt" %[[REBUILT]]
llvm.func @compared_shift(%x: i64) -> i1 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %twice = llvm.shl %x, %one : i64
  %0 = llvm.icmp "slt" %twice, %one : i64
  llvm.return %0 : i1
}

// CHECK-LABEL: @lowest_bit
// CHECK: "llvm.spv.op.BitFieldUExtract"
// CHECK-NOT: llvm.and
// CHECK: llvm.return
llvm.func @lowest_bit(%x: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %0 = llvm.and %x, %one : i64
  llvm.return %0 : i64
}

// Only a sum of two possible constants changes.
// CHECK-LABEL: @sums
// CHECK: %[[SUM:.*]] = llvm.call_intrinsic "llvm.spv.glsl.Fma"
// CHECK: llvm.fadd %[[SUM]]
llvm.func @sums(%x: f32) -> f32 {
  %a = llvm.mlir.constant(3.0 : f32) : f32
  %b = llvm.mlir.constant(0.1 : f32) : f32
  %0 = llvm.fsub %a, %b : f32
  %1 = llvm.fadd %0, %x : f32
  llvm.return %1 : f32
}

// CHECK-LABEL: @negative_zero
// CHECK: "llvm.spv.op.BitFieldUExtract"
// CHECK: %[[ZERO:.*]] = llvm.bitcast
// CHECK: llvm.cond_br %{{.*}}, ^{{.*}}(%[[ZERO]] : f32)
llvm.func @negative_zero(%condition: i1, %x: f32) -> f32 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  llvm.cond_br %condition, ^merge(%zero : f32), ^merge(%x : f32)
^merge(%0: f32):
  llvm.return %0 : f32
}

// The fences leave the first loop. They stay in the second, which also stores.
// CHECK-LABEL: @retries
// CHECK: llvm.fence release
// CHECK: llvm.cmpxchg {{.*}} monotonic monotonic
// CHECK: llvm.fence acquire
// CHECK: llvm.cmpxchg {{.*}} acq_rel monotonic
llvm.func @retries(%p: !llvm.ptr<1>, %q: !llvm.ptr<1>, %a: i32, %b: i32) {
  llvm.br ^first
^first:
  %0 = llvm.cmpxchg %p, %a, %b acq_rel monotonic : !llvm.ptr<1>, i32
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i32, i1)>
  llvm.cond_br %1, ^second, ^first
^second:
  llvm.store %a, %q : i32, !llvm.ptr<1>
  %2 = llvm.cmpxchg %p, %a, %b acq_rel monotonic : !llvm.ptr<1>, i32
  %3 = llvm.extractvalue %2[1] : !llvm.struct<(i32, i1)>
  llvm.cond_br %3, ^exit, ^second
^exit:
  llvm.return
}

// CHECK-LABEL: @divisions
// CHECK-NOT: llvm.sdiv
// CHECK: llvm.call @__spv_udiv_i64_i64
// CHECK-LABEL: llvm.func internal @__spv_udiv_i64_i64
// CHECK: llvm.udiv {{.*}} : i32
// CHECK: llvm.cond_br
// CHECK: llvm.udiv {{.*}} : i64
llvm.func @divisions(%x: i64, %y: i64) -> i64 {
  %three = llvm.mlir.constant(3 : i64) : i64
  %0 = llvm.sdiv %x, %three : i64
  %1 = llvm.udiv %0, %y : i64
  llvm.return %1 : i64
}
