; NaNs, infinities and negative zeros count on targets that can ask for them, and
; on those that cannot.

; RUN: spv-compile %s --target-env=vulkan1.4+Float64 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not="Preserve 64"
; RUN: spv-compile %s --target-env=vulkan1.1+Float64 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s

; CHECK: OpExecutionMode %{{.*}} SignedZeroInfNanPreserve 32

target triple = "spirv64"

; PY: np.seterr(invalid="ignore")
; PY: for x in [np.nan, np.inf, -np.inf, 0.0, -0.0, -3.0]:
; PY:     x, zero = np.float32(x), np.float32(0)
; PY:     tests = [x != x, x == x, not x < 1, x == np.inf, x > -np.inf, abs(x) < np.inf, np.isnan(x), x != x]
; PY:     values = [x * zero, x - x, x + zero, zero - x, np.fmax(x, 2), np.fmin(2, x), x if x < 1 else 1]
; PY:     got = launch("k", np.zeros(8, np.int32), np.zeros(8, np.float32), x, np.float64(x), group_size=1)
; PY:     expect(got[0], [int(test) for test in tests])
; PY:     expect(got[1][:7], values)
define spir_kernel void @k(ptr addrspace(1) %tests, ptr addrspace(1) %values, float %x, double %wide) {
  %t0 = fcmp une float %x, %x
  %t1 = fcmp oeq float %x, %x
  %t2 = fcmp uge float %x, 1.0
  %t3 = fcmp oeq float %x, 0x7FF0000000000000
  %t4 = fcmp ogt float %x, 0xFFF0000000000000
  %size = call float @llvm.fabs.f32(float %x)
  %t5 = fcmp one float %size, 0x7FF0000000000000
  %t6 = fcmp uno float %x, 0.0
  %t7 = fcmp une double %wide, %wide
  %b0 = insertelement <8 x i1> poison, i1 %t0, i32 0
  %b1 = insertelement <8 x i1> %b0, i1 %t1, i32 1
  %b2 = insertelement <8 x i1> %b1, i1 %t2, i32 2
  %b3 = insertelement <8 x i1> %b2, i1 %t3, i32 3
  %b4 = insertelement <8 x i1> %b3, i1 %t4, i32 4
  %b5 = insertelement <8 x i1> %b4, i1 %t5, i32 5
  %b6 = insertelement <8 x i1> %b5, i1 %t6, i32 6
  %b7 = insertelement <8 x i1> %b6, i1 %t7, i32 7
  %words = zext <8 x i1> %b7 to <8 x i32>
  store <8 x i32> %words, ptr addrspace(1) %tests

  %r0 = fmul float %x, 0.0
  %r1 = fsub float %x, %x
  %r2 = fadd float %x, 0.0
  %r3 = fsub float 0.0, %x
  %r4 = call float @llvm.maxnum.f32(float %x, float 2.0)
  %r5 = call float @llvm.minnum.f32(float 2.0, float %x)
  %less = fcmp olt float %x, 1.0
  %r6 = select i1 %less, float %x, float 1.0
  %v0 = insertelement <8 x float> poison, float %r0, i32 0
  %v1 = insertelement <8 x float> %v0, float %r1, i32 1
  %v2 = insertelement <8 x float> %v1, float %r2, i32 2
  %v3 = insertelement <8 x float> %v2, float %r3, i32 3
  %v4 = insertelement <8 x float> %v3, float %r4, i32 4
  %v5 = insertelement <8 x float> %v4, float %r5, i32 5
  %v6 = insertelement <8 x float> %v5, float %r6, i32 6
  store <8 x float> %v6, ptr addrspace(1) %values
  ret void
}
