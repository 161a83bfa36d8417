// RUN: spv-opt %s --spv-promote-allocas | FileCheck %s

// Parts are found by their offsets, through a copy and a cast of their bits.
// CHECK-LABEL: @parts
// CHECK-SAME: (%[[X:.*]]: f32, %[[P:.*]]: !llvm.ptr<1>)
// CHECK-NEXT: %[[BITS:.*]] = llvm.bitcast %[[X]] : f32 to i32
// CHECK-NEXT: llvm.store %[[BITS]], %[[P]]
// CHECK-NEXT: llvm.return
llvm.func @parts(%x: f32, %p: !llvm.ptr<1>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(16 : i32) : i32
  %a = llvm.alloca %one x !llvm.struct<(f32, ptr<1>)> : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x !llvm.struct<(f32, ptr<1>)> : (i32) -> !llvm.ptr
  llvm.store %x, %a : f32, !llvm.ptr
  %a8 = llvm.getelementptr %a[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %p, %a8 : !llvm.ptr<1>, !llvm.ptr
  "llvm.intr.memcpy"(%b, %a, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %bits = llvm.load %b : !llvm.ptr -> i32
  %b8 = llvm.getelementptr %b[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %q = llvm.load %b8 : !llvm.ptr -> !llvm.ptr<1>
  llvm.store %bits, %q : i32, !llvm.ptr<1>
  llvm.return
}

// Only the loop's header needs a phi.
// CHECK-LABEL: @loop
// CHECK: llvm.br ^[[HEADER:.*]](%arg0 : i32)
// CHECK: ^[[HEADER]](%[[I:.*]]: i32):
// CHECK: llvm.cond_br %arg1, ^[[BODY:.*]], ^[[EXIT:.*]]
// CHECK: ^[[BODY]]:
// CHECK: %[[NEXT:.*]] = llvm.add %[[I]], %[[I]]
// CHECK: llvm.br ^[[HEADER]](%[[NEXT]] : i32)
// CHECK: ^[[EXIT]]:
// CHECK: llvm.return %[[I]]
llvm.func @loop(%x: i32, %again: i1) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %i = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %i : i32, !llvm.ptr
  llvm.br ^header
^header:
  llvm.cond_br %again, ^body, ^exit
^body:
  %old = llvm.load %i : !llvm.ptr -> i32
  %new = llvm.add %old, %old : i32
  llvm.store %new, %i : i32, !llvm.ptr
  llvm.br ^header
^exit:
  %last = llvm.load %i : !llvm.ptr -> i32
  llvm.return %last : i32
}

// CHECK-LABEL: @overlapping
// CHECK: llvm.alloca
llvm.func @overlapping(%x: i32) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %a : i32, !llvm.ptr
  %a1 = llvm.getelementptr %a[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %byte = llvm.load %a1 : !llvm.ptr -> i8
  llvm.return %byte : i8
}
