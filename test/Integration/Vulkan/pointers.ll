; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan --buffers=descriptor -g --validate -o %t.spv && %check-kernel %t.spv %s
; RUN: spv-compile %s --target-env=vulkan1.1 --validate -o %t.spv && %check-kernel %t.spv %s
; RUN: sed 's/^; 32: //' %s | spv-compile --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s
; 32: target triple = "spirv32"

@front = internal addrspace(3) global [8 x i32] undef
@back = internal addrspace(3) global [8 x i32] undef
@bytes = internal addrspace(3) global [8 x i32] undef

declare spir_func i32 @__spirv_BuiltInLocalInvocationIndex()
declare spir_func void @_Z7barrierj(i32)

; Two tiles change places in each round.
define spir_kernel void @swap_tiles(ptr addrspace(1) %data, i32 %rounds) {
entry:
  %i = call spir_func i32 @__spirv_BuiltInLocalInvocationIndex()
  %mine = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %mine
  %first = getelementptr i32, ptr addrspace(3) @front, i32 %i
  store i32 %x, ptr addrspace(3) %first
  %next = add i32 %i, 1
  %j = and i32 %next, 7
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%m, %loop]
  %from = phi ptr addrspace(3) [@front, %entry], [%to, %loop]
  %to = phi ptr addrspace(3) [@back, %entry], [%from, %loop]
  call spir_func void @_Z7barrierj(i32 1)
  %source = getelementptr i32, ptr addrspace(3) %from, i32 %j
  %target = getelementptr i32, ptr addrspace(3) %to, i32 %i
  %y = load i32, ptr addrspace(3) %source
  store i32 %y, ptr addrspace(3) %target
  %m = add i32 %n, 1
  %again = icmp ult i32 %m, %rounds
  br i1 %again, label %loop, label %exit
exit:
  store i32 %y, ptr addrspace(1) %mine
  ret void
}
; PY: data = np.arange(8, dtype="i4")
; PY: expect(launch("swap_tiles", data, "i32=3", group_size=8)[0], np.roll(data, -3))

; Neighbours write the bytes of one word, in a buffer and in workgroup memory.
define spir_kernel void @neighbours(ptr addrspace(1) %small, ptr addrspace(1) %words) {
  %i = call spir_func i32 @__spirv_BuiltInLocalInvocationIndex()
  %byte = trunc i32 %i to i8
  %outer = getelementptr i8, ptr addrspace(1) %small, i32 %i
  store i8 %byte, ptr addrspace(1) %outer
  %inner = getelementptr i8, ptr addrspace(3) @bytes, i32 %i
  store i8 %byte, ptr addrspace(3) %inner
  call spir_func void @_Z7barrierj(i32 1)
  %j = and i32 %i, 7
  %source = getelementptr i32, ptr addrspace(3) @bytes, i32 %j
  %word = atomicrmw or ptr addrspace(3) %source, i32 0 monotonic
  %target = getelementptr i32, ptr addrspace(1) %words, i32 %i
  store i32 %word, ptr addrspace(1) %target
  ret void
}
; PY: small, words = launch("neighbours", np.full(35, 255, "u1"), np.zeros(32, "u4"), group_size=32)
; PY: expect(small, [*range(32), 255, 255, 255])
; PY: expect(words, np.tile(np.arange(32, dtype="u1").view("u4"), 4))

; The loop ends one element before its buffer.
define spir_kernel void @count_down(ptr addrspace(1) %data) {
entry:
  %last = getelementptr i16, ptr addrspace(1) %data, i32 4
  br label %loop
loop:
  %p = phi ptr addrspace(1) [%last, %entry], [%q, %loop]
  %from = ptrtoint ptr addrspace(1) %data to i32
  %to = ptrtoint ptr addrspace(1) %p to i32
  %distance = sub i32 %to, %from
  %short = trunc i32 %distance to i16
  store i16 %short, ptr addrspace(1) %p
  %q = getelementptr i16, ptr addrspace(1) %p, i32 -1
  %more = icmp uge ptr addrspace(1) %q, %data
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
; PY: expect(launch("count_down", np.ones(6, "i2"))[0], [0, 2, 4, 6, 8, 1])

; A list whose nodes point at each other from their initializers.
%node = type { i32, ptr addrspace(1) }
@one = addrspace(1) global %node { i32 1, ptr addrspace(1) @two }
@two = addrspace(1) global %node { i32 20, ptr addrspace(1) @three }
@three = addrspace(1) constant %node { i32 300, ptr addrspace(1) null }

define spir_kernel void @walk(ptr addrspace(1) %out) {
entry:
  store i32 4, ptr addrspace(1) @one
  br label %loop
loop:
  %p = phi ptr addrspace(1) [@one, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %whole = load %node, ptr addrspace(1) %p
  %value = extractvalue %node %whole, 0
  %next = extractvalue %node %whole, 1
  %total = add i32 %sum, %value
  %done = icmp eq ptr addrspace(1) %next, null
  br i1 %done, label %exit, label %loop
exit:
  store i32 %total, ptr addrspace(1) %out
  ret void
}
; PY: expect(launch("walk", np.zeros(1, "i4"))[0], 324)

; An atomic through a pointer that may be private.
define spir_kernel void @generic_atomic(ptr addrspace(1) %data, i32 %which) {
  %own = alloca i32
  store i32 10, ptr %own
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %is_private = icmp eq i32 %which, 0
  %p = select i1 %is_private, ptr addrspace(4) %private, ptr addrspace(4) %global
  %old = atomicrmw max ptr addrspace(4) %p, i32 50 seq_cst
  %pair = cmpxchg ptr addrspace(4) %p, i32 50, i32 60 acq_rel acquire
  %as_global = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %is_global = icmp ne ptr addrspace(1) %as_global, null
  %flag = zext i1 %is_global to i32
  %mine = load i32, ptr %own
  %a = insertelement <3 x i32> poison, i32 %old, i32 0
  %b = insertelement <3 x i32> %a, i32 %mine, i32 1
  %c = insertelement <3 x i32> %b, i32 %flag, i32 2
  %rest = getelementptr i32, ptr addrspace(1) %data, i32 1
  store <3 x i32> %c, ptr addrspace(1) %rest, align 4
  ret void
}
declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))
; PY: expect(launch("generic_atomic", np.full(4, 7, "i4"), "i32=0")[0], [7, 10, 60, 0])
; PY: expect(launch("generic_atomic", np.full(4, 7, "i4"), "i32=1")[0], [60, 7, 10, 1])
