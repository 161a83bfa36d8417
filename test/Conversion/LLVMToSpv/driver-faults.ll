; The forms that docs/reference/vulkan.md says drivers get wrong do not occur.
; RUN: spv-translate --import-llvm %s | spv-opt --convert-llvm-to-spv=target-env=vulkan | FileCheck %s --implicit-check-not NonWritable
; With names, the kernels do not share their variables.
; RUN: spv-translate --import-llvm %s | spv-opt --convert-llvm-to-spv='target-env=vulkan debug-info=lines' | FileCheck %s --implicit-check-not NonWritable

; Binding 0 is written by the other kernel. Binding 1 is not.
; CHECK: Binding(0), Aliased]
; CHECK: Binding(1), Restrict, NonWritable]
define spir_kernel void @reads(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, ptr addrspace(1) %out) {
  %x = load i16, ptr addrspace(1) %a
  %y = load i16, ptr addrspace(1) %b
  %z = mul i16 %x, %y
  store i16 %z, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: spv.Function {{.*}}@swaps
; CHECK: spv.BitFieldUExtract
; CHECK: spv.ShiftRightLogical {{.*}} i32
; CHECK: spv.BitwiseOr
; CHECK: spv.Return
define spir_kernel void @swaps(ptr addrspace(1) %a) {
  %x = load i16, ptr addrspace(1) %a
  %y = call i16 @llvm.bswap.i16(i16 %x)
  store i16 %y, ptr addrspace(1) %a
  ret void
}

; The negation is hidden as a complement, although another pass hides it too.
; CHECK-LABEL: spv.Function {{.*}}@negated_minimum
; CHECK: %[[HIDDEN:.*]] = spv.BitFieldUExtract
; CHECK: %[[NEGATED:.*]] = spv.BitwiseXor %[[HIDDEN]],
; CHECK: spv.SLessThan %{{.*}}, %[[NEGATED]]
define spir_kernel void @negated_minimum(ptr addrspace(1) %out, i32 %a, i32 %x) {
  %negated = sub i32 0, %x
  %is.less = icmp slt i32 %a, %negated
  %least = select i1 %is.less, i32 %a, i32 %negated
  store i32 %least, ptr addrspace(1) %out
  ret void
}
