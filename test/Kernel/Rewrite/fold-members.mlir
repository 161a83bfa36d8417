// RUN: spv-opt --spv-clean-up %s | FileCheck %s

// CHECK-LABEL: @construction
// CHECK-NEXT: spvk.inst CompositeConstruct(%arg1, %arg0)
// CHECK-NEXT: llvm.return
llvm.func @construction(%x: f32, %y: f32, %v: vector<2xf32>) -> vector<2xf32> {
  %k0 = llvm.mlir.constant(0 : i32) : i32
  %k1 = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.insertelement %x, %v[%k1 : i32] : vector<2xf32>
  %1 = llvm.insertelement %y, %0[%k0 : i32] : vector<2xf32>
  llvm.return %1 : vector<2xf32>
}

// CHECK-LABEL: @splat
// CHECK-NEXT: spvk.inst CompositeConstruct(%arg0, %arg0, %arg0)
// CHECK-NEXT: llvm.return
llvm.func @splat(%x: f32) -> vector<3xf32> {
  %k0 = llvm.mlir.constant(0 : i32) : i32
  %any = llvm.mlir.poison : vector<3xf32>
  %0 = llvm.insertelement %x, %any[%k0 : i32] : vector<3xf32>
  %1 = llvm.shufflevector %0, %any [0, 0, 0] : vector<3xf32>
  llvm.return %1 : vector<3xf32>
}

// CHECK-LABEL: @shuffle
// CHECK-NEXT: llvm.shufflevector %arg1, %arg0 [3, 5, 0, 7]
// CHECK-NEXT: llvm.return
llvm.func @shuffle(%a: vector<4xi32>, %b: vector<4xi32>) -> vector<4xi32> {
  %k0 = llvm.mlir.constant(0 : i32) : i32
  %k2 = llvm.mlir.constant(2 : i32) : i32
  %turned = llvm.shufflevector %a, %b [7, 6, 4, 5] : vector<4xi32>
  %x = llvm.extractelement %turned[%k0 : i32] : vector<4xi32>
  %y = llvm.extractelement %b[%k0 : i32] : vector<4xi32>
  %0 = llvm.insertelement %x, %a[%k0 : i32] : vector<4xi32>
  %1 = llvm.insertelement %y, %0[%k2 : i32] : vector<4xi32>
  llvm.return %1 : vector<4xi32>
}

// CHECK-LABEL: @identity
// CHECK-NEXT: llvm.return %arg0
llvm.func @identity(%a: vector<2xi32>) -> vector<2xi32> {
  %0 = llvm.shufflevector %a, %a [1, 0] : vector<2xi32>
  %1 = llvm.shufflevector %0, %0 [3, 2] : vector<2xi32>
  llvm.return %1 : vector<2xi32>
}

// An insertion at an unknown position may have changed any lane.
// CHECK-LABEL: @unknown
// CHECK-COUNT-2: llvm.insertelement
// CHECK-NEXT: llvm.extractelement
llvm.func @unknown(%v: vector<2xf32>, %x: f32, %y: f32, %i: i32) -> f32 {
  %k0 = llvm.mlir.constant(0 : i32) : i32
  %0 = llvm.insertelement %x, %v[%k0 : i32] : vector<2xf32>
  %1 = llvm.insertelement %y, %0[%i : i32] : vector<2xf32>
  %2 = llvm.extractelement %1[%k0 : i32] : vector<2xf32>
  llvm.return %2 : f32
}

// CHECK-LABEL: @array
// CHECK-NEXT: %[[ALL:.*]] = spvk.inst CompositeConstruct(%arg1, %arg2)
// CHECK-NEXT: llvm.store %arg2
// CHECK-NEXT: llvm.return %[[ALL]]
llvm.func @array(%old: !llvm.array<2 x f32>, %x: f32, %y: f32, %p: !llvm.ptr) -> !llvm.array<2 x f32> {
  %0 = llvm.insertvalue %y, %old[0] : !llvm.array<2 x f32>
  %1 = llvm.insertvalue %y, %0[1] : !llvm.array<2 x f32>
  %2 = llvm.insertvalue %x, %1[0] : !llvm.array<2 x f32>
  %3 = llvm.extractvalue %2[1] : !llvm.array<2 x f32>
  llvm.store %3, %p : f32, !llvm.ptr
  llvm.return %2 : !llvm.array<2 x f32>
}
