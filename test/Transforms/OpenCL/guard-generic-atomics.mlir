// RUN: spv-opt %s --spv-guard-generic-atomics | FileCheck %s

// CHECK-LABEL: @hidden
// CHECK-COUNT-2: GenericCastToPtrExplicit
// CHECK: llvm.atomicrmw add {{.*}} : !llvm.ptr, i32
// CHECK: llvm.atomicrmw add {{.*}} : !llvm.ptr<4>, i32
llvm.func @hidden(%pointer: !llvm.ptr<4>, %step: i32) -> i32 {
  %0 = llvm.atomicrmw add %pointer, %step monotonic : !llvm.ptr<4>, i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @global
// CHECK-NOT: GenericCastToPtrExplicit
// CHECK: llvm.return
llvm.func @global(%buffer: !llvm.ptr<1>, %step: i32) -> i32 {
  %pointer = llvm.addrspacecast %buffer : !llvm.ptr<1> to !llvm.ptr<4>
  %0 = llvm.atomicrmw add %pointer, %step monotonic : !llvm.ptr<4>, i32
  llvm.return %0 : i32
}
