; What upstream's import rejects is rewritten first.

; RUN: spv-translate --import-llvm %s | FileCheck %s
; RUN: spv-translate --import-llvm %s | spv-translate --mlir-to-llvmir | llvm-as -o /dev/null

; A byte-order mark and CRLF line ends change nothing.
; RUN: %python -c "import sys; sys.stdout.buffer.write(b'\xef\xbb\xbf' + open(r'%s', 'rb').read().replace(b'\n', b'\r\n'))" \
; RUN:   | spv-translate --import-llvm | FileCheck %s

; Without a triple, the layout is that of spirv64.
; CHECK: llvm.data_layout = "e-i64:64-v16:16

@byte = addrspace(1) global i8 0

; CHECK-LABEL: @addresses
; CHECK-COUNT-2: llvm.ptrtoint
define i64 @addresses(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  %b = add i64 %a, ptrtoaddr (ptr addrspace(1) @byte to i64)
  ret i64 %b
}

; CHECK-LABEL: @scale
; CHECK-COUNT-2: llvm.intr.ldexp({{.*}}) : (f32, i32) -> f32
define <2 x float> @scale(<2 x float> %x, <2 x i32> %n) {
  %y = call <2 x float> @llvm.ldexp(<2 x float> %x, <2 x i32> %n)
  ret <2 x float> %y
}

; CHECK-LABEL: @constrained
; CHECK: llvm.fadd
; CHECK: llvm.intr.sqrt
; CHECK: llvm.call @__spirv_FConvert_Rfloat_rtz.double(
; CHECK: llvm.fcmp "olt"
define i1 @constrained(double %x) strictfp {
  %sum = call double @llvm.experimental.constrained.fadd(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %root = call double @llvm.experimental.constrained.sqrt(double %sum, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  %cut = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %root, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  %less = call i1 @llvm.experimental.constrained.fcmps(float %cut, float 1.0, metadata !"olt", metadata !"fpexcept.ignore")
  ret i1 %less
}

; CHECK-LABEL: @decorated
; CHECK: llvm.call @__spirv_ConvertFToS_Ri8_sat_rtn.float(
define i8 @decorated(float %x) {
  %n = fptosi float %x to i8, !spirv.Decorations !{!{i32 28}, !{i32 39, i32 3}}
  ret i8 %n
}
