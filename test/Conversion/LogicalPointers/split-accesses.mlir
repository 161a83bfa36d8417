// RUN: spv-opt %s --spv-split-accesses | FileCheck %s

// CHECK-LABEL: @aggregate
// CHECK: llvm.load %arg0 {alignment = 16 : i64} : !llvm.ptr -> i8
// CHECK: llvm.load %{{.*}} {alignment = 8 : i64} : !llvm.ptr -> vector<2xf32>
llvm.func @aggregate(%p: !llvm.ptr) -> !llvm.struct<(i8, vector<2xf32>)> {
  %x = llvm.load %p {alignment = 16} : !llvm.ptr -> !llvm.struct<(i8, vector<2xf32>)>
  llvm.return %x : !llvm.struct<(i8, vector<2xf32>)>
}

// CHECK-LABEL: @copy
// CHECK: llvm.store {{.*}} : i32
// CHECK: llvm.store {{.*}} : i16
// CHECK: llvm.store {{.*}} : i8
// CHECK-NEXT: llvm.return
llvm.func @copy(%to: !llvm.ptr, %from: !llvm.ptr) {
  %size = llvm.mlir.constant(7 : i32) : i32
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 4}, {llvm.align = 8}, {}]}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}
