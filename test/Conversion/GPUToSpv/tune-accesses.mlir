// RUN: spv-opt --spv-gpu-tune-accesses %s | FileCheck %s

// Only the first buffer is known to be under 2 GiB.
// CHECK-LABEL: @indices
// CHECK: %[[LOW:.*]] = llvm.trunc %arg2 : i64 to i32
// CHECK: llvm.getelementptr inbounds %arg0[%[[LOW]]]
// CHECK: llvm.getelementptr %arg1[%arg2]
llvm.func spir_kernelcc @indices(%small: !llvm.ptr<1> {spvk.buffer_size = 4096 : i64},
                                 %any: !llvm.ptr<1>, %i: i64) {
  %p = llvm.getelementptr %small[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %v = llvm.load %p : !llvm.ptr<1> -> f32
  %q = llvm.getelementptr %any[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  llvm.store %v, %q : f32, !llvm.ptr<1>
  llvm.return
}

// CHECK-LABEL: @words
// CHECK-NEXT: %[[WORDS:.*]] = llvm.load %arg0 {alignment = 8 : i64} : !llvm.ptr<1> -> vector<2xi32>
// CHECK-NEXT: llvm.return %[[WORDS]]
llvm.func @words(%x: !llvm.ptr<1>) -> vector<2xi32> {
  %bytes = llvm.load %x {alignment = 8 : i64} : !llvm.ptr<1> -> vector<8xi8>
  %words = llvm.bitcast %bytes : vector<8xi8> to vector<2xi32>
  llvm.return %words : vector<2xi32>
}
