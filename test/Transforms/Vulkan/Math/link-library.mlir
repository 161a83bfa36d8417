// RUN: spv-opt %s --spv-link-library | FileCheck %s --implicit-check-not=f64 --implicit-check-not=llvm.ptr
// RUN: spv-opt %s --spv-link-library=has-fma | FileCheck %s --check-prefix=FUSED

// The library's names make way for the module's.
llvm.func @__spv_lib_exp_f32()

// CHECK-LABEL: @exact
// CHECK-COUNT-2: llvm.call @__spv_lib__exp_f32
// CHECK-COUNT-2: llvm.call @__spv_lib__divide_f32
// CHECK-COUNT-2: llvm.call @__spv_lib__fma_f32
// FUSED-LABEL: @exact
// FUSED: spvk.inst FmaKHR({{.*}}) -> vector<2xf32>
llvm.func @exact(%x: vector<2xf32>) -> vector<2xf32> {
  %0 = llvm.intr.exp(%x) : (vector<2xf32>) -> vector<2xf32>
  %1 = llvm.fdiv %x, %0 : vector<2xf32>
  %2 = llvm.intr.fma(%1, %x, %x) : (vector<2xf32>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  llvm.return %2 : vector<2xf32>
}

// CHECK-LABEL: @fast
// CHECK-NEXT: spvk.inst GL.Sin(
// CHECK-NEXT: llvm.fdiv
// CHECK-NEXT: llvm.mlir.constant(2.500000e-01
// CHECK-NEXT: llvm.fmul
// CHECK-NOT: llvm.call @
// CHECK: llvm.fdiv
// CHECK-NEXT: llvm.return
llvm.func @fast(%x: f32) -> f32 {
  %four = llvm.mlir.constant(4.0 : f32) : f32
  %0 = llvm.intr.sin(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %1 = llvm.fdiv %x, %0 {fastmathFlags = #llvm.fastmath<arcp>} : f32
  %2 = llvm.fdiv %1, %four : f32
  %3 = llvm.fdiv %2, %x {spv.metadata = {fpmath = [2.5 : f32]}} : f32
  llvm.return %3 : f32
}

// CHECK-LABEL: @half
// CHECK-NEXT: llvm.fpext
// CHECK-NEXT: llvm.call @__spv_lib__exp_f32
// CHECK-NEXT: llvm.fptrunc
llvm.func @half(%x: f16) -> f16 {
  %0 = llvm.intr.exp(%x) : (f16) -> f16
  llvm.return %0 : f16
}

// CHECK-LABEL: @roots
// CHECK-NEXT: llvm.call @__spv_lib__sqrt_f32
// CHECK-NEXT: llvm.call @__spv_lib__closeSqrt_f32
// CHECK-NEXT: llvm.call @__spv_lib__rsqrt_f32
// CHECK-NEXT: llvm.fmul
// An exact root, and the root under an exact division, stay roots.
// CHECK-NEXT: llvm.call @__spv_lib__sqrt_f32
// CHECK: llvm.fdiv
// CHECK-NEXT: llvm.call @__spv_lib__closeSqrt_f32
// CHECK-NEXT: llvm.call @__spv_lib__divide_f32
llvm.func @roots(%x: f32) -> f32 {
  %0 = llvm.intr.sqrt(%x) : (f32) -> f32
  %1 = llvm.intr.sqrt(%0) {spv.metadata = {fpmath = [3.0 : f32]}} : (f32) -> f32
  %2 = llvm.intr.sqrt(%1) {spv.metadata = {fpmath = [3.0 : f32]}} : (f32) -> f32
  %3 = llvm.fdiv %x, %2 {spv.metadata = {fpmath = [2.5 : f32]}} : f32
  %4 = llvm.intr.sqrt(%3) : (f32) -> f32
  %5 = llvm.fdiv %x, %4 {spv.metadata = {fpmath = [2.5 : f32]}} : f32
  %6 = llvm.intr.sqrt(%5) {spv.metadata = {fpmath = [3.0 : f32]}} : (f32) -> f32
  %7 = llvm.fdiv %x, %6 : f32
  llvm.return %7 : f32
}

// A square plus a positive number needs no test for zero. A product does.
// CHECK-LABEL: @softened
// CHECK: llvm.intr.fmuladd
// CHECK-NEXT: spvk.inst GL.InverseSqrt(
// CHECK-NEXT: llvm.intr.fmuladd
// CHECK-NEXT: llvm.call @__spv_lib__rsqrt_f32
// CHECK-NEXT: llvm.return
llvm.func @softened(%x: f32) -> f32 {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.intr.fmuladd(%x, %x, %one) : (f32, f32, f32) -> f32
  %1 = spvk.library_call "sqrt"(%0) : (f32) -> f32
  %2 = llvm.fdiv %one, %1 {spv.metadata = {fpmath = [2.5 : f32]}} : f32
  %3 = llvm.intr.fmuladd(%x, %2, %one) : (f32, f32, f32) -> f32
  %4 = spvk.library_call "rsqrt"(%3) : (f32) -> f32
  llvm.return %4 : f32
}

// CHECK-LABEL: @reciprocal
// CHECK-NEXT: llvm.call @__spv_lib__reciprocal_f32(%arg0)
llvm.func @reciprocal(%x: f32) -> f32 {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.fdiv %one, %x : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @powers
// CHECK-COUNT-2: llvm.fmul
// CHECK-NEXT: llvm.call @__spv_lib__pow_f32
llvm.func @powers(%x: f32) -> f32 {
  %whole = llvm.mlir.constant(3.0 : f32) : f32
  %broken = llvm.mlir.constant(3.5 : f32) : f32
  %0 = llvm.intr.pow(%x, %whole) : (f32, f32) -> f32
  %1 = llvm.intr.pow(%0, %broken) : (f32, f32) -> f32
  llvm.return %1 : f32
}

// CHECK-LABEL: @one_angle
// CHECK: llvm.call @__spv_lib__sincos_f32
// CHECK-NOT: llvm.call
// CHECK: llvm.fsub
// CHECK-NEXT: llvm.call @__spv_lib__cos_f32
llvm.func @one_angle(%x: f32) -> f32 {
  %0 = llvm.intr.cos(%x) : (f32) -> f32
  %1 = llvm.intr.sin(%x) : (f32) -> f32
  %2 = llvm.fsub %0, %1 : f32
  %3 = llvm.intr.cos(%2) : (f32) -> f32
  llvm.return %3 : f32
}

// CHECK-LABEL: @square(
// CHECK-NEXT: llvm.intr.fmuladd
// CHECK-LABEL: @square.unfused(
// CHECK-NEXT: llvm.call @__spv_lib__fma_f32
llvm.func internal @square(%x: f32) -> f32 {
  %0 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.return %0 : f32
}

// The driver chooses between its own fma and the library's, once.
// CHECK-LABEL: @versions
// CHECK: spvk.spec_constant
// CHECK: llvm.cond_br %{{.*}}, ^[[UNFUSED:bb.]], ^
// CHECK: llvm.call @square(
// CHECK-NEXT: llvm.intr.fmuladd
// CHECK: ^[[UNFUSED]]:
// CHECK-NEXT: llvm.call @square.unfused(
// CHECK-NEXT: llvm.call @__spv_lib__fma_f32
llvm.func spir_kernelcc @versions(%x: f32) {
  %0 = llvm.call @square(%x) : (f32) -> f32
  %1 = llvm.intr.fma(%0, %x, %x) : (f32, f32, f32) -> f32
  llvm.call @use(%1) : (f32) -> ()
  llvm.return
}
llvm.func @use(f32)

// Only what is called is linked, and once.
// CHECK-NOT: _sin_f32
// CHECK: llvm.func internal {{.*}}@__spv_lib__exp_f32
// CHECK-NOT: {{sin_f32|exp_f32}}
