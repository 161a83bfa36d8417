; The intrinsics for which native code is no reference, or no exact one.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v24:32-v48:64-v96:128-v192:256-G1"

declare spir_func i64 @_Z13get_global_idj(i32)

; PY: angles = np.array([0, -0.0, 0.25, 0.5, 1, -1, 1.5, -2.125, 1e30, 1000.75], np.float32)
; PY: _, out = launch("turns", angles, np.zeros((10, 2), np.float32), groups=10, group_size=1)
; PY: reduced = np.pi * np.fmod(angles.astype(float), 2)
; PY: expect(out, np.stack([np.sin(reduced), np.cos(reduced)], 1), atol=1e-15, ulps=4)
; PY: expect(out[[0, 1, 4, 5], 0], [0.0, -0.0, 0.0, -0.0])
define spir_kernel void @turns(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr float, ptr addrspace(1) %in, i64 %i
  %x = load float, ptr addrspace(1) %from
  %pair = call { float, float } @llvm.sincospi(float %x)
  %to = getelementptr { float, float }, ptr addrspace(1) %out, i64 %i
  store { float, float } %pair, ptr addrspace(1) %to
  ret void
}

; PY: (out,) = launch("scalars", np.zeros(6, np.int64), np.float64(-2.5), np.int64(1 << 40), np.int16(11))
; PY: expect(out, [-3, -2, 0b1000101, 1, -(5 << 20), 0xc100])
define spir_kernel void @scalars(ptr addrspace(1) %out, double %x, i64 %huge, i16 %n) {
  %away = call i64 @llvm.llround(double %x)
  %even = call i64 @llvm.lrint(double %x)
  %product = call i16 @llvm.clmul(i16 %n, i16 %n)
  %carryless = zext i16 %product to i64
  %scaled = call double @llvm.ldexp(double %x, i64 %huge)
  %infinite = fcmp oeq double %scaled, 0xFFF0000000000000
  %overflowed = zext i1 %infinite to i64
  %large = fmul double %x, 0x4780000000000000 ; 2^121
  %wide = fptosi double %large to i200
  %shifted = ashr i200 %wide, 100
  %back = sitofp i200 %shifted to float
  %top = fptosi float %back to i64
  %quiet = call double @llvm.canonicalize(double %x)
  %half = call i16 @llvm.convert.to.fp16(double %quiet)
  %bits = zext i16 %half to i64
  %v0 = insertelement <6 x i64> poison, i64 %away, i32 0
  %v1 = insertelement <6 x i64> %v0, i64 %even, i32 1
  %v2 = insertelement <6 x i64> %v1, i64 %carryless, i32 2
  %v3 = insertelement <6 x i64> %v2, i64 %overflowed, i32 3
  %v4 = insertelement <6 x i64> %v3, i64 %top, i32 4
  %v5 = insertelement <6 x i64> %v4, i64 %bits, i32 5
  store <6 x i64> %v5, ptr addrspace(1) %out, align 8
  ret void
}

; A 2x3 matrix in columns of stride 4, times its own transpose.
; PY: columns = np.arange(12, dtype=np.float32).reshape(3, 4)
; PY: _, out = launch("matrices", columns, np.zeros((2, 3), np.float32))
; PY: matrix = columns[:, :2].T
; PY: expect(out, np.hstack([(matrix @ matrix.T).T, [[2], [5]]]))
define spir_kernel void @matrices(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %copy = alloca [12 x float]
  call void @llvm.memcpy(ptr %copy, ptr addrspace(1) %in, i64 48, i1 false)
  %m = call <6 x float> @llvm.matrix.column.major.load(ptr %copy, i64 4, i1 false, i32 2, i32 3)
  %t = call <6 x float> @llvm.matrix.transpose(<6 x float> %m, i32 2, i32 3)
  %p = call <4 x float> @llvm.matrix.multiply(<6 x float> %m, <6 x float> %t, i32 2, i32 3, i32 2)
  call void @llvm.matrix.column.major.store(<4 x float> %p, ptr %copy, i64 3, i1 false, i32 2, i32 2)
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr %copy, i64 24, i1 false)
  ret void
}

; Lane 1 is masked off and lane 3 is past the length. Both would divide by zero.
; PY: data, sum = launch("predicated", np.array([5, 0, 20, 0], np.int32), np.zeros(1, np.int32), np.int32(3))
; PY: expect(data, [20, 0, 5, 0])
; PY: expect(sum, [1025])
define spir_kernel void @predicated(ptr addrspace(1) %data, ptr addrspace(1) %sum, i32 %length) {
  %mask = bitcast i4 13 to <4 x i1>
  %x = call <4 x i32> @llvm.vp.load(ptr addrspace(1) align 4 %data, <4 x i1> %mask, i32 %length)
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> splat (i32 100), <4 x i32> %x, <4 x i1> %mask, i32 %length)
  %a = call <4 x i32> @llvm.vp.abs(<4 x i32> %q, i1 false, <4 x i1> %mask, i32 %length)
  call void @llvm.vp.store(<4 x i32> %a, ptr addrspace(1) align 4 %data, <4 x i1> %mask, i32 %length)
  %total = call i32 @llvm.vp.reduce.add(i32 1000, <4 x i32> %a, <4 x i1> %mask, i32 %length)
  store i32 %total, ptr addrspace(1) %sum
  ret void
}

; PY: (out,) = launch("searches", np.array([3, 7, 4, 9, 0, 0, 0, 0], np.int32), np.int32(3))
; PY: expect(out, [7, 4, -1, -1, 1, 4, 100, 202])
define spir_kernel void @searches(ptr addrspace(1) %data, i32 %count) {
  %x = load <4 x i32>, ptr addrspace(1) %data
  %leading = call <4 x i1> @llvm.get.active.lane.mask(i32 0, i32 %count)
  %found = call <4 x i1> @llvm.experimental.vector.match(<4 x i32> %x, <3 x i32> <i32 4, i32 7, i32 9>, <4 x i1> %leading)
  %packed = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %x, <4 x i1> %found, <4 x i32> splat (i32 -1))
  store <4 x i32> %packed, ptr addrspace(1) %data
  %first = call i32 @llvm.experimental.cttz.elts(<4 x i1> %found, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %x, <4 x i1> %found, i32 0)
  %steps = call <4 x i32> @llvm.stepvector()
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> <i32 98, i32 198>, <4 x i32> %steps)
  %v0 = shufflevector <2 x i32> %sums, <2 x i32> poison, <4 x i32> <i32 poison, i32 poison, i32 0, i32 1>
  %v1 = insertelement <4 x i32> %v0, i32 %first, i32 0
  %v2 = insertelement <4 x i32> %v1, i32 %last, i32 1
  %rest = getelementptr <4 x i32>, ptr addrspace(1) %data, i64 1
  store <4 x i32> %v2, ptr addrspace(1) %rest
  ret void
}

; The lowest integer is its own absolute value, and stays negative.
; PY: (out,) = launch("lowest", np.zeros(1, np.int64), np.int32(-2**31))
; PY: expect(out, [-2**31])
define spir_kernel void @lowest(ptr addrspace(1) %out, i32 %x) {
  %size = call i32 @llvm.abs(i32 %x, i1 false)
  %wide = sext i32 %size to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}
