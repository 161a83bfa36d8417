; RUN: split-file %s %t
; RUN: spv-translate --import-llvm %t/forms.ll | spv-opt --convert-llvm-to-spv=target-env=vulkan | FileCheck %t/forms.ll
; RUN: not spv-compile %t/foreign.ll --target-env=vulkan1.1 -o %t.spv 2>&1 | FileCheck %t/foreign.ll
; RUN: not spv-compile %t/atomics.ll --target-env=vulkan1.1 -o %t.spv 2>&1 | FileCheck %t/atomics.ll
; RUN: not spv-compile %t/external.ll --target-env=vulkan -o %t.spv 2>&1 | FileCheck %t/external.ll

;--- forms.ll
; Two tiles that one pointer can reach share a variable, of the widest type.
; CHECK: !spv.ptr<Workgroup, !spv.array<vector<4xf32>, 8>>
@left = internal addrspace(3) global [64 x i8] undef, align 16
@right = internal addrspace(3) global [64 x i8] undef, align 16

; A byte offset that is a multiple of the element needs no arithmetic.
; CHECK-LABEL: spv.Function {{.*}}@typed
; CHECK-NOT: Shift
; CHECK-NOT: Bitcast
; CHECK: spv.Load {{.*}} vector<4xf32>
; CHECK-NOT: Branch
; CHECK: spv.Return
define spir_kernel void @typed(ptr addrspace(1) %data, i32 %i, i32 %which) {
  %bytes = shl i32 %i, 4
  %p = getelementptr i8, ptr addrspace(1) %data, i32 %bytes
  %x = load <4 x float>, ptr addrspace(1) %p, align 16
  %c = icmp eq i32 %which, 0
  %tile = select i1 %c, ptr addrspace(3) @left, ptr addrspace(3) @right
  store <4 x float> %x, ptr addrspace(3) %tile, align 16
  %y = load float, ptr addrspace(3) @right, align 4
  store float %y, ptr addrspace(1) %data, align 4
  ret void
}

;--- foreign.ll
define spir_kernel void @chase(ptr addrspace(1) %list) {
  %next = load ptr addrspace(1), ptr addrspace(1) %list
; CHECK: foreign.ll:[[#@LINE+1]]:{{.*}} must be a device address{{.*}}+PhysicalStorageBufferAddresses
  store i32 1, ptr addrspace(1) %next
  ret void
}

;--- atomics.ll
define spir_kernel void @wide(ptr addrspace(1) %p) {
; CHECK: atomics.ll:[[#@LINE+1]]:{{.*}} add +Int64Atomics
  %old = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  ret void
}

;--- external.ll
; CHECK: error: the variable "elsewhere" is not defined, and Vulkan cannot link
@elsewhere = external addrspace(1) global i32
define spir_kernel void @uses() {
  store i32 1, ptr addrspace(1) @elsewhere
  ret void
}
