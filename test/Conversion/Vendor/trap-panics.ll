; RUN: spv-translate --import-llvm %s | spv-opt --spv-trap-panics \
; RUN:   | FileCheck %s --implicit-check-not=@format --implicit-check-not=@spin

target triple = "nvptx64-nvidia-cuda"

@text = private constant [12 x i8] c"out of range"

declare void @_ZN4core5panicEv(ptr)
declare void @llvm.trap()
declare void @llvm.nvvm.exit()

; CHECK-LABEL: @paths
; CHECK: llvm.intr.trap{{.*}}"panic in core::panic(): out of range"
; CHECK: llvm.intr.trap{{.*}}"panic in format"
; CHECK: llvm.intr.trap{{.*}}"panic in spin"
; CHECK: llvm.intr.trap{{.*}}"panic"
; CHECK: llvm.call @record
; CHECK: llvm.call %
; CHECK-NEXT: llvm.call @leave
define void @paths(i32 %which, ptr %out) {
  switch i32 %which, label %fine [i32 0, label %undefined  i32 1, label %recursive
                                  i32 2, label %endless    i32 3, label %indirect
                                  i32 4, label %handled    i32 5, label %exits]
undefined:
  call void @_ZN4core5panicEv(ptr @text)
  unreachable
recursive:
  call void @format(ptr %out)
  unreachable
endless:
  call void @spin()
  unreachable
indirect:
  call void %out()
  br label %stop
stop:
  call void @llvm.trap()
  unreachable
handled:
  call void @record(ptr %out)
  unreachable
exits:
  call void %out()
  call void @leave()
  unreachable
fine:
  ret void
}

define internal void @format(ptr %out) {
  store i8 0, ptr %out
  call void @format(ptr %out)
  ret void
}

define internal void @spin() {
  br label %loop
loop:
  br label %loop
}

define internal void @record(ptr %out) {
  store i8 1, ptr %out
  call void @llvm.trap()
  unreachable
}

define internal void @leave() {
  call void @llvm.nvvm.exit()
  unreachable
}
