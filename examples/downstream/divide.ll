; x[i] /= y[i]

target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @divide(ptr addrspace(1) %x, ptr addrspace(1) %y) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.i = getelementptr i32, ptr addrspace(1) %x, i64 %i
  %y.i = getelementptr i32, ptr addrspace(1) %y, i64 %i
  %dividend = load i32, ptr addrspace(1) %x.i
  %divisor = load i32, ptr addrspace(1) %y.i
  %quotient = udiv i32 %dividend, %divisor
  store i32 %quotient, ptr addrspace(1) %x.i
  ret void
}
