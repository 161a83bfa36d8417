; REQUIRES: vulkan
; RUN: spv-compile %s --target-env=vulkan --validate -o %t.spv
; RUN: %check-kernel %t.spv %s
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not 'OpVariable' --implicit-check-not NonWritable --implicit-check-not Restrict
; RUN: spv-compile %s --target-env=vulkan -g -S | FileCheck %s --check-prefix NAMED

; Binding 0 is a read-only, restricted buffer in the first kernel alone, so its
; variable promises neither. Binding 1 has a view as integers and one as floats.
; The fourth variable holds the push constants.
; CHECK-COUNT-4: OpVariable
; NAMED-DAG: OpName {{.*}} "copy.arg0
; NAMED-DAG: OpName {{.*}} "swap.arg0

; PY: a, b = np.int32([3]), np.int32([40])
; PY: expect(launch("copy", a, b), [[3], [3]])
define spir_kernel void @copy(ptr addrspace(1) noalias %from, ptr addrspace(1) noalias %to) {
  %x = load i32, ptr addrspace(1) %from
  store i32 %x, ptr addrspace(1) %to
  ret void
}

; PY: expect(launch("swap", a, b), [[40], [3]])
define spir_kernel void @swap(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  store i32 %y, ptr addrspace(1) %a
  store i32 %x, ptr addrspace(1) %b
  ret void
}

; PY: expect(launch("scale", a, np.float32([0]), np.float32(0.5))[1], [1.5])
define spir_kernel void @scale(ptr addrspace(1) %from, ptr addrspace(1) %to, float %factor) {
  %x = load i32, ptr addrspace(1) %from
  %real = sitofp i32 %x to float
  %scaled = fmul float %real, %factor
  store float %scaled, ptr addrspace(1) %to
  ret void
}

; PY: expect(launch("fill", a, np.int32(7)), [[7]])
define spir_kernel void @fill(ptr addrspace(1) %to, i32 %value) {
  store i32 %value, ptr addrspace(1) %to
  ret void
}
