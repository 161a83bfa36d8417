; Freeze gives one value, and a trap keeps the check that leads to it.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v24:32-v48:64-v96:128-v192:256-G1"

declare spir_func i64 @_Z13get_global_idj(i32)

; PY: (out,) = launch("frozen", np.full(2, 9, np.int32), np.int32(2**31 - 1))
; PY: expect(out, [0, 1])
define spir_kernel void @frozen(ptr addrspace(1) %out, i32 %largest) {
  %oversized = shl i32 1, 40
  %x = freeze i32 %oversized
  %twice = add i32 %x, %x
  %doubled = shl i32 %x, 1
  %zero = sub i32 %twice, %doubled
  store i32 %zero, ptr addrspace(1) %out
  %wrapped = add nsw i32 %largest, 1
  %y = freeze i32 %wrapped
  %below = icmp slt i32 %y, %largest
  %not.below = icmp sge i32 %y, %largest
  %either = xor i1 %below, %not.below
  %one = zext i1 %either to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %one, ptr addrspace(1) %second
  ret void
}

define internal spir_func void @panic() noreturn {
  call void @llvm.trap()
  unreachable
}

; PY: (out,) = launch("checked", np.zeros(8, np.int32), np.int64(5), groups=8, group_size=1,
; PY:                 fault=r"control\.ll:\d+:\d+: work-item [5-7],0,0 trapped")
; PY: expect(out, [1, 1, 1, 1, 1, 0, 0, 0])
define spir_kernel void @checked(ptr addrspace(1) %out, i64 %size) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %write, label %fail
write:
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 1, ptr addrspace(1) %to
  ret void
fail:
  call spir_func void @panic()
  unreachable
}
