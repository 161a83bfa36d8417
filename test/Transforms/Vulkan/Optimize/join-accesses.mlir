// RUN: spv-opt %s --spv-join-accesses | FileCheck %s

llvm.mlir.global external @data() {addr_space = 1 : i32, spvk.binding = #spvk.binding<set = 0, binding = 0>} : !llvm.array<0 x i8>

// The order does not matter, and a load may have a gap.
// CHECK-LABEL: @four
// CHECK: llvm.load %{{.*}} {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xf32>
// CHECK-NOT: llvm.load
llvm.func @four(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %p4 = llvm.getelementptr %p0[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %p12 = llvm.getelementptr %p0[12] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %x0 = llvm.load %p12 : !llvm.ptr<1> -> f32
  %x1 = llvm.load %p0 : !llvm.ptr<1> -> f32
  %x2 = llvm.load %p4 : !llvm.ptr<1> -> f32
  llvm.return
}

// Only every other record starts at a multiple of 16.
// CHECK-LABEL: @pairs
// CHECK-COUNT-2: llvm.store {{.*}} : vector<2xi32>
// CHECK-NOT: llvm.store
llvm.func @pairs(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<24 x i8>
  %p4 = llvm.getelementptr %p0[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %p8 = llvm.getelementptr %p0[8] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %p12 = llvm.getelementptr %p0[12] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %i, %p0 : i32, !llvm.ptr<1>
  llvm.store %i, %p4 : i32, !llvm.ptr<1>
  llvm.store %i, %p8 : i32, !llvm.ptr<1>
  llvm.store %i, %p12 : i32, !llvm.ptr<1>
  llvm.return
}

// Narrow numbers move as words.
// CHECK-LABEL: @halves
// CHECK: llvm.load {{.*}} -> i32
// CHECK-NOT: llvm.load
llvm.func @halves(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %p2 = llvm.getelementptr %p0[2] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %x0 = llvm.load %p0 : !llvm.ptr<1> -> i16
  %x1 = llvm.load %p2 : !llvm.ptr<1> -> i16
  llvm.return
}

// The buffer may end after the third.
// CHECK-LABEL: @short
// CHECK: llvm.load {{.*}} -> vector<2xf32>
// CHECK: llvm.load {{.*}} -> f32
llvm.func @short(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %p4 = llvm.getelementptr %p0[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %p8 = llvm.getelementptr %p0[8] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %x0 = llvm.load %p0 : !llvm.ptr<1> -> f32
  %x1 = llvm.load %p4 : !llvm.ptr<1> -> f32
  %x2 = llvm.load %p8 : !llvm.ptr<1> -> f32
  llvm.return
}

// The store may change the second number.
// CHECK-LABEL: @store_between
// CHECK-NOT: vector
llvm.func @store_between(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %p4 = llvm.getelementptr %p0[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %x0 = llvm.load %p0 : !llvm.ptr<1> -> f32
  llvm.store %i, %other : i32, !llvm.ptr<1>
  %x2 = llvm.load %p4 : !llvm.ptr<1> -> f32
  llvm.return
}

// The load may see the first number.
// CHECK-LABEL: @load_between
// CHECK-NOT: vector
llvm.func @load_between(%i: i32, %other: !llvm.ptr<1>) {
  %data = llvm.mlir.addressof @data : !llvm.ptr<1>
  %p0 = llvm.getelementptr %data[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %p4 = llvm.getelementptr %p0[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %i, %p0 : i32, !llvm.ptr<1>
  %x1 = llvm.load %other : !llvm.ptr<1> -> i32
  llvm.store %i, %p4 : i32, !llvm.ptr<1>
  llvm.return
}

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<64 x f32>
llvm.mlir.global internal @numbers() {addr_space = 3 : i32} : !llvm.array<64 x f32>

// Only a workgroup variable that holds vectors anyway is joined, and not past a store.
// CHECK-LABEL: @in_group
// CHECK: llvm.load {{.*}} -> vector<2xf32>
// CHECK-COUNT-3: llvm.load {{.*}} -> f32
llvm.func @in_group(%row: vector<4xf32>) {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %tile4 = llvm.getelementptr %tile[4] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  %tile12 = llvm.getelementptr %tile[12] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  %x0 = llvm.load %tile : !llvm.ptr<3> -> f32
  %x1 = llvm.load %tile4 : !llvm.ptr<3> -> f32
  llvm.store %row, %tile {alignment = 16 : i64} : vector<4xf32>, !llvm.ptr<3>
  %x3 = llvm.load %tile12 : !llvm.ptr<3> -> f32
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr<3>
  %numbers4 = llvm.getelementptr %numbers[4] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  %y0 = llvm.load %numbers : !llvm.ptr<3> -> f32
  %y1 = llvm.load %numbers4 : !llvm.ptr<3> -> f32
  llvm.return
}
