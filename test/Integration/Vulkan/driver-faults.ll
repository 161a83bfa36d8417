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

; The division makes NVIDIA's driver look for more idioms.
; PY: def sign(x): return (x > 0) - (x < 0)
; PY: def signed(x, bits): return (x + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)
; PY: for x, y in [(x, y) for x in [*edges, 2**31, 0x7F01] for y in (1, 127, -2)]:
; PY:     (out,) = launch("idioms", longs(*[0] * 8), np.int64(x), np.int64(y))
; PY:     a, b = x % 2**64, y % 2**64
; PY:     total = signed(x, 8) + signed(y, 8)
; PY:     expect(out, longs(a % b, sign(x - y), max(a - b, 0), (a % 2**32) * (b % 2**32) >= 2**32,
; PY:                       total != signed(total, 8), (a % 256).bit_count(),
; PY:                       a % 256 * 256 + a // 256 % 256, int(np.float32(abs(signed(x, 32))))))
define spir_kernel void @idioms(ptr addrspace(1) %out, i64 %x, i64 %y) {
  %rest = urem i64 %x, %y
  %order = call i64 @llvm.scmp.i64.i64(i64 %x, i64 %y)
  %monus = call i64 @llvm.usub.sat.i64(i64 %x, i64 %y)

  %x.word = trunc i64 %x to i32
  %y.word = trunc i64 %y to i32
  %x.wide = zext i32 %x.word to i64
  %y.wide = zext i32 %y.word to i64
  %product = mul i64 %x.wide, %y.wide
  %is.large = icmp ugt i64 %product, 4294967295
  %large = zext i1 %is.large to i64

  %x.byte = trunc i64 %x to i8
  %y.byte = trunc i64 %y to i8
  %x.signed = sext i8 %x.byte to i32
  %y.signed = sext i8 %y.byte to i32
  %sum = add i32 %x.signed, %y.signed
  %biased = add i32 %sum, 128
  %is.outside = icmp ugt i32 %biased, 255
  %outside = zext i1 %is.outside to i64

  %x.unsigned = zext i8 %x.byte to i64
  %ones = call i64 @llvm.ctpop.i64(i64 %x.unsigned)
  %swapped = call i64 @llvm.bswap.i64(i64 %x)
  %two.bytes = lshr i64 %swapped, 48

  %magnitude = call i32 @llvm.abs.i32(i32 %x.word, i1 false)
  %real = uitofp i32 %magnitude to float
  %whole = fptosi float %real to i64

  %v0 = insertelement <8 x i64> poison, i64 %rest, i32 0
  %v1 = insertelement <8 x i64> %v0, i64 %order, i32 1
  %v2 = insertelement <8 x i64> %v1, i64 %monus, i32 2
  %v3 = insertelement <8 x i64> %v2, i64 %large, i32 3
  %v4 = insertelement <8 x i64> %v3, i64 %outside, i32 4
  %v5 = insertelement <8 x i64> %v4, i64 %ones, i32 5
  %v6 = insertelement <8 x i64> %v5, i64 %two.bytes, i32 6
  %v7 = insertelement <8 x i64> %v6, i64 %whole, i32 7
  store <8 x i64> %v7, ptr addrspace(1) %out, align 8
  ret void
}

; PY: for x in [0, 1, -1, 127, 128, -128, 200]:
; PY:     (out,) = launch("short_numbers", longs(0, 0, 0, 0), np.int32(x))
; PY:     byte = (128 - x) % 256 - 128
; PY:     expect(out, longs(byte >> 1, max(byte, 1), byte % 256 // 3, byte < -127))
define spir_kernel void @short_numbers(ptr addrspace(1) %out, i32 %x) {
  %negated = sub i32 0, %x
  %byte = trunc i32 %negated to i8
  %half = ashr i8 %byte, 1
  %most = call i8 @llvm.smax(i8 %byte, i8 1)
  %third = udiv i8 %byte, 3
  %is.lowest = icmp slt i8 %byte, -127
  %a = sext i8 %half to i64
  %b = sext i8 %most to i64
  %c = zext i8 %third to i64
  %d = zext i1 %is.lowest to i64
  %out.b = getelementptr i64, ptr addrspace(1) %out, i32 1
  %out.c = getelementptr i64, ptr addrspace(1) %out, i32 2
  %out.d = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i64 %a, ptr addrspace(1) %out
  store i64 %b, ptr addrspace(1) %out.b
  store i64 %c, ptr addrspace(1) %out.c
  store i64 %d, ptr addrspace(1) %out.d
  ret void
}

; PY: for x in edges:
; PY:     (out,) = launch("scale_by_sign_bit", longs(0), np.int64(x))
; PY:     expect(out, longs(x % 2**32 << 31))
define spir_kernel void @scale_by_sign_bit(ptr addrspace(1) %out, i64 %x) {
  %high = shl i64 %x, 32
  %scaled = lshr i64 %high, 1
  store i64 %scaled, ptr addrspace(1) %out
  ret void
}

; Only a driver that unrolls the loop sees the counter as a constant.
; PY: for x in (-(2**31), -4, -1, 0, 1, 3, 2**31 - 1):
; PY:     (out,) = launch("compare_extended", longs(*[0] * 4), np.int32(x))
; PY:     expect(out, longs(x < 0, *(x > turn for turn in (1, 2, 3))))
define spir_kernel void @compare_extended(ptr addrspace(1) %out, i32 %x) {
entry:
  %wide = sext i32 %x to i64
  %is.negative = icmp slt i64 %wide, 0
  %first = zext i1 %is.negative to i64
  store i64 %first, ptr addrspace(1) %out
  br label %loop
loop:
  %turn = phi i64 [ 1, %entry ], [ %next, %loop ]
  %is.above = icmp sgt i64 %wide, %turn
  %result = zext i1 %is.above to i64
  %place = getelementptr i64, ptr addrspace(1) %out, i64 %turn
  store i64 %result, ptr addrspace(1) %place
  %next = add i64 %turn, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Only the driver finds the first zero, and the others are in a single lane.
; PY: lanes = np.array([[-0.0, 1], [np.nan, 2], [-3, 4]], np.float32)
; PY: (out,) = launch("hidden_zeros", lanes)
; PY: expect(out, np.array([[0, 1], [np.nan, 4], [-0.0, 8]], np.float32))
define spir_kernel void @hidden_zeros(ptr addrspace(1) %lanes) {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = load float, ptr addrspace(1) %lanes
  %zero = uitofp i32 %turn to float
  %sum = fadd float %first, %zero
  store float %sum, ptr addrspace(1) %lanes
  %next = add i32 %turn, 1
  %more = icmp ult i32 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  %rest = getelementptr <2 x float>, ptr addrspace(1) %lanes, i32 1
  %numbers = load <4 x float>, ptr addrspace(1) %rest, align 8
  %products = fmul <4 x float> %numbers, <float 0.0, float 2.0, float 0.0, float 2.0>
  store <4 x float> %products, ptr addrspace(1) %rest, align 8
  ret void
}

; The loop is not entered, so its poison has no effect.
; PY: (out,) = launch("special_constants", np.array([-0.5, 7]), np.int64(1))
; PY: expect(out, np.array([-0.5, 0.0]))
define spir_kernel void @special_constants(ptr addrspace(1) %out, i64 %start) {
entry:
  %first = load double, ptr addrspace(1) %out
  br label %test
test:
  %turn = phi i64 [ %start, %entry ], [ %next, %body ]
  %sum = phi double [ %first, %entry ], [ %more, %body ]
  %goes.on = icmp slt i64 %turn, 0
  br i1 %goes.on, label %body, label %exit
body:
  %nan = fsub double %first, 0x7FF8000000000000
  %byte = fptoui double %nan to i8
  %term = sitofp i8 %byte to double
  %more = fadd double %sum, %term
  %next = add i64 %turn, 3
  br label %test
exit:
  store double %sum, ptr addrspace(1) %out
  %size = call float @llvm.fabs.f32(float -0.0)
  %wide = fpext float %size to double
  %second = getelementptr double, ptr addrspace(1) %out, i32 1
  store double %wide, ptr addrspace(1) %second
  ret void
}
