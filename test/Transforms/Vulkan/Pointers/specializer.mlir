// RUN: spv-opt %s --spv-inline-pointer-calls=least-saving=0 --split-input-file | FileCheck %s
// Functions this small are inlined by default.
// RUN: spv-opt %s --spv-inline-pointer-calls --split-input-file | FileCheck %s --check-prefix=SMALL --implicit-check-not=llvm.call
// SMALL: @first

// CHECK-COUNT-3: llvm.func internal spir_funccc @clear.
// CHECK-NOT: llvm.func internal
llvm.func @clear(%p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.store %zero, %p : i32, !llvm.ptr
  llvm.return
}

// Variables with constant offsets share a copy, also across kernels. Each
// indexed array has its own, and the only call for an array is inlined.
// CHECK-LABEL: @first
// CHECK: llvm.call spir_funccc @[[FIXED:clear.[0-9]]](
// CHECK: llvm.call spir_funccc @[[FIXED]](
// CHECK-LABEL: @second
// CHECK: llvm.call spir_funccc @[[FIXED]](
// CHECK-NOT: @[[FIXED]](
// CHECK: llvm.call spir_funccc @[[A:clear.[0-9]]](
// CHECK-NEXT: llvm.call spir_funccc @[[A]](
// CHECK-NOT: @[[A]](
// CHECK: llvm.call spir_funccc @[[B:clear.[0-9]]](
// CHECK-NEXT: llvm.call spir_funccc @[[B]](
// CHECK-NOT: llvm.call
// CHECK: llvm.store
llvm.func spir_kernelcc @first() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %y = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @clear(%x) : (!llvm.ptr) -> ()
  llvm.call @clear(%y) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func spir_kernelcc @second(%i: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %a = llvm.alloca %one x !llvm.array<4 x i32> : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x !llvm.array<4 x i32> : (i32) -> !llvm.ptr
  %c = llvm.alloca %one x !llvm.array<4 x i32> : (i32) -> !llvm.ptr
  %ai = llvm.getelementptr %a[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %bi = llvm.getelementptr %b[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %ci = llvm.getelementptr %c[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.call @clear(%x) : (!llvm.ptr) -> ()
  llvm.call @clear(%a) : (!llvm.ptr) -> ()
  llvm.call @clear(%ai) : (!llvm.ptr) -> ()
  llvm.call @clear(%b) : (!llvm.ptr) -> ()
  llvm.call @clear(%bi) : (!llvm.ptr) -> ()
  llvm.call @clear(%ci) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// A choice between buffers, a variable that holds a pointer, and a comparison
// of two parameters would each need tags if the call stayed.
// CHECK-LABEL: @inlines
// CHECK-NOT: llvm.call
llvm.func @read(%p: !llvm.ptr) -> i32 {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}
llvm.func @same(%p: !llvm.ptr, %q: !llvm.ptr) -> i1 {
  %x = llvm.icmp "eq" %p, %q : !llvm.ptr
  llvm.return %x : i1
}
llvm.func spir_kernelcc @inlines(%a: !llvm.ptr, %b: !llvm.ptr, %c: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %holder = llvm.alloca %one x !llvm.struct<(i32, ptr)> : (i32) -> !llvm.ptr
  %either = llvm.select %c, %a, %b : i1, !llvm.ptr
  %0 = llvm.call @read(%either) : (!llvm.ptr) -> i32
  %1 = llvm.call @read(%either) : (!llvm.ptr) -> i32
  %2 = llvm.call @read(%holder) : (!llvm.ptr) -> i32
  %3 = llvm.call @read(%holder) : (!llvm.ptr) -> i32
  %4 = llvm.call @same(%a, %a) : (!llvm.ptr, !llvm.ptr) -> i1
  %5 = llvm.call @same(%a, %a) : (!llvm.ptr, !llvm.ptr) -> i1
  llvm.return
}
