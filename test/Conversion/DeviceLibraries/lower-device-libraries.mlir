// RUN: spv-opt %s --split-input-file --spv-lower-device-libraries --verify-diagnostics | FileCheck %s

// Every library has its own name for one instruction. Half is computed in float.
// CHECK-NOT: llvm.func @{{__nv|__ocml|exp}}
// CHECK-LABEL: llvm.func @names
// CHECK-COUNT-2: spvk.inst CL.exp({{.*}}) : (f32) -> f32
// CHECK: spvk.inst CL.exp({{.*}}) : (f64) -> f64
// CHECK: llvm.fpext %arg2 : vector<2xf16> to vector<2xf32>
// CHECK: spvk.inst CL.exp({{.*}}) : (vector<2xf32>) -> vector<2xf32>
// CHECK: spvk.inst CL.native_exp({{.*}}) {fastmathFlags = #llvm.fastmath<nnan>}
// CHECK-NEXT: llvm.fmul %arg0, %arg0 : f32
llvm.func @expf(f32) -> f32
llvm.func @__nv_expf(f32) -> f32
llvm.func @__ocml_exp_f64(f64) -> f64
llvm.func @__ocml_exp_2f16(vector<2xf16>) -> vector<2xf16>
llvm.func @__nv_fast_expf(f32) -> f32
llvm.func @__nv_fmul_rn(f32, f32) -> f32
llvm.func @names(%x: f32, %y: f64, %h: vector<2xf16>) {
  %0 = llvm.call @expf(%x) : (f32) -> f32
  %1 = llvm.call @__nv_expf(%x) : (f32) -> f32
  %2 = llvm.call @__ocml_exp_f64(%y) : (f64) -> f64
  %3 = llvm.call @__ocml_exp_2f16(%h) : (vector<2xf16>) -> vector<2xf16>
  %4 = llvm.call @__nv_fast_expf(%x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> f32
  %5 = llvm.call @__nv_fmul_rn(%x, %x) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32) -> f32
  llvm.return
}

// -----

// A definition stays, and so does a declaration with another type than C's.
// CHECK-LABEL: llvm.func @left
// CHECK-NEXT: llvm.call @cosf
// CHECK-NEXT: llvm.call @sin
llvm.func @sin(f32) -> f32
llvm.func @cosf(%x: f32) -> f32 {
  llvm.return %x : f32
}
llvm.func @left(%x: f32) {
  %0 = llvm.call @cosf(%x) : (f32) -> f32
  %1 = llvm.call @sin(%x) : (f32) -> f32
  llvm.return
}

// -----

// A function whose address is taken gets a body.
// CHECK: llvm.func internal @__nv_rcbrtf(%arg0: f32)
// CHECK-NEXT: llvm.call @__spv_device_rcbrt_f32(%arg0)
// CHECK: llvm.func internal {{.*}}@__spv_device_rcbrt_f32
// CHECK: spvk.inst CL.cbrt
llvm.func @__nv_rcbrtf(f32) -> f32
llvm.func @address() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @__nv_rcbrtf : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.func @__nv_float_as_int(f64) -> i32
llvm.func @wrong_type(%x: f64) {
  // expected-error @below {{'__nv_float_as_int' is declared with a type that the library's function does not have}}
  %0 = llvm.call @__nv_float_as_int(%x) : (f64) -> i32
  llvm.return
}

// -----

llvm.func @vprintf(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @unknown_format(%p: !llvm.ptr) {
  // expected-error @below {{'vprintf' needs a constant string as its format}}
  %0 = llvm.call @vprintf(%p, %p) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.mlir.global internal constant @format("%d\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @too_few() {
  %f = llvm.mlir.addressof @format : !llvm.ptr
  // expected-error @below {{'printf' has fewer arguments than its format takes}}
  %0 = llvm.call @printf(%f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.mlir.global internal constant @format("%n\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @count(%p: !llvm.ptr) {
  %f = llvm.mlir.addressof @format : !llvm.ptr
  // expected-error @below {{'printf' cannot print '%n' on a device}}
  %0 = llvm.call @printf(%f, %p) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.mlir.global internal constant @format("%*d\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @width(%n: i32) {
  %f = llvm.mlir.addressof @format : !llvm.ptr
  // expected-error @below {{'printf' takes only a constant for the '*' in its format}}
  %0 = llvm.call @printf(%f, %n, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @__ockl_printf_append_string_n(i64, !llvm.ptr, i64, i32) -> i64
llvm.func @no_beginning(%message: i64, %p: !llvm.ptr) {
  %last = llvm.mlir.constant(1 : i32) : i32
  // expected-error @below {{ends a message whose parts cannot be followed back to its beginning}}
  %0 = llvm.call @__ockl_printf_append_string_n(%message, %p, %message, %last) : (i64, !llvm.ptr, i64, i32) -> i64
  llvm.return
}
