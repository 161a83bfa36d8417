; REQUIRES: vulkan
; DEFINE: %{check} = --target-env=vulkan+AtomicFloat32AddEXT --validate -o %t.spv && \
; DEFINE:   spirv-dis %t.spv | FileCheck %s && %check-kernel %t.spv %s
; RUN: spv-compile %s --buffers=descriptor %{check}
; RUN: spv-compile %s --buffers=address %{check}

; CHECK: OpAtomicFAddEXT
; CHECK: OpMemoryBarrier
; CHECK: OpAtomicFAddEXT
; CHECK: OpMemoryBarrier

; PY: [sums] = launch("add", np.zeros(3, "f4"), np.int64(4), groups=4, group_size=8)
; PY: expect(sums, [64, 16, 0])
define spir_kernel void @add(ptr addrspace(1) %sums, i64 %bytes) {
  %second = getelementptr i8, ptr addrspace(1) %sums, i64 %bytes
  %a = atomicrmw fadd ptr addrspace(1) %second, float 0.5 syncscope("device") monotonic
  %b = atomicrmw fadd ptr addrspace(1) %sums, float 2.0 syncscope("device") acq_rel
  ret void
}
