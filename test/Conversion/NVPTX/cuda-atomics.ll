; RUN: spv-translate --import-llvm %s | spv-opt --spv-lower-nvptx | FileCheck %s
; RUN: sed 's/clang version/rustc version/' %s | spv-translate --import-llvm | spv-opt --spv-lower-nvptx \
; RUN:   | FileCheck %s --check-prefix=RUST

; CHECK: atomicrmw add {{.*}} monotonic
; CHECK: atomicrmw umax {{.*}} acquire
; CHECK: atomicrmw xchg {{.*}} seq_cst
; CHECK: atomicrmw _or {{.*}} seq_cst
; RUST-COUNT-4: seq_cst

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p) {
  %idle = atomicrmw add ptr %p, i32 1 seq_cst
  %used = atomicrmw umax ptr %p, i32 1 seq_cst
  %old = atomicrmw xchg ptr %p, i32 %used seq_cst
  %scoped = atomicrmw or ptr %p, i32 1 syncscope("device") seq_cst
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.8"}
