// RUN: spv-opt --spv-clean-up %s | FileCheck %s

// CHECK-LABEL: @identities
// CHECK-NEXT: %[[ZERO:.*]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT: llvm.sub %[[ZERO]], %arg0
// CHECK-NEXT: llvm.return
llvm.func @identities(%x: i32, %c: i1) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %half = llvm.lshr %two, %one : i32
  %0 = llvm.mul %half, %x : i32
  %1 = llvm.add %0, %zero : i32
  %2 = llvm.select %c, %1, %x : i1, i32
  %3 = llvm.sub %zero, %2 : i32
  llvm.return %3 : i32
}

// CHECK-LABEL: @round_trips
// CHECK-NEXT: llvm.store %arg0, %arg1
llvm.func @round_trips(%x: f32, %p: !llvm.ptr<1>) {
  %0 = llvm.fpext %x : f32 to f64
  %1 = llvm.fptrunc %0 : f64 to f32
  %2 = llvm.bitcast %1 : f32 to vector<2xi16>
  %3 = llvm.bitcast %2 : vector<2xi16> to i32
  %4 = llvm.sext %3 : i32 to i64
  %5 = llvm.trunc %4 : i64 to i32
  %6 = llvm.bitcast %5 : i32 to f32
  %generic = llvm.addrspacecast %p : !llvm.ptr<1> to !llvm.ptr<4>
  %global = llvm.addrspacecast %generic : !llvm.ptr<4> to !llvm.ptr<1>
  llvm.store %6, %global : f32, !llvm.ptr<1>
  llvm.return
}

// CHECK-LABEL: @extensions
// CHECK-NEXT: llvm.zext %arg0 : i8 to i32
// CHECK-NEXT: llvm.return
llvm.func @extensions(%x: i8) -> i32 {
  %0 = llvm.zext %x : i8 to i16
  %1 = llvm.sext %0 : i16 to i64
  %2 = llvm.trunc %1 : i64 to i32
  llvm.return %2 : i32
}

// Each of these pairs changes the value.
// CHECK-LABEL: @lossy
// CHECK-NEXT: llvm.fptrunc
// CHECK-NEXT: llvm.fpext
// CHECK-NEXT: llvm.bitcast
// CHECK-NEXT: llvm.trunc
// CHECK-NEXT: llvm.sext
// CHECK-NEXT: llvm.zext
llvm.func @lossy(%x: f64) -> i64 {
  %0 = llvm.fptrunc %x : f64 to f32
  %1 = llvm.fpext %0 : f32 to f64
  %2 = llvm.bitcast %1 : f64 to i64
  %3 = llvm.trunc %2 : i64 to i8
  %4 = llvm.sext %3 : i8 to i16
  %5 = llvm.zext %4 : i16 to i64
  llvm.return %5 : i64
}
