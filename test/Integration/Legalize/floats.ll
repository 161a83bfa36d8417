; What LLVM promises of floats holds on both APIs.

; REQUIRES: numpy
; RUN: spv-compile %s --target-env=opencl --validate -o %t.cl.spv
; RUN: %if opencl %{ %check-kernel %t.cl.spv %s %}
; RUN: spv-compile %s --target-env=vulkan --validate -o %t.vk.spv
; RUN: %if vulkan %{ %check-kernel %t.vk.spv %s %}

target triple = "spirv64"

; Contraction allows no reassociation, which would make both results 0.
; PY: [out] = launch("lost", np.zeros(2, np.float32), np.float32(2**25), np.float32(1), group_size=1)
; PY: expect(out, [-1, -1])
define spir_kernel void @lost(ptr addrspace(1) %out, float %large, float %one) {
  %sum = fadd contract float %large, %one
  %added = fsub contract float %sum, %large
  %lost = fsub contract float %added, %one
  store float %lost, ptr addrspace(1) %out
  %minus = fneg float %one
  %sum1 = call float @llvm.fmuladd.f32(float %one, float %one, float %large)
  %added1 = call float @llvm.fmuladd.f32(float %large, float -1.0, float %sum1)
  %lost1 = call float @llvm.fmuladd.f32(float %minus, float %one, float %added1)
  %second = getelementptr float, ptr addrspace(1) %out, i64 1
  store float %lost1, ptr addrspace(1) %second
  ret void
}

; PY: [out] = launch("signs", np.zeros(4, np.float32), *np.float32([2, 3, 10]), group_size=1)
; PY: expect(out, [16, -4, 4, 16])
define spir_kernel void @signs(ptr addrspace(1) %out, float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %negated = fneg float %product
  %r0 = fadd contract float %c, %product
  %r1 = fsub contract float %product, %c
  %r2 = fsub contract float %c, %product
  %r3 = fsub contract float %c, %negated
  %v0 = insertelement <4 x float> poison, float %r0, i32 0
  %v1 = insertelement <4 x float> %v0, float %r1, i32 1
  %v2 = insertelement <4 x float> %v1, float %r2, i32 2
  %v3 = insertelement <4 x float> %v2, float %r3, i32 3
  store <4 x float> %v3, ptr addrspace(1) %out
  ret void
}

; An undefined lane, or element of a variable, is no NaN.
; PY: [out] = launch("undefined", np.full(4, 5, np.float32), group_size=1)
; PY: expect(np.abs(out), 0)
define spir_kernel void @undefined(ptr addrspace(1) %p) {
entry:
  %variable = alloca [3 x float]
  %zero = load <2 x float>, ptr addrspace(1) %p
  %weights = fsub <2 x float> %zero, splat (float 5.0)
  %weight = extractelement <2 x float> %weights, i32 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %slot = getelementptr float, ptr %variable, i32 %i
  store float %weight, ptr %slot
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  %last = getelementptr float, ptr %variable, i32 %next
  %unset = load float, ptr %last
  %partial = insertelement <2 x float> undef, float %unset, i32 0
  %first = fmul <2 x float> %partial, %weights
  store <2 x float> %first, ptr addrspace(1) %p
  %shuffled = shufflevector <2 x float> %zero, <2 x float> %weights, <2 x i32> <i32 3, i32 poison>
  %second = fmul <2 x float> %shuffled, %weights
  %q = getelementptr float, ptr addrspace(1) %p, i64 2
  store <2 x float> %second, ptr addrspace(1) %q
  ret void
}

; PY: random = np.random.default_rng(0)
; PY: x, y = random.integers(0, 2**32, (2, 4096), np.uint32).view(np.float32)
; PY: with np.errstate(all="ignore"):
; PY:     want = x / y, np.sqrt(y)
; PY: expect(launch("rounded", x, y, groups=64, group_size=64), want)
define spir_kernel void @rounded(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr float, ptr addrspace(1) %xs, i64 %i
  %q = getelementptr float, ptr addrspace(1) %ys, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  %quotient = fdiv float %x, %y
  %root = call float @llvm.sqrt.f32(float %y)
  store float %quotient, ptr addrspace(1) %p
  store float %root, ptr addrspace(1) %q
  ret void
}
declare spir_func i64 @_Z13get_global_idj(i32)

; PY: _, out = launch("to_integers", np.float32([2.5, -1e10]), np.zeros(8, np.int64), group_size=1)
; PY: expect(out, [3, -10**10] * 2 + [2, -10**10] * 2)
define spir_kernel void @to_integers(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <2 x float>, ptr addrspace(1) %in
  %r0 = call <2 x i64> @llvm.lround.v2i64.v2f32(<2 x float> %x)
  %r1 = call <2 x i64> @llvm.llround.v2i64.v2f32(<2 x float> %x)
  %r2 = call <2 x i64> @llvm.lrint.v2i64.v2f32(<2 x float> %x)
  %r3 = call <2 x i64> @llvm.llrint.v2i64.v2f32(<2 x float> %x)
  %low = shufflevector <2 x i64> %r0, <2 x i64> %r1, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %high = shufflevector <2 x i64> %r2, <2 x i64> %r3, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i64> %low, ptr addrspace(1) %out
  %rest = getelementptr i64, ptr addrspace(1) %out, i64 4
  store <4 x i64> %high, ptr addrspace(1) %rest
  ret void
}

; Each of these has a rewrite that is right for real numbers, but not for floats.
; PY: [out] = launch("tempting", np.zeros(8, np.float32), *np.float32([2**25, -0.5, np.inf, -1 - 2**-12]), group_size=1)
; PY: expect(out[:6], [0, 0, -np.inf, np.nan, np.nan, 2**-26])
define spir_kernel void @tempting(ptr addrspace(1) %out, float %large, float %fraction, float %infinity, float %addend) {
  %sum = fadd fast float %large, %fraction
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  %r0 = fsub fast float %fenced, %large
  %whole = fptosi float %fraction to i32
  %r1 = sitofp i32 %whole to float
  %r2 = fdiv float %fraction, 0.0, !fpmath !{float 2.5}
  %r3 = call float @llvm.fmuladd.f32(float %infinity, float 0.0, float %large)
  %r4 = call float @llvm.fma.f32(float %infinity, float 0.0, float %large)
  %r5 = call float @add_square(float 0x3FF0008000000000, float %addend)
  %v0 = insertelement <8 x float> poison, float %r0, i32 0
  %v1 = insertelement <8 x float> %v0, float %r1, i32 1
  %v2 = insertelement <8 x float> %v1, float %r2, i32 2
  %v3 = insertelement <8 x float> %v2, float %r3, i32 3
  %v4 = insertelement <8 x float> %v3, float %r4, i32 4
  %v5 = insertelement <8 x float> %v4, float %r5, i32 5
  store <8 x float> %v5, ptr addrspace(1) %out
  ret void
}

define internal float @add_square(float %x, float %addend) {
  %result = call float @llvm.fma.f32(float %x, float %x, float %addend)
  ret float %result
}

; Without its fraction, each of these is the lowest integer of its type.
; PY: [got] = launch("lowest", np.zeros(3, np.int32))
; PY: expect(got, [-2**7, -2**15, -2**31])
define spir_kernel void @lowest(ptr addrspace(1) %out) {
  %byte = fptosi float -128.25 to i8
  %short = fptosi float -32768.75 to i16
  %word = fptosi double -2147483648.5 to i32
  %a = sext i8 %byte to i32
  %b = sext i16 %short to i32
  %v0 = insertelement <3 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <3 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <3 x i32> %v1, i32 %word, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out, align 4
  ret void
}
