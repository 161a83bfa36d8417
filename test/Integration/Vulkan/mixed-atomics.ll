; Atomics of both widths share one workgroup variable.
; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s

%counters = type { i64, i32, i32 }
@shared = internal addrspace(3) global %counters undef

declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @count(ptr addrspace(1) %out) {
  %low = getelementptr %counters, ptr addrspace(3) @shared, i32 0, i32 1
  %high = getelementptr %counters, ptr addrspace(3) @shared, i32 0, i32 2
  store atomic i64 0, ptr addrspace(3) @shared monotonic, align 8
  store atomic i32 -3, ptr addrspace(3) %low monotonic, align 4
  store atomic i32 7, ptr addrspace(3) %high monotonic, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %a = atomicrmw add ptr addrspace(3) @shared, i64 2147483648 monotonic
  %b = atomicrmw add ptr addrspace(3) %low, i32 1 monotonic
  %c = cmpxchg ptr addrspace(3) %high, i32 7, i32 100 monotonic monotonic
  %won = extractvalue { i32, i1 } %c, 1
  %bonus = zext i1 %won to i32
  %d = atomicrmw add ptr addrspace(3) %high, i32 %bonus monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %all = load %counters, ptr addrspace(3) @shared
  store %counters %all, ptr addrspace(1) %out
  ret void
}
; PY: expect(launch("count", np.zeros(4, "i4"), group_size=16)[0], [0, 8, 13, 101])
