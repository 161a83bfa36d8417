target triple = "spirv64"

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)

define spir_kernel void @choose(ptr addrspace(1) %out) {
  %number = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 40, i32 5)
  %negates = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 41, i1 false)
  %negated = sub i32 0, %number
  %result = select i1 %negates, i32 %negated, i32 %number
  store i32 %result, ptr addrspace(1) %out
  ret void
}
