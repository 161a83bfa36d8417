; A conversion keeps its rounding when another follows, however it gets there.

; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan -O0 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan1.1+Float16+Float64 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s

target triple = "spirv64"

define internal half @narrow(float %x) noinline {
  %h = fptrunc float %x to half
  ret half %h
}

define internal float @widen(half %h, half %factor) noinline {
  %product = fmul half %h, %factor
  %x = fpext half %product to float
  ret float %x
}

; PY: np.seterr(over="ignore")
; PY: x = np.array([1.0007, -1e-30, 2051, 100000], np.float32)
; PY: want = x.astype(np.float16).astype(np.float32)
; PY: _, out, _ = launch("halves", x, np.zeros(9, np.float32), np.zeros(2, np.float16), np.int32(0), group_size=1)
; PY: expect(out, [*want, *[want[0]] * 5])
define spir_kernel void @halves(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %spare, i32 %zero) {
entry:
  %variable = alloca [2 x half]
  %v = load <4 x float>, ptr addrspace(1) %in
  %vh = fptrunc <4 x float> %v to <4 x half>
  %vw = fpext <4 x half> %vh to <4 x float>
  store <4 x float> %vw, ptr addrspace(1) %out

  %x = load volatile float, ptr addrspace(1) %in
  %returned = call half @narrow(float %x)
  %called = call float @widen(half %returned, half 1.0)
  %out4 = getelementptr float, ptr addrspace(1) %out, i64 4
  store float %called, ptr addrspace(1) %out4

  %x1 = load volatile float, ptr addrspace(1) %in
  %h1 = fptrunc float %x1 to half
  store half %h1, ptr addrspace(1) %spare
  %reloaded = load half, ptr addrspace(1) %spare
  %w1 = fpext half %reloaded to float
  %out5 = getelementptr float, ptr addrspace(1) %out, i64 5
  store float %w1, ptr addrspace(1) %out5

  %x2 = load volatile float, ptr addrspace(1) %in
  %h2 = fptrunc float %x2 to half
  %isZero = icmp eq i32 %zero, 0
  %chosen = select i1 %isZero, half %h2, half 2.0
  %w2 = fpext half %chosen to float
  %out6 = getelementptr float, ptr addrspace(1) %out, i64 6
  store float %w2, ptr addrspace(1) %out6

  %x3 = load volatile float, ptr addrspace(1) %in
  %h3 = fptrunc float %x3 to half
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %carried = phi half [0.0, %entry], [%h3, %loop]
  %slot = getelementptr half, ptr %variable, i32 %i
  store half %h3, ptr %slot
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  %w3 = fpext half %carried to float
  %out7 = getelementptr float, ptr addrspace(1) %out, i64 7
  store float %w3, ptr addrspace(1) %out7
  %kept = load half, ptr %variable
  %w4 = fpext half %kept to float
  %out8 = getelementptr float, ptr addrspace(1) %out, i64 8
  store float %w4, ptr addrspace(1) %out8
  ret void
}

; PY: [out] = launch("integers", np.zeros(4, np.int32), np.int32(2**24 + 3), np.int32(2051), group_size=1)
; PY: expect(out, [2**24 + 4, 2**24 + 4, 2052, 1])
define spir_kernel void @integers(ptr addrspace(1) %out, i32 %large, i32 %small) {
  %signed = sitofp i32 %large to float
  %r0 = fptosi float %signed to i32
  %unsigned = uitofp i32 %large to float
  %whole = call float @llvm.floor.f32(float %unsigned)
  %r1 = fptoui float %whole to i32
  %half = sitofp i32 %small to half
  %r2 = fptosi half %half to i32
  %same = fcmp oeq float %signed, 16777220.0
  %r3 = zext i1 %same to i32
  %v0 = insertelement <4 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %r3, i32 3
  store <4 x i32> %v3, ptr addrspace(1) %out
  ret void
}

; The second number is a tie for half only once it has been rounded to float.
; PY: [out] = launch("doubles", np.array([0.1, 1 + 2**-11 + 2**-40]), group_size=1)
; PY: expect(out, [np.float32(0.1), 1])
define spir_kernel void @doubles(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %f = fptrunc double %x to float
  %back = fpext float %f to double
  store double %back, ptr addrspace(1) %p
  %q = getelementptr double, ptr addrspace(1) %p, i64 1
  %y = load double, ptr addrspace(1) %q
  %once = fptrunc double %y to float
  %twice = fptrunc float %once to half
  %wide = fpext half %twice to double
  store double %wide, ptr addrspace(1) %q
  ret void
}
