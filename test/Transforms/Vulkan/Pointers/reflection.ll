; The places of variables, and the addresses that a host may choose.
;
; RUN: spv-compile %s --target-env=vulkan1.1 -o %t.spv --reflect=- | %python -m json.tool --compact | FileCheck %s

target triple = "spirv64"

@count = addrspace(1) global i32 0
@weights = internal addrspace(2) externally_initialized constant [2 x float] [float 1.0, float 2.0]
@unused = addrspace(1) global i32 0

; Only the buffer that is compared gets an address.
; CHECK:      "version":1
; CHECK-SAME: {"kind":"buffer","binding":{"set":0,"binding":0}},
; CHECK-SAME: "read_only":true,"made_up_address":{"spec_id":3,"value":4611686022722355200}}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %bias) {
  %given = icmp ne ptr addrspace(1) %bias, null
  %index = zext i1 %given to i32
  store i32 %index, ptr addrspace(1) @count
  %from = getelementptr float, ptr addrspace(2) @weights, i32 %index
  %weight = load float, ptr addrspace(2) %from
  store float %weight, ptr addrspace(1) %out
  ret void
}

; CHECK-SAME: "role":"globals",{{.*}}"data":"0000803f00000040"
; CHECK-SAME: "variables":[{"name":"count","size":4,"type":{"name":"i32","bits":32},"offset":8},
; CHECK-SAME: {"name":"weights","size":8,"type":{"name":"f32","bits":32}}]
