// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-expand-intrinsics | FileCheck %s

// CHECK-LABEL: @left_alone
// CHECK:         llvm.intr.ctpop
// CHECK:         "llvm.intr.memcpy"
// CHECK:         llvm.call_intrinsic "llvm.example"
llvm.func @left_alone(%p: !llvm.ptr, %q: !llvm.ptr, %x: i16) -> i16 {
  %0 = llvm.intr.ctpop(%x) : (i16) -> i16
  %size = llvm.mlir.constant(100 : i64) : i64
  "llvm.intr.memcpy"(%p, %q, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call_intrinsic "llvm.example"() : () -> ()
  llvm.return %0 : i16
}

// CHECK-LABEL: @call_form
// CHECK-NEXT:    llvm.intr.sqrt(%arg0) {fastmathFlags = #llvm.fastmath<afn>}
llvm.func @call_form(%x: f32) -> f32 {
  %0 = llvm.call_intrinsic "llvm.sqrt.f32"(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @folded
// CHECK-NEXT:    llvm.mlir.constant(3355153 : i24)
llvm.func @folded() -> i24 {
  %x = llvm.mlir.constant(0x884ccc : i24) : i24
  %0 = llvm.intr.bitreverse(%x) : (i24) -> i24
  llvm.return %0 : i24
}

// Six aligned bytes are a word and two bytes, without a loop.
// CHECK-LABEL: @short_memset
// CHECK-NOT:     llvm.cond_br
// CHECK:         llvm.store volatile {{.*}} : i32
// CHECK-COUNT-2: llvm.store volatile {{.*}} : i8
// CHECK-NEXT:    llvm.return
llvm.func @short_memset(%p: !llvm.ptr, %x: i8) {
  %size = llvm.mlir.constant(6 : i64) : i64
  "llvm.intr.memset"(%p, %x, %size) <{arg_attrs = [{llvm.align = 8}, {}, {}], isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return
}

// CHECK-LABEL: @alloca_stays_in_entry
// CHECK:         llvm.alloca
// CHECK-NEXT:    llvm.cond_br
llvm.func @alloca_stays_in_entry(%p: !llvm.ptr, %x: i8, %size: i64) -> !llvm.ptr {
  "llvm.intr.memset"(%p, %x, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.return %slot : !llvm.ptr
}

// CHECK-LABEL: @hints
// CHECK-NEXT:    llvm.return %arg0
llvm.func @hints(%c: i1) -> i1 {
  llvm.intr.assume %c : i1
  %0 = llvm.intr.expect %c, %c : i1
  llvm.return %0 : i1
}

// The float after 1.0 has the bits 0x3f800001.
// CHECK-LABEL: @directed_rounding
// CHECK-NEXT:    llvm.mlir.constant(1065353217 : i32)
llvm.func @directed_rounding() -> f32 {
  %x = llvm.mlir.constant(1.000000001 : f64) : f64
  %0 = llvm.intr.experimental.constrained.fptrunc %x upward ignore : f64 to f32
  llvm.return %0 : f32
}

// -----

llvm.func @packed_lanes(%p: !llvm.ptr, %mask: vector<4xi1>) -> vector<4xi3> {
  // expected-error @+1 {{'llvm.masked.load' cannot address the lanes of 'vector<4xi3>'}}
  %0 = llvm.intr.masked.load %p, %mask {alignment = 1 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xi3>
  llvm.return %0 : vector<4xi3>
}

// -----

llvm.func @long_power(%x: f32, %n: i64) -> f32 {
  // expected-error @+1 {{'llvm.powi' takes an exponent of at most 32 bits}}
  %0 = llvm.intr.powi(%x, %n) : (f32, i64) -> f32
  llvm.return %0 : f32
}

// -----

llvm.func @matrix(%x: vector<6xf32>) -> vector<6xf32> {
  // expected-error @+1 {{'llvm.matrix.transpose' has a shape that does not match its vectors}}
  %0 = llvm.intr.matrix.transpose %x {rows = 0 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  llvm.return %0 : vector<6xf32>
}
