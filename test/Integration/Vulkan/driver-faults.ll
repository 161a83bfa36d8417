; Code that is respelled to avoid the faults of drivers keeps its meaning.
;
; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan -O0 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s

target triple = "spirv64-unknown-unknown"

; PY: edges = [0, 1, 2, 6, 7, -1, -4, -115, 2**32 - 1, 2**32, 2**47, -(2**63), 2**63 - 1]
; PY: def longs(*values): return np.array([v % 2**64 for v in values], np.uint64)
; PY: def quotient(a, b): return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

; PY: unsigned, signed = [7, 14, 8, 2**64 - 3], [3, -7, 4, -(2**63)]
; PY: for x in edges:
; PY:     (out,) = launch("divide_by_constants", longs(*[0] * 12), np.int64(x))
; PY:     expect(out, longs(*(x % 2**64 // d for d in unsigned),
; PY:                       *(x % 2**64 % d for d in unsigned),
; PY:                       *(quotient(x, d) for d in signed)))
define spir_kernel void @divide_by_constants(ptr addrspace(1) %out, i64 %x) {
  %one = insertelement <4 x i64> poison, i64 %x, i32 0
  %all = shufflevector <4 x i64> %one, <4 x i64> poison, <4 x i32> zeroinitializer
  %udiv = udiv <4 x i64> %all, <i64 7, i64 14, i64 8, i64 -3>
  %urem = urem <4 x i64> %all, <i64 7, i64 14, i64 8, i64 -3>
  %sdiv = sdiv <4 x i64> %all, <i64 3, i64 -7, i64 4, i64 -9223372036854775808>
  %second = getelementptr <4 x i64>, ptr addrspace(1) %out, i32 1
  %third = getelementptr <4 x i64>, ptr addrspace(1) %out, i32 2
  store <4 x i64> %udiv, ptr addrspace(1) %out
  store <4 x i64> %urem, ptr addrspace(1) %second
  store <4 x i64> %sdiv, ptr addrspace(1) %third
  ret void
}

; PY: for x, y in [(100, 7), (-100, 1), (-100, 7), (7, -2), (2**40, 2**32), (5, 2**32)]:
; PY:     (out,) = launch("divide", longs(0, 0, 0), np.int64(x), np.int64(y))
; PY:     a, b = x % 2**64, y % 2**64
; PY:     expect(out, longs(a // b + 1, a % b, quotient(x, y)))
define spir_kernel void @divide(ptr addrspace(1) %out, i64 %x, i64 %y) {
  %udiv = udiv i64 %x, %y
  %urem = urem i64 %x, %y
  %sdiv = sdiv i64 %x, %y
  %next = add i64 %udiv, 1
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  %third = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %next, ptr addrspace(1) %out
  store i64 %urem, ptr addrspace(1) %second
  store i64 %sdiv, ptr addrspace(1) %third
  ret void
}

; PY: for x in edges:
; PY:     (out,) = launch("fold", longs(0, 0, 0), np.int64(x))
; PY:     low, negated = (x + 2**47) % 2**48 - 2**47, -x % 256
; PY:     expect(out, longs(low <= 98, -7 * (x & 1), negated - 128))
define spir_kernel void @fold(ptr addrspace(1) %out, i64 %x) {
  %low = trunc i64 %x to i48
  %is.small = icmp sle i48 %low, 98
  %small = zext i1 %is.small to i64
  store i64 %small, ptr addrspace(1) %out

  %bit = and i64 %x, 1
  %scaled = mul i64 %bit, -7
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %scaled, ptr addrspace(1) %second

  %byte = trunc i64 %x to i8
  %moved = xor i8 %byte, 128
  %negated = sub i8 0, %moved
  %extended = sext i8 %negated to i64
  %third = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %extended, ptr addrspace(1) %third
  ret void
}

; PY: for f in [-0.5, 3.75, 2.0**32, 2.0**63, 1.5 * 2.0**63]:
; PY:     (out,) = launch("convert", longs(0), np.float32(f))
; PY:     expect(out, longs(int(f)))
define spir_kernel void @convert(ptr addrspace(1) %out, float %f) {
  %whole = fptoui float %f to i64
  store i64 %whole, ptr addrspace(1) %out
  ret void
}

; The exact difference lies halfway between two floats.
; PY: (out,) = launch("tie", np.zeros(1, np.uint32))
; PY: expect(out, [0x402B5782])
define spir_kernel void @tie(ptr addrspace(1) %out) {
  %difference = fsub float 3.0, 0x3FD4A87E80000000
  store float %difference, ptr addrspace(1) %out
  ret void
}

; PY: for start, flag in [(-(2**31), 0), (-(2**31), 1), (-1, 1)]:
; PY:     (out,) = launch("stride", np.zeros(2, np.int32), np.int32(start), np.int32(flag))
; PY:     expect(out, [2**31 - 2, flag if start < -1 else 0])
define spir_kernel void @stride(ptr addrspace(1) %out, i32 %start, i32 %flag) {
entry:
  %is.set = icmp ne i32 %flag, 0
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %was.set = phi i1 [false, %entry], [%is.set, %loop]
  %next = add i32 %i, 2147483647
  %goes.on = icmp slt i32 %next, 0
  br i1 %goes.on, label %loop, label %exit
exit:
  store i32 %next, ptr addrspace(1) %out
  %word = zext i1 %was.set to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %word, ptr addrspace(1) %second
  ret void
}

; PY: (out,) = launch("count", np.zeros(1, np.int32), groups=2, group_size=32)
; PY: expect(out, [64])
define spir_kernel void @count(ptr addrspace(1) %counter) {
  %old = atomicrmw uinc_wrap ptr addrspace(1) %counter, i32 1000 acq_rel
  ret void
}

; A product of -0 plus +0 is +0, whether or not the two are fused.
; PY: (out,) = launch("add_zero", np.ones(2, np.uint32), np.float32(-1), np.float32(0))
; PY: expect(out, [0, 0])
define spir_kernel void @add_zero(ptr addrspace(1) %out, float %a, float %b) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, 0.0
  store float %sum, ptr addrspace(1) %out
  %either = call float @llvm.fmuladd.f32(float %a, float %b, float 0.0)
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %either, ptr addrspace(1) %second
  ret void
}
