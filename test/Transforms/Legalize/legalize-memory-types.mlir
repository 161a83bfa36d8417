// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-legalize-memory-types | FileCheck %s

// CHECK: @halves(dense<[15360, -16384]> : tensor<2xi16>) {{.*}}alignment = 2 {{.*}} : !llvm.array<2 x i16>
llvm.mlir.global constant @halves(dense<[1.0, -2.0]> : tensor<2xf16>) : !llvm.array<2 x f16>

// CHECK:      @zeros() {{.*}} : !llvm.array<1000000 x array<2 x i64>>
// CHECK-NEXT:   llvm.mlir.zero
llvm.mlir.global @zeros(dense<0> : tensor<1000000xi128>) : !llvm.array<1000000 x i128>

// CHECK:      @mask() {{.*}} : i8
// CHECK:        llvm.bitcast %{{.*}} : vector<4xi1> to i4
llvm.mlir.global @mask(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>

// An i24 takes four bytes in an array, but a store writes three.
// CHECK-LABEL: @odd
// CHECK:         llvm.getelementptr %arg0[5] : (!llvm.ptr) -> !llvm.ptr, i32
// CHECK:         llvm.store volatile {{.*}} {alignment = 4 : i64} : !llvm.array<3 x i8>
llvm.func @odd(%p: !llvm.ptr, %x: i24) {
  %0 = llvm.getelementptr %p[5] : (!llvm.ptr) -> !llvm.ptr, i24
  llvm.store volatile %x, %0 : i24, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @padding
// CHECK-SAME:    llvm.align = 32 : i64, llvm.byval = !llvm.struct<packed (i8, array<31 x i8>, array<8 x f32>)>
// CHECK:         llvm.getelementptr %arg0[0, 2]
// CHECK:         llvm.load {{.*}} -> !llvm.array<6 x f32>
llvm.func @padding(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i8, vector<6xf32>)>}) -> vector<6xf32> {
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, vector<6xf32>)>
  %1 = llvm.load %0 : !llvm.ptr -> vector<6xf32>
  llvm.return %1 : vector<6xf32>
}

// CHECK-LABEL: @kernel(%arg0: i8, %arg1: i16, %arg2: vector<4xf32>)
llvm.func spir_kernelcc @kernel(%flag: i1 {llvm.zeroext}, %h: f16, %v: vector<4xf32>) {
  llvm.return
}

// CHECK-LABEL: @calls_kernel(%arg0: i1
// CHECK:         llvm.call spir_kernelcc @kernel({{.*}}) : (i8, i16, vector<4xf32>) -> ()
llvm.func @calls_kernel(%flag: i1, %h: f16, %v: vector<4xf32>) {
  llvm.call spir_kernelcc @kernel(%flag, %h, %v) : (i1, f16, vector<4xf32>) -> ()
  llvm.return
}

// -----

llvm.func @lane_address(%p: !llvm.ptr) -> !llvm.ptr {
  // expected-error @+1 {{the lanes of 'vector<8xi1>' have no addresses}}
  %0 = llvm.getelementptr %p[0, 3] : (!llvm.ptr) -> !llvm.ptr, vector<8xi1>
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.func @huge(%p: !llvm.ptr) {
  // expected-error @+1 {{has more than 65536 members to convert; use memcpy}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.array<100000 x f16>
  llvm.return
}
