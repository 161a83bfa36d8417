; REQUIRES: spirv-tools
; RUN: rm -rf %t && split-file %s %t
; RUN: spv-compile %t/good.ll --validate -o %t/good.spv

; RUN: not spv-compile %t/bad.ll --validate -o %t/bad.spv 2>&1 | FileCheck %s
; RUN: not ls %t/bad.spv
; CHECK: error: SPIRV-Tools rejects the module: {{.*}}FPRoundingMode

;--- good.ll
define spir_kernel void @kernel() {
  ret void
}

;--- bad.ll
; Metadata can put a decoration where it makes no sense.
define spir_kernel void @kernel() !spirv.Decorations !{!{i32 39, i32 0}} {
  ret void
}
