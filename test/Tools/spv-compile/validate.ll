; REQUIRES: spirv-tools
; RUN: rm -rf %t && split-file %s %t
; RUN: spv-compile %t/good.ll --validate -o %t/good.spv

; RUN: not spv-compile %t/bad.mlir --validate -o %t/bad.spv 2>&1 | FileCheck %s
; RUN: not ls %t/bad.spv
; CHECK: error: SPIRV-Tools rejects the module: {{.*}}Location

;--- good.ll
define spir_kernel void @kernel() {
  ret void
}

;--- bad.mlir
// The dialect leaves most rules for decorations to SPIRV-Tools.
spv.module Logical GLSL450 {
  spv.SpecConstant @n = 1 : i32 [Location(0)]
}
