; RUN: spv-compile %s -o %t.spv && spirv-val %t.spv && %check-kernel %t.spv %s
; RUN: spv-compile %s -O0 -g -o %t.spv && spirv-val %t.spv && %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}

; This layout aligns i64 to 4 bytes, where a driver would choose 8.
target datalayout = "e-i64:32"

%loose = type { i32, i64, [0 x i16], i8 }

define spir_kernel void @layout(ptr addrspace(1) %data, i32 %i, { i32, i64 } %value) {
  %wide = getelementptr %loose, ptr addrspace(1) %data, i32 %i, i32 1
  %field = extractvalue { i32, i64 } %value, 1
  store i64 %field, ptr addrspace(1) %wide
  %tail = getelementptr %loose, ptr addrspace(1) %data, i32 0, i32 2, i32 %i
  store i16 7, ptr addrspace(1) %tail
  %last = getelementptr %loose, ptr addrspace(1) %data, i32 %i, i32 3
  store i8 9, ptr addrspace(1) %last
  ret void
}
; PY: out = launch("layout", np.zeros(8, "i4"), "i32=1", np.int32([1, 2, 3]).tobytes())[0]
; PY: expect(out, [0, 0, 0, 7 << 16, 0, 2, 3, 9])

@pointers = internal addrspace(2) constant { ptr addrspace(2), i64 } {
  ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @numbers, i64 2),
  i64 sub (i64 ptrtoint (ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @numbers, i64 5) to i64),
           i64 ptrtoint (ptr addrspace(2) @numbers to i64)) }
@numbers = internal addrspace(2) constant [2 x [2 x i32]] [[2 x i32] [i32 10, i32 11], [2 x i32] [i32 12, i32 13]]
@plain = internal constant [2 x i32] [i32 20, i32 21]

define spir_kernel void @globals(ptr addrspace(1) %out, i32 %i) {
  %entry = load { ptr addrspace(2), i64 }, ptr addrspace(2) @pointers
  %base = extractvalue { ptr addrspace(2), i64 } %entry, 0
  %at = getelementptr i32, ptr addrspace(2) %base, i32 %i
  %number = load i32, ptr addrspace(2) %at
  %distance = extractvalue { ptr addrspace(2), i64 } %entry, 1
  %narrow = trunc i64 %distance to i32
  %other.at = getelementptr i32, ptr @plain, i32 %i
  %other = load i32, ptr %other.at
  %a = insertvalue [3 x i32] poison, i32 %number, 0
  %b = insertvalue [3 x i32] %a, i32 %narrow, 1
  %c = insertvalue [3 x i32] %b, i32 %other, 2
  %odd = trunc i32 %i to i1
  %chosen = select i1 %odd, [3 x i32] %c, [3 x i32] zeroinitializer
  store [3 x i32] %chosen, ptr addrspace(1) %out
  ret void
}
; PY: expect(launch("globals", np.ones(3, "i4"), "i32=1")[0], [13, 5, 21])
; PY: expect(launch("globals", np.ones(3, "i4"), "i32=0")[0], 0)

; A product that is fused with the sum would leave 2^-24.
define spir_kernel void @unfused(ptr addrspace(1) %out, float %x, float %y) {
  %product = fmul float %x, %x
  %sum = fsub float %product, %y
  store float %sum, ptr addrspace(1) %out
  ret void
}
; PY: expect(launch("unfused", np.ones(1, "f4"), np.float32(1 + 2**-12), np.float32(1 + 2**-11))[0], 0)
