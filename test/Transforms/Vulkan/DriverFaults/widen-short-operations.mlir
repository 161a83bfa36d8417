// RUN: spv-opt %s --spv-widen-short-operations | FileCheck %s

// CHECK-LABEL: @signed_shift
// CHECK: %[[WORD:.*]] = spvk.inst BitFieldSExtract
// CHECK: %[[SHIFTED:.*]] = llvm.ashr %[[WORD]], {{.*}} : i32
// CHECK: llvm.trunc %[[SHIFTED]] : i32 to i8
llvm.func @signed_shift(%a: i8) -> i8 {
  %three = llvm.mlir.constant(3 : i8) : i8
  %0 = llvm.ashr %a, %three : i8
  llvm.return %0 : i8
}

// CHECK-LABEL: @unsigned_minimum
// CHECK-COUNT-2: spvk.inst BitFieldUExtract
// CHECK: GL.UMin{{.*}} -> vector<2xi32>
llvm.func @unsigned_minimum(%a: vector<2xi16>, %b: vector<2xi16>) -> vector<2xi16> {
  %0 = spvk.inst GL.UMin(%a, %b) : (vector<2xi16>, vector<2xi16>) -> vector<2xi16>
  llvm.return %0 : vector<2xi16>
}

// CHECK-LABEL: @extension
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[WORD:.*]] = llvm.sext {{.*}} : i16 to i32
// CHECK: spvk.inst BitFieldUExtract(%[[WORD]],
llvm.func @extension(%a: i16) -> i32 {
  %0 = llvm.sext %a : i16 to i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @selector
// CHECK: %[[WORD:.*]] = spvk.inst BitFieldUExtract
// CHECK: llvm.switch %[[WORD]] : i32
// CHECK: 255: ^
llvm.func @selector(%a: i8) {
  llvm.switch %a : i8, ^other [-1: ^last]
^last:
  llvm.return
^other:
  llvm.return
}

// Sums only wrap around, and the driver must be able to count a loop.
// CHECK-LABEL: @counter
// CHECK-NOT: spvk.inst
// CHECK: llvm.return
llvm.func @counter(%a: i8) -> i8 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %end = llvm.mlir.constant(9 : i8) : i8
  llvm.br ^loop(%one : i8)
^loop(%i: i8):
  %next = llvm.add %i, %one : i8
  %more = llvm.icmp "ult" %next, %end : i8
  llvm.cond_br %more, ^loop(%next : i8), ^exit
^exit:
  %0 = llvm.sub %a, %next : i8
  llvm.return %0 : i8
}
