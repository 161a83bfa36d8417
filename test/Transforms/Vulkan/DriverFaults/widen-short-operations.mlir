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

// CHECK-LABEL: @byte_minimum
// CHECK-COUNT-2: spvk.inst BitFieldSExtract
// CHECK: GL.SMin{{.*}} -> vector<2xi32>
llvm.func @byte_minimum(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %0 = spvk.inst GL.SMin(%a, %b) : (vector<2xi8>, vector<2xi8>) -> vector<2xi8>
  llvm.return %0 : vector<2xi8>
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

// These come out right, and would be slower on 32 bits.
// CHECK-LABEL: @left_alone
// CHECK-NOT: i32
// CHECK: llvm.return
llvm.func @left_alone(%buffer: !llvm.ptr<11>, %a: i16) -> i16 {
  %zero = llvm.mlir.constant(0 : i16) : i16
  %0 = llvm.load %buffer : !llvm.ptr<11> -> i16
  %1 = llvm.icmp "slt" %0, %zero : i16
  %2 = spvk.inst GL.SMin(%0, %a) : (i16, i16) -> i16
  %3 = llvm.select %1, %a, %2 : i1, i16
  llvm.return %3 : i16
}
