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
// CHECK-NOT: sin_f32
// CHECK: llvm.func internal {{.*}}@__spv_lib__exp_f32
// CHECK-NOT: {{sin_f32|exp_f32}}
