// RUN: spv-opt %s --split-input-file --spv-expand-traps | FileCheck %s

// CHECK-LABEL: @panic
// CHECK-NEXT:    %[[ZERO:.*]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT:    llvm.return %[[ZERO]]
// CHECK-NEXT:  }
llvm.func @panic(%p: !llvm.ptr, %x: i32) -> i32 {
  llvm.intr.trap
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.return %x : i32
}

// CHECK-LABEL: @caller
// CHECK-NEXT:    llvm.call @panic
// CHECK-NEXT:    llvm.return
llvm.func @caller(%p: !llvm.ptr, %x: i32) {
  %0 = llvm.call @panic(%p, %x) : (!llvm.ptr, i32) -> i32
  llvm.unreachable
}

// -----

// CHECK-LABEL: @no_trap
// CHECK-NEXT:    llvm.unreachable
llvm.func @no_trap() {
  llvm.unreachable
}
