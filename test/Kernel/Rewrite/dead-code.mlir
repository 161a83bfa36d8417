// RUN: spv-opt --spv-clean-up %s | FileCheck %s

// Only the counter is left: one phi feeds just itself, and one never changes.
// CHECK-LABEL: @cycle
// CHECK-NEXT: llvm.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%[[I:.*]]: i32):
// CHECK-NEXT: %[[NEXT:.*]] = llvm.add %[[I]], %arg1
// CHECK-NEXT: llvm.icmp
// CHECK-NEXT: llvm.cond_br %{{.*}}, ^bb1(%[[NEXT]] : i32), ^bb2
llvm.func @cycle(%first: i32, %step: i32, %p: !llvm.ptr<1>) {
  %start = llvm.load %p : !llvm.ptr<1> -> f32
  llvm.br ^loop(%start, %first, %step : f32, i32, i32)
^loop(%sum: f32, %i: i32, %same: i32):
  %root = spvk.inst CL.sqrt(%sum) : (f32) -> f32
  %next = llvm.add %i, %same : i32
  %again = llvm.icmp "ne" %next, %first : i32
  llvm.cond_br %again, ^loop(%root, %next, %same : f32, i32, i32), ^end
^end:
  llvm.return
}

// What a branch gives to a phi that a switch also feeds stays.
// CHECK-LABEL: @switched
// CHECK: llvm.switch
// CHECK: llvm.mul
llvm.func @switched(%x: i32) -> i32 {
  llvm.switch %x : i32, ^other [1: ^end(%x : i32)]
^other:
  %square = llvm.mul %x, %x : i32
  llvm.br ^end(%square : i32)
^end(%result: i32):
  llvm.return %result : i32
}
