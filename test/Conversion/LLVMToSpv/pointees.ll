; RUN: spv-translate --import-llvm %s | spv-opt --convert-llvm-to-spv | FileCheck %s

; The type comes from a use in the callee, through a phi, and needs no cast.
; CHECK-LABEL: spv.Function @caller
; CHECK-SAME: !spv.ptr<CrossWorkgroup, f32>, %{{.*}}: !spv.ptr<CrossWorkgroup, f32>
; CHECK-NOT: spv.Bitcast
define void @caller(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr addrspace(1) [ %a, %entry ], [ %b, %other ]
  call void @callee(ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: spv.Function @callee
; CHECK-NOT: spv.Bitcast
define void @callee(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 12
  store float 1.0, ptr addrspace(1) %next
  ret void
}

; Where uses disagree the first wins, and one cast serves all the others.
; CHECK-LABEL: spv.Function @disagree
; CHECK-SAME: !spv.ptr<Workgroup, i16>
; CHECK: spv.Bitcast
; CHECK-NOT: spv.Bitcast
define void @disagree(ptr addrspace(3) %p) {
  store i16 1, ptr addrspace(3) %p
  store volatile i32 2, ptr addrspace(3) %p
  store volatile i32 3, ptr addrspace(3) %p
  ret void
}
