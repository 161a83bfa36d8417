; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not="OpLoad %%half"
; RUN: spv-compile %s --target-env=vulkan1.1 --validate -o %t.spv && %check-kernel %t.spv %s

; CHECK: OpVariable %_ptr_Workgroup__arr_v4uint

@tile = internal addrspace(3) global [64 x half] undef, align 16

; Eight halves at a time are carried round a loop into a tile, and read singly.
define spir_kernel void @through_tile(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %count) {
entry:
  %first = load <8 x half>, ptr addrspace(1) %in, align 16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next_i, %loop ]
  %held = phi <8 x half> [ %first, %entry ], [ %next, %loop ]
  %next_i = add i32 %i, 1
  %from = getelementptr <8 x half>, ptr addrspace(1) %in, i32 %next_i
  %next = load <8 x half>, ptr addrspace(1) %from, align 16
  %to = getelementptr <8 x half>, ptr addrspace(3) @tile, i32 %i
  store <8 x half> %held, ptr addrspace(3) %to, align 16
  %again = icmp ult i32 %next_i, %count
  br i1 %again, label %loop, label %end
end:
  %back = sub i32 61, %count
  %at = getelementptr half, ptr addrspace(3) @tile, i32 %back
  %one = load half, ptr addrspace(3) %at, align 2
  %last = insertelement <8 x half> %next, half %one, i32 5
  store <8 x half> %last, ptr addrspace(1) %out, align 16
  ret void
}
; PY: x = np.arange(72, dtype="f2")
; PY: got = launch("through_tile", x, np.zeros(8, "f2"), np.int32(8))[1]
; PY: expect(got, [64, 65, 66, 67, 68, 53, 70, 71])

; The variable part of an offset is negative, and so are the factors' low words.
define spir_kernel void @negative_part(ptr addrspace(1) %data, i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %up = shl i64 %product, 32
  %part = ashr exact i64 %up, 32
  %at = add i64 %part, 20
  %from = getelementptr float, ptr addrspace(1) %data, i64 %at
  %four = load <4 x float>, ptr addrspace(1) %from, align 16
  store <4 x float> %four, ptr addrspace(1) %data, align 16
  ret void
}
; PY: x = np.arange(16, dtype="f4")
; PY: got = launch("negative_part", x, np.int64(5 * 2**32 - 3), np.int64(4))[0]
; PY: expect(got[:4], [8, 9, 10, 11])
