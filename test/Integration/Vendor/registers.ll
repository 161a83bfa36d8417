; RUN: cp %s %t.ll && %run-both

target triple = "amdgcn-amd-amdhsa"

; PY: [got] = launch("k", np.ones(6, "u8"), group_size=6)
; PY: expect(got, [1, 0b101010] * 3)
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %read, label %end
read:
  %active = call i64 @llvm.read_register.i64(metadata !0)
  %unit = call i32 @llvm.amdgcn.s.getreg(i32 6660)
  %caller = call ptr @llvm.returnaddress(i32 0)
  %zero = ptrtoint ptr %caller to i32
  %offset = or i32 %unit, %zero
  %index = add i32 %lane, %offset
  %place = getelementptr i64, ptr addrspace(1) %out, i32 %index
  store i64 %active, ptr addrspace(1) %place
  br label %end
end:
  ret void
}

!0 = !{!"exec"}
