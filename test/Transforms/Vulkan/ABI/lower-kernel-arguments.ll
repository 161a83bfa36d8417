; RUN: spv-compile %s --target-env=vulkan -o %t.spv --reflect=- | %python -m json.tool --compact | FileCheck %s
; RUN: spv-compile %s --target-env=vulkan --buffers=descriptor -o %t.spv --reflect=- \
; RUN:   | %python -m json.tool --compact | FileCheck %s --check-prefix DESCRIPTOR
; RUN: not spv-compile %s --target-env=vulkan1.1 --buffers=address -o %t.spv 2>&1 | FileCheck %s --check-prefix NO-ADDRESS
; NO-ADDRESS: error: buffers=address needs {{.*}}+PhysicalStorageBufferAddresses

; This is version 1 of the ABI, which hosts rely on.
; CHECK: "version":1

@tile = internal addrspace(3) global [10 x i32] undef

; CHECK-SAME: "name":"plain","arguments":[
; CHECK-SAME: {"kind":"buffer","binding":{"set":0,"binding":0},"read_only":true},
; CHECK-SAME: {"kind":"value","size":1,"type":{"name":"i8","bits":8}},
; CHECK-SAME: {"kind":"value","offset":8,"size":8,"type":{"name":"i64","bits":64}},
; CHECK-SAME: {"kind":"local","spec_id":1},
; CHECK-SAME: {"kind":"value","offset":16,"size":120},{"kind":"value","offset":136,"size":4,"type":{"name":"f32","bits":32}},
; CHECK-SAME: {"kind":"buffer","binding":{"set":0,"binding":1},"read_only":true}],
; CHECK-SAME: "push_constant_size":16,"overflow_size":124,"overflow":{"set":0,"binding":2},
; CHECK-SAME: "private_size":120,"workgroup_size":40
define spir_kernel void @plain(ptr addrspace(1) %out, i8 %small, i64 %i, ptr addrspace(3) %local,
                               ptr byval([30 x i32]) %large, float %late, ptr addrspace(2) %in) {
  %p = getelementptr i32, ptr %large, i64 %i
  %x = load i32, ptr %p
  store i32 %x, ptr addrspace(3) @tile
  ret void
}

; A kernel that compares two buffers needs their addresses, real or made up.
; CHECK-SAME: "name":"compares","arguments":[{"kind":"address","size":8},{"kind":"address","offset":8,"size":8,"read_only":true}],
; CHECK-SAME: "uses_addresses":true
; DESCRIPTOR: "name":"compares","arguments":[{"kind":"buffer","binding":{"set":0,"binding":0},"max_size":2147483648,"made_up_address":
define spir_kernel void @compares(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %same = icmp eq ptr addrspace(1) %a, %b
  %flag = zext i1 %same to i32
  store i32 %flag, ptr addrspace(1) %a
  ret void
}

; CHECK-SAME: "group_size_ids":[2,3,4]
