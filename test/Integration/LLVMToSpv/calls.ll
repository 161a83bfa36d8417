; RUN: spv-compile %s -o %t.spv && spirv-val %t.spv && %check-kernel %t.spv %s
; RUN: spv-compile %s -O0 -g -o %t.spv && spirv-val %t.spv && %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

@table = internal addrspace(2) constant [2 x ptr] [ptr @twice, ptr @negate]
@double = internal alias i32 (i32), ptr @twice

define internal i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}

define spir_kernel void @indirect(ptr addrspace(1) %out, i32 %which) {
  %slot = getelementptr ptr, ptr addrspace(2) @table, i32 %which
  %function = load ptr, ptr addrspace(2) %slot
  %x = call i32 %function(i32 5)
  %y = call i32 @double(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
; PY: expect(launch("indirect", np.zeros(1, "i4"), "i32=0")[0], 20)
; PY: expect(launch("indirect", np.zeros(1, "i4"), "i32=1")[0], -10)

define internal void @clobber(ptr byval({ i32 }) %copy) noinline {
  store volatile i32 99, ptr %copy
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %out) {
  %own = alloca { i32 }
  store i32 1, ptr %own
  call void @clobber(ptr byval({ i32 }) %own)
  %which = load i32, ptr %own
  call spir_kernel void @indirect(ptr addrspace(1) %out, i32 %which)
  ret void
}
; PY: expect(launch("outer", np.zeros(1, "i4"))[0], -10)
