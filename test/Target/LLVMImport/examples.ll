; Instructions that differ in anything but their operands share no example. So
; each body is what upstream's importer makes of it.

; RUN: spv-translate --import-llvm %s | grep '^    ' > %t.ours
; RUN: mlir-translate --import-llvm %s | grep '^    ' > %t.upstream
; RUN: diff %t.ours %t.upstream
; RUN: FileCheck %s < %t.ours

target triple = "spir64"

@table = addrspace(3) global [8 x i32] undef

declare spir_func i32 @first(i32)
declare spir_func i32 @second(i32)
declare i32 @variadic(i32, ...)

; CHECK: llvm.sub %arg0, %arg1 : i32
; CHECK-NEXT: llvm.sub %arg1, %arg0 overflow<nsw> : i32
define void @flags(i32 %a, i32 %b, i64 %c, float %x, i1 %p) {
  sub i32 %a, %b
  sub nsw i32 %b, %a
  sub i32 %a, %a
  sub i64 %c, 1
  lshr exact i32 %a, 1
  lshr i32 %a, 1
  or disjoint i32 %a, %b
  or i32 %a, %b
  zext nneg i32 %a to i64
  zext i32 %a to i64
  zext i32 %a to i48
  icmp slt i32 %a, %b
  icmp ult i32 %a, %b
  fadd float %x, 1.0
  fadd contract float -0.0, %x
  select nnan i1 %p, float %x, float poison
  select i1 %p, float undef, float %x
  ret void
}

define void @memory(ptr %p, ptr addrspace(1) %q, i32 %a) {
  alloca i32, align 4
  alloca i32, align 8
  alloca float, i32 %a, align 8
  load i32, ptr %p, align 4
  load i32, ptr %p, align 8
  load i32, ptr addrspace(1) %q, align 8
  load volatile i32, ptr %p, align 4
  load atomic i32, ptr %p acquire, align 4
  load atomic i32, ptr %p syncscope("workgroup") acquire, align 4
  store ptr %p, ptr null, align 8
  store ptr null, ptr %p, align 8
  store i32 %a, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @table, i64 4)
  atomicrmw add ptr %p, i32 %a monotonic, align 4
  atomicrmw add ptr %p, i32 %a monotonic, align 8
  atomicrmw sub ptr %p, i32 %a monotonic, align 8
  cmpxchg ptr %p, i32 %a, i32 1 acq_rel monotonic, align 4
  cmpxchg ptr %p, i32 1, i32 %a acq_rel monotonic, align 8
  cmpxchg weak ptr %p, i32 %a, i32 1 acq_rel acquire, align 8
  fence acquire
  fence release
  getelementptr i32, ptr %p, i32 %a
  getelementptr inbounds i32, ptr %p, i32 %a
  getelementptr i64, ptr %p, i32 1
  getelementptr {i32, i32}, ptr %p, i32 1, i32 1
  getelementptr {i32, i32}, ptr %p, i32 0, i32 0
  ret void
}

define void @members({i32, i32} %pair, <2 x i32> %v, i32 %a) {
  extractvalue {i32, i32} %pair, 0
  extractvalue {i32, i32} %pair, 1
  insertvalue {i32, i32} %pair, i32 %a, 0
  insertvalue {i32, i32} %pair, i32 %a, 1
  shufflevector <2 x i32> %v, <2 x i32> <i32 5, i32 6>, <2 x i32> <i32 0, i32 3>
  shufflevector <2 x i32> %v, <2 x i32> undef, <2 x i32> <i32 2, i32 1>
  insertelement <2 x i32> %v, i32 %a, i32 1
  insertelement <2 x i32> %v, i32 1, i32 %a
  ret void
}

define void @calls(i32 %a, float %x) {
  call spir_func i32 @first(i32 %a)
  call spir_func i32 @second(i32 %a)
  tail call spir_func i32 @second(i32 %a)
  notail call spir_func i32 @second(i32 %a)
  call spir_func i32 @second(i32 noundef %a)
  call spir_func i32 @second(i32 %a) convergent
  call i32 (i32, ...) @variadic(i32 %a)
  call i32 (i32, ...) @variadic(i32 %a, float %x)
  call i32 @llvm.abs.i32(i32 %a, i1 true)
  call i32 @llvm.abs.i32(i32 %a, i1 false)
  call float @llvm.fmuladd.f32(float %x, float 2.0, float %x)
  call fast float @llvm.fmuladd.f32(float 3.0, float %x, float %x)
  ret void
}

; The use of %sum stands before its definition.
define i32 @branches(i32 %a, i1 %p) {
entry:
  br label %loop
exit:
  %result = phi i32 [%sum, %loop], [7, %latch], [%sum, %loop]
  %twice = mul i32 %result, %sum
  ret i32 %twice
loop:
  %count = phi i32 [3, %entry], [%sum, %latch]
  %sum = add i32 %count, %a
  switch i32 %sum, label %latch [i32 1, label %exit
                                 i32 2, label %never
                                 i32 3, label %exit]
never:
  unreachable
latch:
  br i1 %p, label %loop, label %exit
}
