; Atomics and barriers keep to the rules of OpenCL's SPIR-V environment.
;
; REQUIRES: spirv-tools
; RUN: spv-compile %s --target-env=opencl --validate -o - | spirv-dis | FileCheck %s --check-prefixes=CHECK,CL
; RUN: spv-compile %s --target-env=opencl1.2 --validate -o - | spirv-dis | FileCheck %s --check-prefixes=CHECK,CL12

target triple = "spirv64-unknown-unknown"

; Scope 1 is the device and 2 the workgroup. The semantics 770, 772 and 784 are
; acquire, release and sequential consistency, of local and global memory.
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(2) %constant) {
  ; CL:        OpAtomicIAdd %uint %{{.*}} %uint_2 %uint_0
  ; CL12:      OpAtomicIAdd %uint %{{.*}} %uint_1 %uint_0
  %alone = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("singlethread") monotonic
  ; CL-NEXT:   OpAtomicStore %{{.*}} %uint_2 %uint_772
  ; CL12-NEXT: OpMemoryBarrier %uint_2 %uint_784
  ; CL12-NEXT: OpAtomicStore %{{.*}} %uint_1 %uint_0
  store atomic i32 %alone, ptr addrspace(1) %p syncscope("workgroup") release, align 4
  ; CL-NEXT:   OpAtomicLoad %uint %{{.*}} %uint_1 %uint_770
  ; CL12-NEXT: OpAtomicLoad %uint %{{.*}} %uint_1 %uint_0
  ; CL12-NEXT: OpMemoryBarrier %uint_2 %uint_784
  %seen = load atomic i32, ptr addrspace(1) %p syncscope("device") acquire, align 4
  ; CL-NEXT:   OpMemoryBarrier %uint_2 %uint_770
  ; CL12-NEXT: OpMemoryBarrier %uint_2 %uint_784
  fence syncscope("singlethread") acquire

  ; CHECK-NOT: OpAtomic
  ; CHECK:     OpULessThan
  ; CHECK-NOT: OpAtomic
  %fixed = load atomic i32, ptr addrspace(2) %constant monotonic, align 4
  %private = alloca i32
  store atomic i32 %seen, ptr %private seq_cst, align 4
  %generic = addrspacecast ptr %private to ptr addrspace(4)
  %old = atomicrmw umin ptr addrspace(4) %generic, i32 %fixed seq_cst
  %pair = cmpxchg ptr %private, i32 %old, i32 1 seq_cst seq_cst
  %last = load i32, ptr %private
  store i32 %last, ptr addrspace(1) %p
  ret void
}
