// RUN: spv-opt %s --spv-separate-offsets | FileCheck %s

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<264 x vector<4xf32>>
llvm.mlir.global external @buffer() {addr_space = 11 : i32} : !llvm.array<0 x f32>

// tile[((row + 1) * 132 + column) >> 2][the same & 3]
// CHECK-LABEL: @next_row
// CHECK: %[[ROW:.*]] = llvm.mul %arg0,
// CHECK: %[[SUM:.*]] = llvm.add %[[ROW]], %arg1
// CHECK: %[[UNIT:.*]] = llvm.ashr %[[SUM]],
// CHECK: %[[STEP:.*]] = llvm.mlir.constant(33 : i32)
// CHECK: %[[INDEX:.*]] = llvm.add %[[UNIT]], %[[STEP]]
// CHECK: %[[LANE:.*]] = llvm.and %[[SUM]],
// CHECK: llvm.getelementptr %{{.*}}[0, %[[INDEX]], %[[LANE]]]
llvm.func @next_row(%row: i32, %column: i32) -> f32 {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %c2 = llvm.mlir.constant(2 : i32) : i32
  %c3 = llvm.mlir.constant(3 : i32) : i32
  %stride = llvm.mlir.constant(132 : i32) : i32
  %next = llvm.add %row, %c1 : i32
  %start = llvm.mul %next, %stride : i32
  %at = llvm.add %start, %column : i32
  %unit = llvm.lshr %at, %c2 : i32
  %lane = llvm.and %at, %c3 : i32
  %p = llvm.getelementptr %tile[0, %unit, %lane] : (!llvm.ptr<3>, i32, i32) -> !llvm.ptr<3>, !llvm.array<264 x vector<4xf32>>
  %x = llvm.load %p : !llvm.ptr<3> -> f32
  llvm.return %x : f32
}

// A count of bytes may have its top bit set.
// CHECK-LABEL: @bytes_of_buffer
// CHECK-NOT: llvm.ashr
llvm.func @bytes_of_buffer(%offset: i32) -> f32 {
  %buffer = llvm.mlir.addressof @buffer : !llvm.ptr<11>
  %c2 = llvm.mlir.constant(2 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %at = llvm.add %offset, %c8 : i32
  %word = llvm.lshr %at, %c2 : i32
  %p = llvm.getelementptr %buffer[0, %word] : (!llvm.ptr<11>, i32) -> !llvm.ptr<11>, !llvm.array<0 x f32>
  %x = llvm.load %p : !llvm.ptr<11> -> f32
  llvm.return %x : f32
}
