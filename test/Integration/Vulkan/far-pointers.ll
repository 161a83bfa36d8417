; Without `inbounds`, a pointer may lie any distance from its buffer.
;
; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan1.1 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s

target triple = "spirv64-unknown-unknown"

; PY: for step in [1, -1, 2**29, 2**30, 2**32, -(2**32), 2**40 + 1]:
; PY:     (out,) = launch("far", np.zeros(3, np.int64), np.int64(step))
; PY:     expect(out, [step > 0, 0, 8 * step])
define spir_kernel void @far(ptr addrspace(1) %p, i64 %step) {
  %far = getelementptr i64, ptr addrspace(1) %p, i64 %step
  %is.above = icmp ugt ptr addrspace(1) %far, %p
  %above = zext i1 %is.above to i64
  store i64 %above, ptr addrspace(1) %p
  %is.same = icmp eq ptr addrspace(1) %far, %p
  %same = zext i1 %is.same to i64
  %second = getelementptr i64, ptr addrspace(1) %p, i64 1
  store i64 %same, ptr addrspace(1) %second
  %to = ptrtoint ptr addrspace(1) %far to i64
  %from = ptrtoint ptr addrspace(1) %p to i64
  %distance = sub i64 %to, %from
  %back = sub i64 2, %step
  %third = getelementptr i64, ptr addrspace(1) %far, i64 %back
  store i64 %distance, ptr addrspace(1) %third
  ret void
}
