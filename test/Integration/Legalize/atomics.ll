; Atomics on parts of a word lose no update, their own or a neighbour's.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v24:32-v48:64-v96:128-v192:256-G1"

declare spir_func i64 @_Z13get_global_idj(i32)

; PY: counts, halves, winners = launch("contend", np.zeros(4, np.uint8), np.zeros(2, np.float16),
; PY:                                  np.zeros(8, np.uint16), groups=125, group_size=8)
; PY: expect(counts, [250] * 4)
; PY: expect(halves, [500, 500])
; PY: expect(winners, [1] * 8)
define spir_kernel void @contend(ptr addrspace(1) %counts, ptr addrspace(1) %halves, ptr addrspace(1) %winners) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %fourth = and i64 %i, 3
  %count = getelementptr i8, ptr addrspace(1) %counts, i64 %fourth
  %old.count = atomicrmw add ptr addrspace(1) %count, i8 1 monotonic
  %second = and i64 %i, 1
  %half = getelementptr half, ptr addrspace(1) %halves, i64 %second
  %old.half = atomicrmw fadd ptr addrspace(1) %half, half 1.0 seq_cst

  ; Exactly one work-item takes each flag, and counts itself four places on.
  %flag = getelementptr i16, ptr addrspace(1) %winners, i64 %fourth
  %attempt = cmpxchg ptr addrspace(1) %flag, i16 0, i16 1 acq_rel acquire
  %won = extractvalue { i16, i1 } %attempt, 1
  %one = zext i1 %won to i16
  %tally = getelementptr i16, ptr addrspace(1) %flag, i64 4
  %old.tally = atomicrmw add ptr addrspace(1) %tally, i16 %one monotonic
  ret void
}

; PY: (out,) = launch("other_types", np.array([1.5, -2, 0, 0], np.float32), groups=16, group_size=4)
; PY: expect(out[:2], [65.5, 126])
define spir_kernel void @other_types(ptr addrspace(1) %pair) {
  %old = atomicrmw fadd ptr addrspace(1) %pair, <2 x float> <float 1.0, float 2.0> monotonic, align 8
  ret void
}
