// RUN: spv-opt %s --emulate-integers=missing-widths=8,16,64 --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=i64 --implicit-check-not=i8

// The upper half of an index is never computed, not even around a loop.
// CHECK-LABEL: @index
// CHECK: ^bb1(%[[AT:[0-9]+]]: i32):
// CHECK-NEXT: llvm.mul %[[AT]], %arg1
// CHECK-NEXT: llvm.getelementptr
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.add %[[AT]], %arg1
// CHECK-NEXT: llvm.cond_br
llvm.func @index(%p: !llvm.ptr<1>, %n: i32, %again: i1) {
  %step = llvm.sext %n : i32 to i64
  llvm.br ^loop(%step : i64)
^loop(%at: i64):
  %scaled = llvm.mul %at, %step : i64
  %q = llvm.getelementptr %p[%scaled] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %x = llvm.load volatile %q : !llvm.ptr<1> -> f32
  %next = llvm.add %at, %step : i64
  llvm.cond_br %again, ^loop(%next : i64), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @bits
// CHECK-SAME: -> !llvm.array<2 x i32>
// CHECK: llvm.bitcast %arg0 : f64 to vector<2xi32>
llvm.func @bits(%x: f64) -> i64 {
  %0 = llvm.bitcast %x : f64 to i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @shuffle
// CHECK-COUNT-4: spvk.inst GroupNonUniformShuffle({{.*}}) : (i32, i32, i32) -> i32
llvm.func @shuffle(%scope: i32, %x: vector<2xi64>, %lane: i8) -> vector<2xi64> {
  %0 = spvk.inst GroupNonUniformShuffle(%scope, %x, %lane) : (i32, vector<2xi64>, i8) -> vector<2xi64>
  llvm.return %0 : vector<2xi64>
}

// -----

llvm.func @atomic(%p: !llvm.ptr<1>, %x: i64) {
  // expected-error @below {{'llvm.atomicrmw' on 'i64' needs the capability Int64, which the target lacks; add +Int64}}
  %0 = llvm.atomicrmw add %p, %x monotonic : !llvm.ptr<1>, i64
  llvm.return
}

// -----

llvm.func @product(%scope: i32, %kind: i32, %x: i64) -> i64 {
  // expected-error @below {{'GroupNonUniformIMul' on 'i64' needs the capability Int64}}
  %0 = spvk.inst GroupNonUniformIMul(%scope, %kind, %x) : (i32, i32, i64) -> i64
  llvm.return %0 : i64
}
