// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-expand-atomics | FileCheck %s

// CHECK-LABEL: @native
// CHECK-NEXT:    llvm.atomicrmw umax
// CHECK-NEXT:    llvm.atomicrmw xchg
llvm.func @native(%p: !llvm.ptr<1>, %x: i64, %f: f32) {
  %0 = llvm.atomicrmw umax %p, %x monotonic : !llvm.ptr<1>, i64
  %1 = llvm.atomicrmw xchg %p, %f monotonic : !llvm.ptr<1>, f32
  llvm.return
}

// CHECK-LABEL: @float_add
// CHECK:         llvm.load volatile %arg0 atomic syncscope("workgroup") monotonic
// CHECK:       ^[[LOOP:.*]](%[[OLD:.*]]: i32):
// CHECK:         llvm.fadd
// CHECK:         llvm.cmpxchg volatile %arg0, %[[OLD]], %{{.*}} syncscope("workgroup") acq_rel monotonic
// CHECK:         llvm.cond_br %{{.*}}, ^{{.*}}, ^[[LOOP]]
llvm.func @float_add(%p: !llvm.ptr<3>, %x: f32) -> f32 {
  %0 = llvm.atomicrmw volatile fadd %p, %x syncscope("workgroup") acq_rel : !llvm.ptr<3>, f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @byte
// CHECK:         %[[WORD:.*]] = llvm.getelementptr %arg0
// CHECK:         llvm.load %[[WORD]] atomic acquire {alignment = 4 : i64} : !llvm.ptr<1> -> i32
llvm.func @byte(%p: !llvm.ptr<1>) -> i8 {
  %0 = llvm.load %p atomic acquire {alignment = 1} : !llvm.ptr<1> -> i8
  llvm.return %0 : i8
}

// -----

llvm.func @wide(%p: !llvm.ptr<1>, %x: i128) {
  // expected-error @+1 {{atomic access to 'i128': SPIR-V's atomics are at most 64 bits wide}}
  %0 = llvm.cmpxchg %p, %x, %x monotonic monotonic : !llvm.ptr<1>, i128
  llvm.return
}

// -----

llvm.func @misaligned(%p: !llvm.ptr<1>, %x: i32) {
  // expected-error @+1 {{with alignment 2: it must be aligned to its size}}
  %0 = llvm.atomicrmw add %p, %x monotonic {alignment = 2} : !llvm.ptr<1>, i32
  llvm.return
}
