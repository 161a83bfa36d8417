; One atomic serves shared and private memory, and stays atomic on the first.
;
; RUN: spv-compile %s -O0 --validate -o %t.spv
; RUN: %check-kernel %t.spv %s

target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal void @count(ptr addrspace(4) %counter) noinline {
  atomicrmw add ptr addrspace(4) %counter, i32 1 monotonic
  ret void
}

; PY: n = 1 << 20
; PY: total, own = launch("both", np.zeros(1, np.int32), np.zeros(n, np.int32),
; PY:                     groups=n // 64, group_size=64)
; PY: expect(total, np.array([n], np.int32))
; PY: expect(own, np.full(n, 42, np.int32))
define spir_kernel void @both(ptr addrspace(1) %total, ptr addrspace(1) %own) {
  %slot = alloca i32
  store i32 41, ptr %slot
  %private = addrspacecast ptr %slot to ptr addrspace(4)
  call void @count(ptr addrspace(4) %private)
  %shared = addrspacecast ptr addrspace(1) %total to ptr addrspace(4)
  call void @count(ptr addrspace(4) %shared)
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %own, i64 %id
  %value = load i32, ptr %slot
  store i32 %value, ptr addrspace(1) %place
  ret void
}
