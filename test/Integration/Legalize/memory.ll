; Illegal types keep their bytes in arguments, buffers and globals.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v24:32-v48:64-v96:128-v192:256-G1"

declare spir_func i64 @_Z13get_global_idj(i32)

; The byte after the i24 argument is padding, and the host may leave it dirty.
; PY: wide = (5 << 64) + 7
; PY: (out,) = launch("arguments", np.zeros(5, np.int64), b"\xfe\xff\xff\x55", np.uint8(1),
; PY:                 np.float16(-2.5), wide.to_bytes(16, "little"),
; PY:                 np.arange(8, dtype=np.int16).tobytes())
; PY: expect(out, [-2, 1, -10, 5, 10])
define spir_kernel void @arguments(ptr addrspace(1) %out, i24 %odd, i1 %flag, half %h, i128 %wide, <5 x i16> %lanes) {
  %a = sext i24 %odd to i64
  %b = zext i1 %flag to i64
  %scaled = fmul half %h, 4.0
  %c = fptosi half %scaled to i64
  %high = lshr i128 %wide, 64
  %d = trunc i128 %high to i64
  %sum = call i16 @llvm.vector.reduce.add(<5 x i16> %lanes)
  %e = zext i16 %sum to i64
  %v0 = insertelement <5 x i64> poison, i64 %a, i32 0
  %v1 = insertelement <5 x i64> %v0, i64 %b, i32 1
  %v2 = insertelement <5 x i64> %v1, i64 %c, i32 2
  %v3 = insertelement <5 x i64> %v2, i64 %d, i32 3
  %v4 = insertelement <5 x i64> %v3, i64 %e, i32 4
  store <5 x i64> %v4, ptr addrspace(1) %out, align 8
  ret void
}

; Six lanes of 12 bits fill nine bytes, and the store touches no tenth.
; PY: lanes = [0x123, 0xfff, 0x800, 0x001, 0xabc, 0x7ff]
; PY: def packed(values):
; PY:     return list(sum(v % 4096 << 12 * n for n, v in enumerate(values)).to_bytes(9, "little"))
; PY: (out,) = launch("packed_lanes", np.array(packed(lanes) + [99] * 7, np.uint8))
; PY: expect(out, packed([v + 1 for v in lanes]) + [99] * 7)
define spir_kernel void @packed_lanes(ptr addrspace(1) %bytes) {
  %x = load <6 x i12>, ptr addrspace(1) %bytes
  %y = add <6 x i12> %x, splat (i12 1)
  store <6 x i12> %y, ptr addrspace(1) %bytes
  ret void
}

%record = type { i1, <5 x i8>, i24, half, <3 x i1> }
@record = addrspace(2) constant %record { i1 true, <5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5>,
  i24 -2, half 1.0, <3 x i1> <i1 true, i1 false, i1 true> }

; PY: (out,) = launch("global_bytes", np.zeros(24, np.uint8), groups=24, group_size=1)
; PY: expect(out[[0, 8, 12, 16, 17, 18, 20, 21, 22]], [1, 1, 5, 254, 255, 255, 0, 0x3c, 5])
define spir_kernel void @global_bytes(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i8, ptr addrspace(2) @record, i64 %i
  %byte = load i8, ptr addrspace(2) %from
  %to = getelementptr i8, ptr addrspace(1) %out, i64 %i
  store i8 %byte, ptr addrspace(1) %to
  ret void
}

; One side is generic, and the ranges overlap in either direction.
; PY: for shift in (-3, 0, 5):
; PY:     (out,) = launch("move", np.arange(64, dtype=np.uint8), np.int64(shift), np.uint8(30))
; PY:     want = np.arange(64)
; PY:     want[8 + shift : 38 + shift] = np.arange(8, 38)
; PY:     expect(out, want)
define spir_kernel void @move(ptr addrspace(1) %bytes, i64 %shift, i8 %length) {
  %source = getelementptr i8, ptr addrspace(1) %bytes, i64 8
  %target = getelementptr i8, ptr addrspace(1) %source, i64 %shift
  %generic = addrspacecast ptr addrspace(1) %target to ptr addrspace(4)
  call void @llvm.memmove(ptr addrspace(4) %generic, ptr addrspace(1) %source, i8 %length, i1 false)
  ret void
}

; PY: (out,) = launch("aligned_down", np.zeros(8, np.int32), np.int64(23))
; PY: expect(out, [0, 0, 0, 0, 7, 7, 7, 0])
define spir_kernel void @aligned_down(ptr addrspace(1) %words, i64 %offset) {
  %inside = getelementptr i8, ptr addrspace(1) %words, i64 %offset
  %start = call ptr addrspace(1) @llvm.ptrmask(ptr addrspace(1) %inside, i64 -16)
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) %start, i32 7, i64 3, i1 false)
  ret void
}

; In a struct this vector of 42 bytes takes 64, so its last bytes are padding.
; PY: x = np.arange(1, 65, dtype=np.uint8)
; PY: _, out = launch("padded", x, np.zeros(7, np.int64))
; PY: expect(out, [int.from_bytes(x[6 * lane:][:6], "little") for lane in range(7)])
define spir_kernel void @padded(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %slot = alloca <{ i8, <7 x i48> }>
  %lanes = load <7 x i48>, ptr addrspace(1) %in, align 1
  %whole = insertvalue <{ i8, <7 x i48> }> zeroinitializer, <7 x i48> %lanes, 1
  store volatile <{ i8, <7 x i48> }> %whole, ptr %slot
  %again = load volatile <{ i8, <7 x i48> }>, ptr %slot
  %kept = extractvalue <{ i8, <7 x i48> }> %again, 1
  %wide = zext <7 x i48> %kept to <7 x i64>
  store <7 x i64> %wide, ptr addrspace(1) %out, align 8
  ret void
}
