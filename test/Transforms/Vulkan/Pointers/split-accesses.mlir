// RUN: spv-opt %s --spv-split-accesses | FileCheck %s
// RUN: spv-opt %s --spv-split-accesses=widen | FileCheck %s --check-prefix=WIDE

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

// WIDE-LABEL: @halves
// WIDE: llvm.load %arg0 {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi32>
// WIDE: llvm.load {{.*}} -> vector<2xf16>
// WIDE: llvm.load {{.*}} -> f16
// WIDE-NOT: llvm.load
// WIDE: llvm.store {{.*}} {alignment = 8 : i64} : vector<4xf16>
// CHECK-LABEL: @halves
// CHECK-NOT: vector
// CHECK: llvm.return
llvm.func @halves(%from: !llvm.ptr<1>, %to: !llvm.ptr<3>) {
  %x = llvm.load %from {alignment = 16} : !llvm.ptr<1> -> !llvm.array<11 x f16>
  llvm.store %x, %to {alignment = 8} : !llvm.array<11 x f16>, !llvm.ptr<3>
  llvm.return
}

// WIDE-LABEL: @wide_copy
// WIDE: llvm.store {{.*}} : vector<4xi32>
// WIDE: llvm.store {{.*}} : vector<2xi32>
// WIDE-NEXT: llvm.return
llvm.func @wide_copy(%to: !llvm.ptr<1>, %from: !llvm.ptr<1>) {
  %size = llvm.mlir.constant(24 : i32) : i32
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 16}, {llvm.align = 16}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}

// WIDE-LABEL: @carried
// WIDE: ^bb1(%{{.*}}: !llvm.array<4 x i32>):
llvm.func @carried(%p: !llvm.ptr<1>, %q: !llvm.ptr<1>, %again: i1) {
  %first = llvm.load %p {alignment = 16} : !llvm.ptr<1> -> !llvm.array<8 x f16>
  llvm.br ^loop(%first : !llvm.array<8 x f16>)
^loop(%held: !llvm.array<8 x f16>):
  %next = llvm.load %q {alignment = 16} : !llvm.ptr<1> -> !llvm.array<8 x f16>
  llvm.store %held, %q {alignment = 16} : !llvm.array<8 x f16>, !llvm.ptr<1>
  llvm.cond_br %again, ^loop(%next : !llvm.array<8 x f16>), ^end
^end:
  llvm.return
}

// WIDE-LABEL: @left_narrow
// WIDE-NOT: vector
llvm.func @left_narrow(%own: !llvm.ptr, %p: !llvm.ptr<1>) {
  %x = llvm.load %own {alignment = 16} : !llvm.ptr -> !llvm.array<4 x f32>
  llvm.store volatile %x, %p {alignment = 16} : !llvm.array<4 x f32>, !llvm.ptr<1>
  llvm.store %x, %p {alignment = 4} : !llvm.array<4 x f32>, !llvm.ptr<1>
  llvm.return
}
