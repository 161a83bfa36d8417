// RUN: spv-opt %s --spv-legalize-vectors | FileCheck %s --check-prefixes=CHECK,LONG
// RUN: spv-opt %s --spv-legalize-vectors=max-vector-length=4 | FileCheck %s --check-prefixes=CHECK,SHORT

// The lanes go from one operation to the next without an array between them.
// CHECK-LABEL: @five(%arg0: !llvm.array<5 x f32>) -> !llvm.array<5 x f32>
// CHECK-COUNT-5: llvm.fmul {{.*}} {fastmathFlags = #llvm.fastmath<contract>} : f32
// CHECK-NOT:     value
// CHECK-COUNT-5: llvm.fneg
llvm.func @five(%x: vector<5xf32>) -> vector<5xf32> {
  %0 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<contract>} : vector<5xf32>
  %1 = llvm.fneg %0 : vector<5xf32>
  llvm.return %1 : vector<5xf32>
}

// CHECK-LABEL: @pointers
// CHECK-SAME:    -> !llvm.array<2 x ptr<1>>
// CHECK-COUNT-2: llvm.getelementptr %arg0[%{{.*}}] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
llvm.func @pointers(%p: !llvm.ptr<1>, %i: vector<2xi32>) -> vector<2x!llvm.ptr<1>> {
  %0 = llvm.getelementptr %p[%i] : (!llvm.ptr<1>, vector<2xi32>) -> vector<2x!llvm.ptr<1>>, f32
  llvm.return %0 : vector<2x!llvm.ptr<1>>
}

// CHECK-LABEL: @eight
// LONG:          llvm.add %arg0, %arg0 : vector<8xi8>
// SHORT-COUNT-8: llvm.add {{.*}} : i8
llvm.func @eight(%x: vector<8xi8>) -> vector<8xi8> {
  %0 = llvm.add %x, %x : vector<8xi8>
  llvm.return %0 : vector<8xi8>
}
