; RUN: spv-translate --import-llvm %s | FileCheck %s

; Without a triple, the calling convention tells the vendor and its layout.
; CHECK: llvm.data_layout = "{{.*}}-p3:32:32-
; CHECK-SAME: llvm.target_triple = "amdgcn-amd-amdhsa"

; The size of a buffer had 32 bits before LLVM 22.
; CHECK: %[[SIZE:.*]] = llvm.zext %arg1 : i32 to i64
; CHECK: "llvm.amdgcn.make.buffer.rsrc.p8.p1"(%arg0, %{{.*}}, %[[SIZE]],
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %size) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i32 %size, i32 0)
  ret void
}
