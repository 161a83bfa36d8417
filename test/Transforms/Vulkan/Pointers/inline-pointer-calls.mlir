// RUN: spv-opt %s --spv-inline-pointer-calls --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-NOT: @set
// CHECK: llvm.func internal @twice
// CHECK-NOT: @unused
llvm.func @set(%p: !llvm.ptr {llvm.byval = i32}, %x: i32) attributes {no_inline} {
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.return
}
llvm.func @twice(%x: i32) -> i32 {
  %y = llvm.add %x, %x : i32
  llvm.return %y : i32
}
llvm.func @unused() {
  llvm.return
}

// The callee's copy of its argument is made here, and a call of values stays.
// CHECK-LABEL: @kernel
// CHECK: %[[COPY:.*]] = llvm.alloca
// CHECK: %[[OWN:.*]] = llvm.alloca
// CHECK: %[[Y:.*]] = llvm.call @twice
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %[[OWN]],
// CHECK: llvm.store %[[Y]], %[[COPY]]
llvm.func spir_kernelcc @kernel(%x: i32) {
  %own = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %y = llvm.call @twice(%x) : (i32) -> i32
  llvm.call @set(%own, %y) : (!llvm.ptr, i32) -> ()
  llvm.return
}

// -----

// expected-error @below {{the module has no kernel}}
module {
  llvm.func @library() {
    llvm.return
  }
}

// -----

llvm.func @again() {
  // expected-error @below {{needs the form 'direct_calls', but this 'llvm.call' is recursive}}
  // expected-note @below {{--spv-resolve-calls leaves that form}}
  llvm.call @again() : () -> ()
  llvm.return
}
llvm.func spir_kernelcc @kernel() {
  llvm.call @again() : () -> ()
  llvm.return
}
