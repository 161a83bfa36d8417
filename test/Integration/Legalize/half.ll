; Emulated half and bfloat round once, to nearest even.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v24:32-v48:64-v96:128-v192:256-G1"

declare spir_func i64 @_Z13get_global_idj(i32)

; PY: from fractions import Fraction
; PY: random = np.random.default_rng(1)
; PY: def nearest(exact, precision, max_exponent):
; PY:     if exact == 0:
; PY:         return 0.0
; PY:     exponent = max(int(np.frexp(float(exact))[1]) - 1, 1 - max_exponent)
; PY:     step = Fraction(2) ** (exponent + 1 - precision)
; PY:     result = float(round(exact / step) * step)
; PY:     result = result if abs(result) < 2.0 ** (max_exponent + 1) else np.inf
; PY:     return np.copysign(result, float(exact))
; PY: def from_bfloat(bits):
; PY:     return (bits.astype(np.uint32) << 16).view(np.float32)

; PY: every = np.arange(65536, dtype=np.uint16).view(np.float16)
; PY: _, wide = launch("extend", every, np.zeros(65536, np.float32), groups=1024, group_size=64)
; PY: expect(wide, every.astype(np.float32))
define spir_kernel void @extend(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr half, ptr addrspace(1) %in, i64 %i
  %to = getelementptr float, ptr addrspace(1) %out, i64 %i
  %x = load half, ptr addrspace(1) %from
  %y = fpext half %x to float
  store float %y, ptr addrspace(1) %to
  ret void
}

; Every tie between two halves, and the doubles on either side of it.
; PY: steps = np.append(every[:0x7c00].astype(float), 65536)
; PY: ties = (steps[:-1] + steps[1:]) / 2
; PY: near = np.stack([ties, -ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)], 1)
; PY: _, narrow = launch("round", near, np.zeros(near.shape, np.float16), groups=496, group_size=64)
; PY: expect(narrow, near)
define spir_kernel void @round(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr <4 x double>, ptr addrspace(1) %in, i64 %i
  %to = getelementptr <4 x half>, ptr addrspace(1) %out, i64 %i
  %x = load <4 x double>, ptr addrspace(1) %from
  %y = fptrunc <4 x double> %x to <4 x half>
  store <4 x half> %y, ptr addrspace(1) %to
  ret void
}

; In half of the rows the product is a tie, which only the tiny addend breaks.
; PY: halves = random.uniform(-300, 300, (512, 3)).astype(np.float16)
; PY: halves[::2, 0] = 1025 + 2 * np.arange(256)
; PY: halves[::2, 1] = 3
; PY: halves[::2, 2] = random.choice([-1, 1], 256) * 2.0**-24
; PY: bfloats = random.integers(0x1a00, 0x6000, (512, 3), np.uint16)
; PY: bfloats[::2] = [[0x4301 + 2 * (n % 20), 0x4040, 0x3000 + (n % 3 << 15) % 65536] for n in range(256)]
; PY: got_halves, got_bfloats = launch("fused", halves, bfloats, groups=8, group_size=64)
; PY: def fused(rows, *format):
; PY:     exact = [[Fraction(float(x)) for x in row] for row in rows]
; PY:     return [nearest(a * b + c, *format) for a, b, c in exact]
; PY: expect(got_halves[:, 0], fused(halves, 11, 15))
; PY: expect(from_bfloat(got_bfloats[:, 0]), fused(from_bfloat(bfloats), 8, 127))
define spir_kernel void @fused(ptr addrspace(1) %halves, ptr addrspace(1) %bfloats) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %h.row = getelementptr [3 x half], ptr addrspace(1) %halves, i64 %i
  %h = load [3 x half], ptr addrspace(1) %h.row
  %h0 = extractvalue [3 x half] %h, 0
  %h1 = extractvalue [3 x half] %h, 1
  %h2 = extractvalue [3 x half] %h, 2
  %h.sum = call half @llvm.fma(half %h0, half %h1, half %h2)
  store half %h.sum, ptr addrspace(1) %h.row
  %b.row = getelementptr [3 x bfloat], ptr addrspace(1) %bfloats, i64 %i
  %b = load [3 x bfloat], ptr addrspace(1) %b.row
  %b0 = extractvalue [3 x bfloat] %b, 0
  %b1 = extractvalue [3 x bfloat] %b, 1
  %b2 = extractvalue [3 x bfloat] %b, 2
  %b.sum = call bfloat @llvm.fma(bfloat %b0, bfloat %b1, bfloat %b2)
  store bfloat %b.sum, ptr addrspace(1) %b.row
  ret void
}

; Through float, the numbers beside a tie would become the tie.
; PY: numbers = np.array([s * ((m << 40) + d) for s in (1, -1) for m in (257, 259) for d in (-1, 0, 1)])
; PY: _, bits = launch("to_bfloat", numbers, np.zeros((12, 2), np.uint16), groups=12, group_size=1)
; PY: expect(from_bfloat(bits), [[nearest(Fraction(int(n)), 8, 127)] * 2 for n in numbers])
define spir_kernel void @to_bfloat(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i64, ptr addrspace(1) %in, i64 %i
  %n = load i64, ptr addrspace(1) %from
  %direct = sitofp i64 %n to bfloat
  %double = sitofp i64 %n to double
  %narrowed = fptrunc double %double to bfloat
  %first = getelementptr [2 x bfloat], ptr addrspace(1) %out, i64 %i, i64 0
  %second = getelementptr [2 x bfloat], ptr addrspace(1) %out, i64 %i, i64 1
  store bfloat %direct, ptr addrspace(1) %first
  store bfloat %narrowed, ptr addrspace(1) %second
  ret void
}
