; REQUIRES: spirv-tools
; RUN: sed 's/ENTRY/i32 4469/' %s | spv-compile --validate | spirv-dis - | FileCheck %s
; RUN: sed 's/ENTRY/i32 39, i32 1/' %s | not spv-compile 2>&1 | FileCheck %s --check-prefix=ROUNDING

; A promise that cannot stand on a conversion is left out there.
; CHECK:     OpDecorate %[[SUM:.*]] NoSignedWrap
; CHECK-NOT: NoSignedWrap
; CHECK:     %[[SUM]] = OpIAdd

; ROUNDING: error: the decoration FPRoundingMode cannot go on this

target triple = "spirv64"

define spir_func float @f(i32 %x) {
  %sum = add i32 %x, 1, !spirv.Decorations !0
  %real = sitofp i32 %sum to float, !spirv.Decorations !0
  ret float %real
}

!0 = !{!1}
!1 = !{ENTRY}
