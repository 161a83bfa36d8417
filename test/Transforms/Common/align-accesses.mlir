// RUN: spv-opt %s --spv-align-accesses | FileCheck %s

// CHECK-LABEL: @strides
// CHECK: llvm.load {{.*}} {alignment = 16 : i64} {{.*}} vector<4xf32>
// CHECK: llvm.store {{.*}} {alignment = 8 : i64} : vector<4xf32>
// CHECK: llvm.store {{.*}} {alignment = 4 : i64} : vector<4xf32>
// CHECK: llvm.store {{.*}} {alignment = 4 : i64} : vector<4xf32>
llvm.func @strides(%p: !llvm.ptr<1> {llvm.align = 64 : i64}, %unknown: !llvm.ptr<1>, %row: i32) {
  %wide = llvm.getelementptr %p[%row] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x f32>
  %v = llvm.load %wide {alignment = 4 : i64} : !llvm.ptr<1> -> vector<4xf32>
  %even = llvm.getelementptr %p[%row] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<6 x f32>
  llvm.store %v, %even {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr<1>
  %any = llvm.getelementptr %p[%row] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
  llvm.store %v, %any {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr<1>
  llvm.store %v, %unknown {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr<1>
  llvm.return
}

// A pointer that a loop advances keeps what its step allows, and what the input
// states is never lowered.
// CHECK-LABEL: @loop
// CHECK: llvm.load {{.*}} {alignment = 8 : i64} {{.*}} vector<4xf32>
// CHECK: llvm.store {{.*}} {alignment = 16 : i64} : vector<4xf32>
llvm.func @loop(%p: !llvm.ptr<1> {llvm.align = 16 : i64}, %again: i1) {
  llvm.br ^body(%p : !llvm.ptr<1>)
^body(%at: !llvm.ptr<1>):
  %v = llvm.load %at {alignment = 1 : i64} : !llvm.ptr<1> -> vector<4xf32>
  llvm.store %v, %at {alignment = 16 : i64} : vector<4xf32>, !llvm.ptr<1>
  %next = llvm.getelementptr %at[24] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.cond_br %again, ^body(%next : !llvm.ptr<1>), ^end
^end:
  llvm.return
}
