; Workgroup variables start with their initializers, and weak symbols are null.
;
; REQUIRES: opencl, numpy
; RUN: spv-compile %s --validate -o %t.spv 2>&1 | count 0
; RUN: %check-kernel %t.spv %s
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}
; RUN: %if vulkan %{ spv-compile %s --target-env=vulkan1.1 --validate -o %t.spv && %check-kernel %t.spv %s %}

target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)

@counter = internal addrspace(3) global i32 0
@record = internal addrspace(3) constant { i8, [3 x i16] } { i8 1, [3 x i16] [i16 20, i16 30, i16 40] }
@link = internal addrspace(3) global ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @record, i64 6)

define internal spir_func i32 @count() noinline {
  %old = atomicrmw add ptr addrspace(3) @counter, i32 1 monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %total = load i32, ptr addrspace(3) @counter
  call spir_func void @_Z7barrierj(i32 1)
  ret i32 %total
}

; Every group starts afresh, and has a copy of its own.
; PY: (out,) = launch("first", np.zeros(12000, np.int32), groups=4000, group_size=3)
; PY: expect(out, [43] * 12000)
define spir_kernel void @first(ptr addrspace(1) %out) {
  %total = call spir_func i32 @count()
  %member = load ptr addrspace(3), ptr addrspace(3) @link
  %short = load i16, ptr addrspace(3) %member
  %wide = zext i16 %short to i32
  %sum = add i32 %total, %wide
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; Calling a kernel resets nothing.
; PY: (out,) = launch("second", np.zeros(12000, np.int32), groups=4000, group_size=3)
; PY: expect(out, [46] * 12000)
define spir_kernel void @second(ptr addrspace(1) %out) {
  %total = call spir_func i32 @count()
  call spir_kernel void @first(ptr addrspace(1) %out)
  ret void
}

@mark = internal addrspace(3) global i64 undef

define internal spir_func i32 @keep_mark() noinline {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  store volatile i64 %id, ptr addrspace(3) @mark
  br label %watch
watch:
  %turn = phi i32 [ 0, %entry ], [ %next, %watch ]
  %seen = load volatile i64, ptr addrspace(3) @mark
  %next = add i32 %turn, 1
  %is.mine = icmp eq i64 %seen, %id
  %is.early = icmp ult i32 %next, 20000
  %goes.on = and i1 %is.mine, %is.early
  br i1 %goes.on, label %watch, label %done
done:
  ret i32 %next
}

; Groups that run at once do not share a variable that only a callee names.
; PY: (out,) = launch("apart", np.zeros(2000, np.int32), groups=2000)
; PY: expect(out, [20000] * 2000)
define spir_kernel void @apart(ptr addrspace(1) %out) {
  %turns = call spir_func i32 @keep_mark()
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %turns, ptr addrspace(1) %to
  ret void
}

declare extern_weak spir_func i32 @hook(i32)
@option = extern_weak addrspace(1) global i32

; PY: (out,) = launch("weak", np.int32([5]))
; PY: expect(out, [6])
define spir_kernel void @weak(ptr addrspace(1) %p) {
entry:
  %has.option = icmp ne ptr addrspace(1) @option, null
  %from = select i1 %has.option, ptr addrspace(1) @option, ptr addrspace(1) %p
  %x = load i32, ptr addrspace(1) %from
  %has.hook = icmp ne ptr @hook, null
  br i1 %has.hook, label %call, label %done
call:
  %hooked = call spir_func i32 @hook(i32 %x)
  br label %done
done:
  %step = phi i32 [ %hooked, %call ], [ 1, %entry ]
  %sum = add i32 %x, %step
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
