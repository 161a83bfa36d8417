; An OpenCL module is described on request.
; RUN: spv-compile %s -o %t.spv --reflect=- | %python -m json.tool --compact | FileCheck %s
; RUN: spv-compile %s -o - | not grep SpvDialect.abi

; CHECK: "name":"sized","arguments":[{"name":"out","kind":"buffer","read_only":true},
; CHECK-SAME: {"name":"v","kind":"value","size":16,"type":{"name":"f32","bits":32,"lanes":3}}],
; CHECK-SAME: "required_group_size":[8,4,1],"private_size":12
define spir_kernel void @sized(ptr addrspace(1) %out, <3 x float> %v)
    !reqd_work_group_size !{i32 8, i32 4, i32 1} !kernel_arg_name !{!"out", !"v"} {
  %own = alloca [3 x i32]
  store volatile i32 0, ptr %own
  ret void
}
