; A clustered reduction that only some lanes reach. lit.cfg.py launches this to
; learn whether the device has clusters and maximal reconvergence.
target triple = "spirv64"

@sum = internal addrspace(3) global i32 undef

declare i32 @_Z22get_sub_group_local_idv()
declare i32 @_Z30sub_group_clustered_reduce_addij(i32, i32)

define spir_kernel void @divergent() {
  %lane = call i32 @_Z22get_sub_group_local_idv()
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %first, label %done
first:
  %sum = call i32 @_Z30sub_group_clustered_reduce_addij(i32 %lane, i32 2)
  store volatile i32 %sum, ptr addrspace(3) @sum
  br label %done
done:
  ret void
}
